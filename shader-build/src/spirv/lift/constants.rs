//! Keeps constants out of sight where naga or WGSL would evaluate them and fail.
//!
//! `if (COUNT > 0) sum / COUNT` is a fine shader when `COUNT` is 0, but WGSL rejects the division
//! even where it never runs. A value that has been through a variable is left for the GPU.

use naga::{FastHashMap, Scalar, ScalarKind};
use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op};

use super::draft::{Draft, Edit, Id, Instruction, Result};

pub fn hide(module: &mut Draft) -> Result {
    // An override may get any value.
    let overrides = module.decorations.iter().filter(|(_, all)| all.has(Decoration::SpecId));
    let overrides: Vec<Id> = overrides.map(|(&id, _)| id).collect();
    if !overrides.is_empty() {
        module.move_constants(|id| overrides.contains(&id), |module, it| hidden(module, it.id))?;
    }
    let mut early = EarlyValues::default();
    module.rewrite(|module, instruction| {
        let Some(at) = troublesome(module, &early, instruction) else {
            early.note(module, instruction);
            return Ok(Edit::Keep);
        };
        let mut instruction = instruction.clone();
        instruction.args[at] = hidden(module, instruction.args[at]);
        module.emit(instruction);
        Ok(Edit::Remove)
    })
}

fn hidden(module: &Draft, value: Id) -> Id {
    let variable = module.local(module.type_of(value));
    module.store(variable, value);
    module.load(variable)
}

/// A value that naga knows before the shader runs.
#[derive(Clone)]
enum Early {
    /// Of each component.
    Bits(Vec<u64>),
    /// Not evaluated here, so it counts as the worst.
    Any,
}

/// The results that are computed from constants alone.
#[derive(Default)]
struct EarlyValues(FastHashMap<Id, Early>);

impl EarlyValues {
    fn get(&self, module: &Draft, id: Id) -> Option<Early> {
        match module.constant(id) {
            Some(_) => Some(module.component_bits(id).map_or(Early::Any, Early::Bits)),
            None => self.0.get(&id).cloned(),
        }
    }

    fn has_all_operands(&self, module: &Draft, instruction: &Instruction) -> bool {
        instruction.ids().all(|id| self.0.contains_key(&id) || module.constant(id).is_some())
    }

    fn note(&mut self, module: &Draft, instruction: &Instruction) {
        let is_value = instruction.id != 0 && instruction.op != Op::Variable;
        if !is_value || !self.has_all_operands(module, instruction) {
            return;
        }
        let bits = |id| match self.get(module, id)? {
            Early::Bits(bits) => Some(bits),
            Early::Any => None,
        };
        let keeps_bits = matches!(instruction.op, Op::CompositeConstruct | Op::CopyObject);
        let parts = keeps_bits.then(|| instruction.ids().map(bits).collect::<Option<Vec<_>>>());
        let parts = parts.flatten().filter(|all| all.iter().map(Vec::len).sum::<usize>() <= 4);
        self.0.insert(instruction.id, parts.map_or(Early::Any, |all| Early::Bits(all.concat())));
    }
}

/// The position of a constant operand that may make the instruction an error.
fn troublesome(module: &Draft, early: &EarlyValues, instruction: &Instruction) -> Option<usize> {
    use Op::*;
    let operand = |at: usize| early.get(module, *instruction.args.get(at)?);
    let any = |at, is_bad: &dyn Fn(u64) -> bool| match operand(at)? {
        Early::Bits(bits) => Some(bits.into_iter().any(is_bad)),
        Early::Any => Some(true),
    };
    let any_pair = |at, is_bad: &dyn Fn(u64, u64) -> bool| match (operand(at)?, operand(at + 1)?) {
        (Early::Bits(a), Early::Bits(b)) => Some(a.into_iter().zip(b).any(|(a, b)| is_bad(a, b))),
        _ => Some(true),
    };
    let width = || 8 * u64::from(module.scalar(instruction.ty).width);
    let overruns = |offset: u64, count: u64| offset.saturating_add(count) > width();
    let signed = |bits: u64| bits.wrapping_shl(64u32.wrapping_sub(width() as u32)) as i64;
    // A float's magnitude rises with its bits, at every width.
    let float = |bits| match signed(bits) {
        negative @ ..0 => -(negative & i64::MAX),
        positive => positive,
    };
    let is_all_early = || early.has_all_operands(module, instruction);
    let (at, is_bad) = match instruction.op {
        SDiv | UDiv | SRem | UMod => (1, any(1, &|divisor| divisor == 0)?),
        FDiv | FRem | FMod => (1, is_all_early()),
        ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
            (1, any(1, &|count| count >= width())?)
        }
        BitFieldSExtract | BitFieldUExtract => (1, any_pair(1, &overruns)?),
        BitFieldInsert => (2, any_pair(2, &overruns)?),
        // Compilers fold this, unless it is of a specialization constant: `1.0 / float(TAPS - 1)`.
        ConvertSToF | ConvertUToF => (0, is_all_early()),
        // naga cannot convert a constant of 64 bits.
        UConvert | SConvert | FConvert | ConvertFToS | ConvertFToU => {
            (0, module.scalar(module.type_of(instruction.args[0])).width == 8 && is_all_early())
        }
        // WGSL has no constant that is infinite, and slangc leaves `asfloat(0x7f800000)` unfolded.
        Bitcast if module.scalar(instruction.ty).kind == ScalarKind::Float => {
            let is_finite = |bits| width() == 32 && f32::from_bits(bits as u32).is_finite();
            (0, any(0, &|bits| !is_finite(bits))?)
        }
        // naga writes this one with no argument, which browsers refuse.
        GroupNonUniformBallot => (1, is_all_early()),
        ExtInst => match instruction.extended()? {
            _ if is_all_early() => (1, true),
            Glsl::FClamp => (2, any_pair(2, &|low, high| float(low) > float(high))?),
            Glsl::SClamp => (2, any_pair(2, &|low, high| signed(low) > signed(high))?),
            Glsl::UClamp => (2, any_pair(2, &|low, high| low > high)?),
            Glsl::SmoothStep => (1, any_pair(1, &|low, high| float(low) == float(high))?),
            Glsl::Ldexp => {
                let largest = if module.scalar(instruction.ty) == Scalar::F16 { 16 } else { 128 };
                (2, any(2, &|exponent| exponent as i32 > largest)?)
            }
            _ => return None,
        },
        _ => return None,
    };
    is_bad.then_some(at)
}

#[test]
#[ignore = "needs glslang"]
fn a_division_by_zero_is_left_to_the_gpu() {
    let source = "void main() { o.x = i.x / 0; }";
    super::testing::check(hide as _, "frag", source, ["Division by zero", "local = 0i;"]);
}
