//! Takes the amount of a shift modulo the width, as WGSL and HLSL do, for a language that leaves a
//! larger amount undefined.

use naga::BinaryOperator::{And, ShiftLeft, ShiftRight};
use naga::{Arena, Expression, Handle, Literal, Module, TypeInner};

use crate::ir::edit::known_range;
use crate::ir::{Program, Refusal};

pub fn mask_shifts(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| {
        matches!(*it, Expression::Binary { op: ShiftLeft | ShiftRight, left, right }
            if needed_mask(scope.module, &scope.function.expressions, scope.ty(left), right).is_some())
    });
    program.replace_expressions_if(applies, |b, old| {
        let Expression::Binary { op: op @ (ShiftLeft | ShiftRight), left, right } = *old else {
            return None;
        };
        let mask = needed_mask(b.module, &b.function.expressions, b.ty(left), right)?;
        let (size, scalar) = b.ty(right).vector_size_and_scalar()?;
        let mask = b.splat_literal(size, Literal::new(mask, scalar)?);
        let right = b.binary(And, right, mask);
        Some(b.binary(op, left, right))
    })
}

/// The greatest amount that is defined, unless `amount` is plainly no greater.
fn needed_mask(
    module: &Module,
    arena: &Arena<Expression>,
    shifted: &TypeInner,
    amount: Handle<Expression>,
) -> Option<u8> {
    let mask = 8 * shifted.scalar_width()? - 1;
    let bound =
        if let Expression::Binary { op: And, right, .. } = arena[amount] { right } else { amount };
    known_range(module, arena, bound).is_none_or(|it| *it.end() > mask.into()).then_some(mask)
}

#[test]
fn only_an_unknown_amount_is_masked() {
    let source = "fn f(a: u32) -> u32 { return (a >> a) + (a << 31) + (a << (a & 7)); }";
    let text = crate::ir::edit::apply(&[mask_shifts], source).unwrap();
    assert!(text.contains("(a >> (a & 31u)) + (a << 31u)) + (a << (a & 7u))"), "{text}");
}
