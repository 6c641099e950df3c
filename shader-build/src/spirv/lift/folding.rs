//! Evaluates the operations that a specialization constant can be made with.

use naga::Scalar;
use rspirv::spirv::Op;

use super::module::{Id, Instruction, Module};

/// The constant that `operation` gives, whose operands are constants.
pub fn fold(module: &Module, operation: &Instruction) -> Option<Id> {
    let Instruction { op, ty, ref args, .. } = *operation;
    let composite = |parts| module.intern_constant(Op::ConstantComposite, ty, parts);
    let part = |id, &index: &u32| module.parts_of_constant(id)?.get(index as usize).copied();
    match (op, args.as_slice()) {
        (Op::CompositeExtract, [whole, indices @ ..]) => indices.iter().try_fold(*whole, part),
        (Op::CompositeInsert, [value, whole, indices @ ..]) => {
            insert(module, *whole, indices, *value)
        }
        (Op::VectorShuffle, [first, second, indices @ ..]) => {
            let all =
                [module.parts_of_constant(*first)?, module.parts_of_constant(*second)?].concat();
            Some(composite(
                indices.iter().map(|&at| *all.get(at as usize).unwrap_or(&all[0])).collect(),
            ))
        }
        (Op::Select, &[condition, accept, reject]) if module.bits(condition).is_some() => {
            Some(if module.bits(condition)? != 0 { accept } else { reject })
        }
        _ => {
            let operands: Vec<_> =
                args.iter().map(|&id| module.component_bits(id)).collect::<Option<_>>()?;
            let (from, to) = (module.scalar(module.type_of(*args.first()?)), module.scalar(ty));
            let component = |at: u32| {
                let bits = operands.iter().map(|operand| operand.get(at as usize).copied());
                let bits = evaluate(op, &bits.collect::<Option<Vec<_>>>()?, from, to)?;
                Some(module.literal(module.numeric(to, 1), bits))
            };
            match module.components(ty) {
                1 => component(0),
                count => Some(composite((0..count).map(component).collect::<Option<_>>()?)),
            }
        }
    }
}

fn insert(module: &Module, whole: Id, indices: &[u32], value: Id) -> Option<Id> {
    let Some((&index, rest)) = indices.split_first() else { return Some(value) };
    let mut parts = module.parts_of_constant(whole)?;
    let part = parts.get_mut(index as usize)?;
    *part = insert(module, *part, rest, value)?;
    Some(module.intern_constant(Op::ConstantComposite, module.type_of(whole), parts))
}

/// Operands come extended with zeros, and the result may have spare high bits.
fn evaluate(op: Op, operands: &[u64], from: Scalar, to: Scalar) -> Option<u64> {
    use Op::*;
    let spare = 64 - 8 * u32::from(from.width);
    let signed = |bits: u64| (bits << spare) as i64 >> spare;
    Some(match (op, operands) {
        (UConvert, &[a]) => a,
        (SConvert, &[a]) => signed(a) as u64,
        (FConvert, &[a]) => match (from.width, to.width) {
            (4, 8) => f64::from(f32::from_bits(a as u32)).to_bits(),
            (8, 4) => (f64::from_bits(a) as f32).to_bits().into(),
            _ => return None,
        },
        (SNegate, &[a]) => a.wrapping_neg(),
        (Not, &[a]) => !a,
        (LogicalNot, &[a]) => a ^ 1,
        (Select, &[condition, a, b]) => [b, a][usize::from(condition != 0)],
        (_, &[a, b]) => match op {
            IAdd => a.wrapping_add(b),
            ISub => a.wrapping_sub(b),
            IMul => a.wrapping_mul(b),
            UDiv => a.checked_div(b)?,
            UMod => a.checked_rem(b)?,
            SDiv => signed(a).checked_div(signed(b))? as u64,
            SRem => signed(a).checked_rem(signed(b))? as u64,
            SMod => match signed(a).checked_rem(signed(b))? {
                rest if rest != 0 && (rest ^ signed(b)) < 0 => (rest + signed(b)) as u64,
                rest => rest as u64,
            },
            ShiftLeftLogical => a.checked_shl(b.try_into().ok()?)?,
            ShiftRightLogical => a.checked_shr(b.try_into().ok()?)?,
            ShiftRightArithmetic => signed(a).checked_shr(b.try_into().ok()?)? as u64,
            BitwiseOr | LogicalOr => a | b,
            BitwiseAnd | LogicalAnd => a & b,
            BitwiseXor => a ^ b,
            IEqual | LogicalEqual => (a == b).into(),
            INotEqual | LogicalNotEqual => (a != b).into(),
            ULessThan => (a < b).into(),
            ULessThanEqual => (a <= b).into(),
            UGreaterThan => (a > b).into(),
            UGreaterThanEqual => (a >= b).into(),
            SLessThan => (signed(a) < signed(b)).into(),
            SLessThanEqual => (signed(a) <= signed(b)).into(),
            SGreaterThan => (signed(a) > signed(b)).into(),
            SGreaterThanEqual => (signed(a) >= signed(b)).into(),
            _ => return None,
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(op: Op, a: i32, b: i32) -> Option<i32> {
        let operands = [a, b].map(|value| u64::from(value as u32));
        evaluate(op, &operands, Scalar::I32, Scalar::I32).map(|bits| bits as i32)
    }

    #[test]
    fn the_operation_decides_the_sign() {
        assert_eq!(int(Op::SRem, -7, 3), Some(-1));
        assert_eq!(int(Op::SMod, -7, 3), Some(2));
        assert_eq!(int(Op::SMod, 7, -3), Some(-2));
        assert_eq!(int(Op::ShiftRightArithmetic, -8, 1), Some(-4));
        assert_eq!(int(Op::ShiftRightLogical, -8, 28), Some(15));
        assert_eq!(int(Op::SLessThan, -1, 0), Some(1));
        assert_eq!(int(Op::ULessThan, -1, 0), Some(0));
    }

    #[test]
    fn dividing_by_zero_has_no_value() {
        assert_eq!(int(Op::SDiv, 1, 0), None);
    }
}
