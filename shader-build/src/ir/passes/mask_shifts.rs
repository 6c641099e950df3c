//! Takes the amount of a shift modulo the width, as WGSL and HLSL do, for a language that leaves a
//! larger amount undefined.

use naga::BinaryOperator::{And, ShiftLeft, ShiftRight};
use naga::{Expression, Literal};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn mask_shifts(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Binary { op: op @ (ShiftLeft | ShiftRight), left, right } = *old else {
            return None;
        };
        let mask = 8 * values.ty(left).scalar_width()? - 1;
        let bound = if let Expression::Binary { op: And, right: own, .. } = values.arena[right] {
            own
        } else {
            right
        };
        let may_be_greater = values.range(bound).is_none_or(|it| *it.end() > mask.into());
        let (size, scalar) = values.shape(right)?;
        let mask = Literal::new(mask, scalar)?;
        may_be_greater.then_some(move |b: &mut Builder| {
            let mask = b.splat_literal(size, mask);
            let right = b.binary(And, right, mask);
            b.binary(op, left, right)
        })
    })
}

#[test]
fn only_an_unknown_amount_is_masked() {
    let source = "fn f(a: u32) -> u32 { return (a >> a) + (a << 31) + (a << (a & 7)); }";
    let text = crate::ir::edit::apply(&[mask_shifts], source).unwrap();
    assert!(text.contains("(a >> (a & 31u)) + (a << 31u)) + (a << (a & 7u))"), "{text}");
}
