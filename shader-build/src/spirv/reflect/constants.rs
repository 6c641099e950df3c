//! The values of constants, with each specialization constant at its default.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;
use shader_runtime::Scalar;

use super::module::Module;
use super::types::scalar;
use crate::model::settings::Value;

/// The value of an integer or boolean constant, given those before it.
pub fn fold(constant: &Instruction, module: &Module) -> Option<i64> {
    let bits = match (constant.class.opcode, &constant.operands[..]) {
        (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
        (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => 0,
        (Op::Constant | Op::SpecConstant, [Operand::LiteralBit32(bits)]) => (*bits).into(),
        (Op::Constant | Op::SpecConstant, [Operand::LiteralBit64(bits)]) => *bits as i64,
        (Op::SpecConstantOp, [Operand::LiteralSpecConstantOpInteger(op), operands @ ..]) => {
            let value = |operand: &Operand| module.integers.get(&operand.id_ref_any()?).copied();
            if let (Op::CompositeExtract, [vector, Operand::LiteralBit32(index)]) = (op, operands) {
                return value(
                    module.get(vector.id_ref_any()?).ok()?.operands.get(*index as usize)?,
                );
            }
            apply(*op, &operands.iter().map(value).collect::<Option<Vec<_>>>()?)?
        }
        _ => return None,
    };
    Some(match scalar(module.type_of(constant).ok()?).ok()? {
        Scalar::Bool | Scalar::I64 | Scalar::U64 => bits,
        Scalar::I8 => (bits as i8).into(),
        Scalar::U8 => (bits as u8).into(),
        Scalar::I16 => (bits as i16).into(),
        Scalar::U16 => (bits as u16).into(),
        Scalar::I32 => (bits as i32).into(),
        Scalar::U32 => (bits as u32).into(),
        _ => return None,
    })
}

/// Whether [`fold`] knows the operation with so many operands.
pub fn is_folded(op: Op, operands: usize) -> bool {
    (op, operands) == (Op::CompositeExtract, 2)
        || [1; 3].get(..operands).is_some_and(|ones| apply(op, ones).is_some())
}

fn apply(op: Op, operands: &[i64]) -> Option<i64> {
    Some(match (op, operands) {
        (Op::SConvert | Op::UConvert, &[a]) => a,
        (Op::SNegate, &[a]) => a.wrapping_neg(),
        (Op::Not, &[a]) => !a,
        (Op::LogicalNot, &[a]) => (a == 0).into(),
        (Op::IAdd, &[a, b]) => a.wrapping_add(b),
        (Op::ISub, &[a, b]) => a.wrapping_sub(b),
        (Op::IMul, &[a, b]) => a.wrapping_mul(b),
        (Op::UDiv | Op::SDiv, &[a, b]) => a.checked_div(b)?,
        (Op::UMod | Op::SRem, &[a, b]) => a.checked_rem(b)?,
        (Op::SMod, &[a, b]) => a.checked_rem(b)?.checked_add(b)? % b,
        (Op::ShiftLeftLogical, &[a, b]) => a.checked_shl(b.try_into().ok()?)?,
        (Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[a, b]) => {
            a.checked_shr(b.try_into().ok()?)?
        }
        (Op::BitwiseOr | Op::LogicalOr, &[a, b]) => a | b,
        (Op::BitwiseAnd | Op::LogicalAnd, &[a, b]) => a & b,
        (Op::BitwiseXor, &[a, b]) => a ^ b,
        (Op::IEqual | Op::LogicalEqual, &[a, b]) => (a == b).into(),
        (Op::INotEqual | Op::LogicalNotEqual, &[a, b]) => (a != b).into(),
        (Op::ULessThan | Op::SLessThan, &[a, b]) => (a < b).into(),
        (Op::UGreaterThan | Op::SGreaterThan, &[a, b]) => (a > b).into(),
        (Op::ULessThanEqual | Op::SLessThanEqual, &[a, b]) => (a <= b).into(),
        (Op::UGreaterThanEqual | Op::SGreaterThanEqual, &[a, b]) => (a >= b).into(),
        (Op::Select, &[condition, a, b]) => {
            if condition != 0 {
                a
            } else {
                b
            }
        }
        _ => return None,
    })
}

/// The default of a specialization constant.
pub fn default(constant: &Instruction, scalar: Scalar, module: &Module) -> Option<Value> {
    let integer = || module.integers.get(&constant.result_id?).copied();
    let float = match (scalar, constant.operands.first()) {
        (Scalar::Bool, _) => return Some(Value::Bool(integer()? != 0)),
        (Scalar::F16, Some(Operand::LiteralBit32(bits))) => half_to_f64(*bits as u16),
        // By way of its shortest text, so that 0.1 stays 0.1.
        (Scalar::F32, Some(Operand::LiteralBit32(bits))) => {
            f32::from_bits(*bits).to_string().parse().ok()?
        }
        (Scalar::F64, Some(Operand::LiteralBit64(bits))) => f64::from_bits(*bits),
        _ => return integer().map(Value::Integer),
    };
    float.is_finite().then_some(Value::Float(float))
}

pub fn half_to_f64(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let magnitude = match (bits >> 10) & 0x1f {
        0 => fraction / f64::from(1 << 24),
        31 => f64::INFINITY,
        exponent => (1024.0 + fraction) * f64::from(1 << exponent) / f64::from(1 << 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
