//! Gives integer division WGSL's results where a language leaves them open: a divisor of zero, or
//! of -1 under the least integer, counts as 1.

use naga::BinaryOperator::{And, Divide, Equal, InclusiveOr, Modulo};
use naga::{Arena, Expression, Handle, Literal, Scalar};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| {
        let found = operands(&scope.function.expressions, it);
        found.is_some_and(|(_, right)| {
            matches!(scope.ty(right).scalar(), Some(Scalar::I32 | Scalar::U32))
        })
    });
    program.replace_expressions_if(applies, |b, old| {
        let (left, right) = operands(&b.function.expressions, old)?;
        let (size, scalar @ (Scalar::I32 | Scalar::U32)) = b.ty(right).vector_size_and_scalar()?
        else {
            return None;
        };
        let mut equals = |value, literal| {
            let literal = b.splat_literal(size, literal);
            b.binary(Equal, value, literal)
        };
        let mut is_bad = equals(right, Literal::zero(scalar)?);
        if scalar == Scalar::I32 {
            let (is_least, by_minus_one) =
                (equals(left, Literal::I32(i32::MIN)), equals(right, Literal::I32(-1)));
            let overflows = b.binary(And, is_least, by_minus_one);
            is_bad = b.binary(InclusiveOr, is_bad, overflows);
        }
        let one = b.splat_literal(size, Literal::one(scalar)?);
        let right = b.select(is_bad, one, right);
        let Expression::Binary { op, .. } = *old else { return None };
        Some(b.binary(op, left, right))
    })
}

/// The operands of a division, unless its divisor is plainly positive.
fn operands(
    arena: &Arena<Expression>,
    expression: &Expression,
) -> Option<(Handle<Expression>, Handle<Expression>)> {
    let &Expression::Binary { op: Divide | Modulo, left, right } = expression else { return None };
    let divisor = if let Expression::Splat { value, .. } = arena[right] { value } else { right };
    let is_safe =
        matches!(arena[divisor], Expression::Literal(Literal::U32(1..) | Literal::I32(1..)));
    (!is_safe).then_some((left, right))
}

#[test]
fn only_an_unknown_divisor_is_guarded() {
    let source = "fn f(a: u32, b: u32, c: vec2i) -> u32 { return a / b + a % 3 + u32((c / c).x); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("(a / select(b, 1u, (b == 0u)))") && text.contains("(a % 3u)"), "{text}");
    assert_eq!(text.matches("select").count(), 2);
}
