//! Gives a conversion from a float to an integer WGSL's result where a language leaves it open:
//! the nearest value in range.

use naga::{Expression, Literal, MathFunction, Scalar};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::As { expr, target } = *old else { return None };
        let (size, Scalar::F32) = values.shape(expr)? else { return None };
        // The least and the greatest float that the integer holds.
        let range = match target {
            Scalar::I32 => [i32::MIN as f32, (i32::MAX as f32).next_down()],
            Scalar::U32 => [0.0, (u32::MAX as f32).next_down()],
            _ => return None,
        };
        Some(move |b: &mut Builder| {
            let [least, most] = range.map(|bound| b.splat_literal(size, Literal::F32(bound)));
            let clamped = b.math(MathFunction::Clamp, &[expr, least, most]);
            b.convert(clamped, target)
        })
    })
}

#[test]
fn only_a_float_is_clamped() {
    let source = "fn f(x: f32, n: i32) -> u32 { return u32(x) + u32(n); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("(u32(clamp(x, 0f, 4294967000f)) + u32(n))"), "{text}");
}
