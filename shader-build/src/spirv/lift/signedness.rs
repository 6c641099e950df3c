//! Gives integer operands the sign that their operation means.
//!
//! In SPIR-V the operation says whether bits are signed, and the types need not agree with it. In
//! naga only the types say so.

use naga::ScalarKind::{self, Sint, Uint};
use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::draft::{Draft, Edit, Id, Instruction, Result};

/// What an operation needs of one operand.
#[derive(Clone, Copy)]
enum Need {
    Nothing,
    Kind(ScalarKind),
    /// A count of bits, or a lane.
    Uint32,
}

pub fn make_explicit(module: &mut Draft) -> Result {
    module.rewrite(|module, instruction| {
        let Some((result, needs)) = signature(module, instruction) else { return Ok(Edit::Keep) };
        let mut args = instruction.args.clone();
        for (argument, need) in args.iter_mut().zip(needs) {
            *argument = match need {
                Need::Nothing => *argument,
                Need::Kind(kind) => module.as_kind(*argument, kind),
                Need::Uint32 => module.as_32_bits(*argument, Uint),
            };
        }
        let ty: Id = result.map_or(instruction.ty, |kind| module.with_kind(instruction.ty, kind));
        if ty == instruction.ty && args == instruction.args {
            return Ok(Edit::Keep);
        }
        Ok(Edit::Replace(module.bitcast(module.op(instruction.op, ty, &args), instruction.ty)))
    })
}

/// The kind of the result, where the operation decides it, and what each operand needs.
fn signature(module: &Draft, instruction: &Instruction) -> Option<(Option<ScalarKind>, [Need; 4])> {
    use Need::{Kind, Nothing, Uint32};
    use Op::*;
    let own = || module.scalar(instruction.ty).kind;
    let all = |kind| (Some(kind), [Kind(kind); 4]);
    let operands = |kind| (None, [Kind(kind); 4]);
    let first = |kind| (Some(kind), [Kind(kind), Uint32, Uint32, Nothing]);
    let after_two = |kind| (Some(kind), [Nothing, Nothing, Kind(kind), Nothing]);
    let extended = |kind| (Some(kind), [Nothing, Kind(kind), Kind(kind), Kind(kind)]);
    Some(match instruction.op {
        SNegate | SDiv | SRem | SConvert => all(Sint),
        UDiv | UMod | UConvert => all(Uint),
        IAdd | ISub | IMul | Not | BitwiseAnd | BitwiseOr | BitwiseXor | BitCount => all(own()),
        IEqual | INotEqual => operands(module.scalar(module.type_of(instruction.args[0])).kind),
        SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual | ConvertSToF => {
            operands(Sint)
        }
        ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual | ConvertUToF => {
            operands(Uint)
        }
        ConvertFToS => (Some(Sint), [Nothing; 4]),
        ConvertFToU => (Some(Uint), [Nothing; 4]),
        ShiftLeftLogical => first(own()),
        ShiftRightArithmetic | BitFieldSExtract => first(Sint),
        ShiftRightLogical | BitFieldUExtract => first(Uint),
        BitFieldInsert => (None, [Nothing, Nothing, Uint32, Uint32]),
        GroupNonUniformSMin | GroupNonUniformSMax => after_two(Sint),
        GroupNonUniformUMin | GroupNonUniformUMax => after_two(Uint),
        GroupNonUniformBroadcast
        | GroupNonUniformQuadBroadcast
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown => (None, [Nothing, Nothing, Uint32, Nothing]),
        ExtInst => match instruction.extended()? {
            Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp | Glsl::FindSMsb => {
                extended(Sint)
            }
            Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb => extended(Uint),
            Glsl::FindILsb => extended(own()),
            Glsl::Ldexp => (None, [Nothing, Nothing, Kind(Sint), Nothing]),
            Glsl::UnpackSnorm4x8
            | Glsl::UnpackUnorm4x8
            | Glsl::UnpackSnorm2x16
            | Glsl::UnpackUnorm2x16
            | Glsl::UnpackHalf2x16 => (None, [Nothing, Uint32, Nothing, Nothing]),
            Glsl::PackSnorm4x8
            | Glsl::PackUnorm4x8
            | Glsl::PackSnorm2x16
            | Glsl::PackUnorm2x16
            | Glsl::PackHalf2x16 => (Some(Uint), [Nothing; 4]),
            _ => return None,
        },
        _ => return None,
    })
}

#[test]
#[ignore = "needs glslang"]
fn a_result_gets_the_sign_of_its_type() {
    let source = "void main() { o.x = findMSB(uint(i.x)); }";
    super::testing::check(
        make_explicit as _,
        "frag",
        source,
        ["f32(firstLeadingBit(", "f32(bitcast<i32>(firstLeadingBit("],
    );
}
