//! Gives integer division WGSL's results where a language leaves them open: a divisor of zero, or
//! of -1 under the least integer, counts as 1.

use naga::BinaryOperator::{And, Divide, Equal, InclusiveOr, Modulo};
use naga::{Expression, Literal, Scalar};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Binary { op: op @ (Divide | Modulo), left, right } = *old else {
            return None;
        };
        let (size, scalar @ (Scalar::I32 | Scalar::U32)) = values.shape(right)? else {
            return None;
        };
        let (zero, one) = (Literal::zero(scalar)?, Literal::one(scalar)?);
        let divisor =
            if let Expression::Splat { value, .. } = values.arena[right] { value } else { right };
        let is_positive = matches!(
            values.arena[divisor],
            Expression::Literal(Literal::U32(1..) | Literal::I32(1..))
        );
        (!is_positive).then_some(move |b: &mut Builder| {
            let mut equals = |value, literal| {
                let literal = b.splat_literal(size, literal);
                b.binary(Equal, value, literal)
            };
            let mut is_bad = equals(right, zero);
            if scalar == Scalar::I32 {
                let (is_least, by_minus_one) =
                    (equals(left, Literal::I32(i32::MIN)), equals(right, Literal::I32(-1)));
                let overflows = b.binary(And, is_least, by_minus_one);
                is_bad = b.binary(InclusiveOr, is_bad, overflows);
            }
            let one = b.splat_literal(size, one);
            let right = b.select(is_bad, one, right);
            b.binary(op, left, right)
        })
    })
}

#[test]
fn only_an_unknown_divisor_is_guarded() {
    let source = "fn f(a: u32, b: u32, c: vec2i) -> u32 { return a / b + a % 3 + u32((c / c).x); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("(a / select(b, 1u, (b == 0u)))") && text.contains("(a % 3u)"), "{text}");
    assert_eq!(text.matches("select").count(), 2);
}
