//! Converts a float to a 16-bit integer by way of a 32-bit one, clamped to the narrow range.
//! naga's Metal writer panics at the direct conversion, and its HLSL does not saturate.

use naga::{Expression, Literal, MathFunction, Scalar, ScalarKind};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn widen_short_conversions(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::As { expr, target } = *old else { return None };
        let (size, _) = values.shape(expr).filter(|it| it.1.kind == ScalarKind::Float)?;
        let range: [i32; 2] = match target {
            Scalar::I16 => [i16::MIN.into(), i16::MAX.into()],
            Scalar::U16 => [0, u16::MAX.into()],
            _ => return None,
        };
        Some(move |b: &mut Builder| {
            let [low, high] = range.map(|end| b.splat_literal(size, Literal::I32(end)));
            let wide = b.convert(expr, Scalar::I32);
            let clamped = b.math(MathFunction::Clamp, &[wide, low, high]);
            b.convert(clamped, target)
        })
    })
}

#[test]
fn the_conversion_takes_two_steps() {
    let source = "enable wgpu_int16; fn f(x: f32) -> u16 { return u16(x); }";
    let text = crate::ir::edit::apply(&[widen_short_conversions], source).unwrap();
    assert!(text.contains("u16(clamp(i32(x), 0i, 65535i))"), "{text}");
}
