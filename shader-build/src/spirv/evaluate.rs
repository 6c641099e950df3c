//! The operations on scalars that a specialization constant can be made with.

use rspirv::spirv::Op;

/// `from` and `to` are the bytes of the first operand and of the result. Operands come extended
/// with zeros, and the result may have spare high bits.
pub fn evaluate(op: Op, operands: &[u64], from: u8, to: u8) -> Option<u64> {
    use Op::*;
    let spare = 64 - 8 * u32::from(from);
    let signed = |bits: u64| (bits << spare) as i64 >> spare;
    Some(match (op, operands) {
        (UConvert, &[a]) => a,
        (SConvert, &[a]) => signed(a) as u64,
        (FConvert, &[a]) => match (from, to) {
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
        evaluate(op, &operands, 4, 4).map(|bits| bits as i32)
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
