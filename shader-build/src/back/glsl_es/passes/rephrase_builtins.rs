//! Says in other words the built-in functions that naga's GLSL writer gets wrong:
//!
//! - `abs` of an unsigned number, which it takes for signed;
//! - `pack4xU8` and `pack4xU8Clamp`, which it writes with no brackets around them;
//! - `textureSampleBaseClampToEdge`, which it does not clamp;
//! - a texel offset with one value for all axes, at which it panics.

use naga::BinaryOperator::{Divide, Subtract};
use naga::MathFunction::{Abs, Clamp, Min, Pack4xI8, Pack4xU8, Pack4xU8Clamp};
use naga::{Arena, Expression, Handle, ImageQuery, Literal, Scalar, VectorSize};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| match *it {
        Expression::Math { fun: Abs, arg, .. } => scope.ty(arg).scalar() == Some(Scalar::U32),
        Expression::Math { fun, .. } => matches!(fun, Pack4xU8 | Pack4xU8Clamp),
        Expression::ImageSample { clamp_to_edge, offset, .. } => {
            clamp_to_edge || offset.is_some_and(|it| has_splat(&scope.function.expressions, it))
        }
        _ => false,
    });
    program.replace_expressions_if(applies, |b, old| match *old {
        Expression::Math { fun: Abs, arg, .. } if b.ty(arg).scalar() == Some(Scalar::U32) => {
            Some(b.convert(arg, Scalar::U32))
        }
        Expression::Math { fun: fun @ (Pack4xU8 | Pack4xU8Clamp), mut arg, .. } => {
            if fun == Pack4xU8Clamp {
                let most = b.splat_literal(Some(VectorSize::Quad), Literal::U32(255));
                arg = b.math(Min, &[arg, most]);
            }
            let signed = b.convert(arg, Scalar::I32);
            Some(b.math(Pack4xI8, &[signed]))
        }
        Expression::ImageSample { offset: Some(vector), .. } => {
            let (ty, components) = (b.ty(vector).clone(), scalars(b, vector));
            let mut sample = old.clone();
            if let Expression::ImageSample { offset, .. } = &mut sample {
                *offset =
                    Some(if components.len() > 1 { b.compose(ty, components) } else { vector });
            }
            Some(b.add(sample))
        }
        Expression::ImageSample { image, clamp_to_edge: true, .. } => {
            let size =
                b.add(Expression::ImageQuery { image, query: ImageQuery::Size { level: None } });
            let size = b.convert(size, Scalar::F32);
            let [half, one] =
                [0.5, 1.0].map(|value| b.splat_literal(Some(VectorSize::Bi), Literal::F32(value)));
            let low = b.binary(Divide, half, size);
            let high = b.binary(Subtract, one, low);
            let mut sample = old.clone();
            if let Expression::ImageSample { coordinate, clamp_to_edge, .. } = &mut sample {
                (*coordinate, *clamp_to_edge) = (b.math(Clamp, &[*coordinate, low, high]), false);
            }
            Some(b.add(sample))
        }
        _ => None,
    })
}

fn has_splat(arena: &Arena<Expression>, value: Handle<Expression>) -> bool {
    match &arena[value] {
        Expression::Compose { components, .. } => components.iter().any(|&it| has_splat(arena, it)),
        other => matches!(other, Expression::Splat { .. }),
    }
}

/// The components of a constant vector, with each splat spelt out.
fn scalars(b: &Builder, vector: Handle<Expression>) -> Vec<Handle<Expression>> {
    match &b.function.expressions[vector] {
        Expression::Splat { size, value } => vec![*value; *size as usize],
        Expression::Compose { components, .. } => {
            components.iter().flat_map(|&it| scalars(b, it)).collect()
        }
        _ => vec![vector],
    }
}

#[test]
fn none_of_them_is_left() {
    let source = "fn f(v: vec4u, t: texture_2d<f32>, s: sampler) -> u32 {
        return pack4xU8Clamp(abs(v)) + u32(textureSampleBaseClampToEdge(t, s, vec2(2.0)).x);
    }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("pack4xI8(vec4<i32>(min(vec4<u32>(v), vec4(255u))))"), "{text}");
    assert!(text.contains("clamp(vec2(2f)") && !text.contains("ClampToEdge"), "{text}");
}
