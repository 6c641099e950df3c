//! Keeps constants out of sight where naga or WGSL would evaluate them and fail.
//!
//! `if (COUNT > 0) sum / COUNT` is a fine shader when `COUNT` is 0, but WGSL rejects the division
//! even where it never runs. A value that has been through a variable is left for the GPU.

use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op};

use super::module::{Edit, Id, Instruction, Module, Result};
use crate::interface::Interface;

pub fn hide(module: &mut Module, _: &Interface) -> Result {
    module.rewrite(|module, instruction| {
        let Some(at) = troublesome(module, instruction) else { return Ok(Edit::Keep) };
        let mut instruction = instruction.clone();
        instruction.args[at] = hidden(module, instruction.args[at]);
        module.emit(instruction);
        Ok(Edit::Remove)
    })?;
    // An override may get any value. A boolean one cannot make anything fail.
    let is_number = |id| module.scalar(module.type_of(id)) != naga::Scalar::BOOL;
    let overrides = module.decorations.iter().filter(|(_, all)| all.has(Decoration::SpecId));
    let overrides: Vec<Id> = overrides.map(|(&id, _)| id).filter(|&id| is_number(id)).collect();
    if overrides.is_empty() {
        return Ok(());
    }
    module.move_constants(|id| overrides.contains(&id), |module, it| hidden(module, it.id))
}

fn hidden(module: &Module, value: Id) -> Id {
    let variable = module.local(module.type_of(value));
    module.store(variable, value);
    module.load(variable)
}

/// The position of a constant operand that may make the instruction an error.
fn troublesome(module: &Module, instruction: &Instruction) -> Option<usize> {
    use Op::*;
    let bits = |at: usize| module.component_bits(*instruction.args.get(at)?);
    let width = || 8 * u64::from(module.scalar(instruction.ty).width);
    let overruns = |at| Some(bits(at)?[0] + bits(at + 1)?[0] > width());
    let floats = |a, b, is_bad: fn(f32, f32) -> bool| {
        let float = |bits| f32::from_bits(bits as u32);
        Some(bits(a)?.into_iter().zip(bits(b)?).any(|(a, b)| is_bad(float(a), float(b))))
    };
    let (at, is_bad) = match instruction.op {
        SDiv | UDiv | SRem | UMod => (1, bits(1)?.contains(&0)),
        ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
            (1, bits(1)?.iter().any(|&count| count >= width()))
        }
        BitFieldSExtract | BitFieldUExtract => (1, overruns(1)?),
        BitFieldInsert => (2, overruns(2)?),
        // Compilers fold this, unless it is of a specialization constant: `1.0 / float(TAPS - 1)`.
        ConvertSToF | ConvertUToF => (0, bits(0).is_some()),
        // naga writes this one with no argument, which browsers refuse.
        GroupNonUniformBallot => (1, bits(1).is_some()),
        ExtInst => match instruction.extended()? {
            Glsl::FClamp => (2, floats(2, 3, |low, high| low > high)?),
            Glsl::SmoothStep => (1, floats(1, 2, |low, high| low == high)?),
            Glsl::Ldexp => (2, bits(2)?.iter().any(|&exponent| exponent as i32 > 128)),
            _ => return None,
        },
        _ => return None,
    };
    is_bad.then_some(at)
}
