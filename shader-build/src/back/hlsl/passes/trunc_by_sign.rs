//! Writes `trunc` as `ceil` below zero and `floor` elsewhere: some drivers get HLSL's own wrong.

use naga::{BinaryOperator, Expression, Literal, MathFunction};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Math { fun: MathFunction::Trunc, arg, .. } = *old else { return None };
        let (size, scalar) = values.shape(arg)?;
        let zero = Literal::zero(scalar)?;
        Some(move |b: &mut Builder| {
            let zero = b.splat_literal(size, zero);
            let is_negative = b.binary(BinaryOperator::Less, arg, zero);
            let [up, down] =
                [MathFunction::Ceil, MathFunction::Floor].map(|fun| b.math(fun, &[arg]));
            b.select(is_negative, up, down)
        })
    })
}

#[test]
fn no_trunc_is_left() {
    let source = "fn f(x: vec2f) -> vec2f { return trunc(x); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("select(floor(x), ceil(x), (x < vec2(0f)))"), "{text}");
}
