//! Gives a conversion from a float to an integer WGSL's result where a language leaves it open:
//! the nearest value in range.

use naga::{Expression, Literal, MathFunction, Scalar};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| match *it {
        Expression::As { expr, target } => range(scope.ty(expr).scalar(), target).is_some(),
        _ => false,
    });
    program.replace_expressions_if(applies, |b, old| {
        let Expression::As { expr, target } = *old else { return None };
        let (size, source) = b.ty(expr).vector_size_and_scalar()?;
        let [least, most] =
            range(Some(source), target)?.map(|bound| b.splat_literal(size, Literal::F32(bound)));
        let clamped = b.math(MathFunction::Clamp, &[expr, least, most]);
        Some(b.convert(clamped, target))
    })
}

/// The least and the greatest float that the integer holds.
fn range(source: Option<Scalar>, target: Scalar) -> Option<[f32; 2]> {
    match (source?, target) {
        (Scalar::F32, Scalar::I32) => Some([i32::MIN as f32, (i32::MAX as f32).next_down()]),
        (Scalar::F32, Scalar::U32) => Some([0.0, (u32::MAX as f32).next_down()]),
        _ => None,
    }
}

#[test]
fn only_a_float_is_clamped() {
    let source = "fn f(x: f32, n: i32) -> u32 { return u32(x) + u32(n); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("(u32(clamp(x, 0f, 4294967000f)) + u32(n))"), "{text}");
}
