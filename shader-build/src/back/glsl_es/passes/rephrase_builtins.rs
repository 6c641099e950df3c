//! Says in other words the built-in functions that naga's GLSL writer gets wrong:
//!
//! - `abs` of an unsigned number, which it takes for signed;
//! - `pack4xU8` and `pack4xU8Clamp`, which it writes with no brackets around them;
//! - `textureSampleBaseClampToEdge`, which it does not clamp;
//! - a texel offset with one value for all axes, at which it panics.

use naga::BinaryOperator::{Divide, Subtract};
use naga::MathFunction::{Abs, Clamp, Min, Pack4xI8, Pack4xU8, Pack4xU8Clamp};
use naga::{Arena, Expression, ImageQuery, Literal, Scalar, VectorSize};

use crate::ir::edit::{Builder, Value};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.run(&[skip_unsigned_abs, pack_as_signed, clamp_to_edge, spell_out_offsets])
}

fn skip_unsigned_abs(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Math { fun: Abs, arg, .. } = *old else { return None };
        let is_unsigned = values.ty(arg).scalar() == Some(Scalar::U32);
        is_unsigned.then_some(move |b: &mut Builder| b.convert(arg, Scalar::U32))
    })
}

fn pack_as_signed(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|_, old| {
        let Expression::Math { fun, mut arg, .. } = *old else { return None };
        matches!(fun, Pack4xU8 | Pack4xU8Clamp).then_some(move |b: &mut Builder| {
            if fun == Pack4xU8Clamp {
                let most = b.splat_literal(Some(VectorSize::Quad), Literal::U32(255));
                arg = b.math(Min, &[arg, most]);
            }
            let signed = b.convert(arg, Scalar::I32);
            b.math(Pack4xI8, &[signed])
        })
    })
}

fn clamp_to_edge(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|_, old| {
        let Expression::ImageSample { image, clamp_to_edge: true, .. } = *old else { return None };
        let mut sample = old.clone();
        Some(move |b: &mut Builder| {
            let size =
                b.add(Expression::ImageQuery { image, query: ImageQuery::Size { level: None } });
            let size = b.convert(size, Scalar::F32);
            let [half, one] =
                [0.5, 1.0].map(|value| b.splat_literal(Some(VectorSize::Bi), Literal::F32(value)));
            let low = b.binary(Divide, half, size);
            let high = b.binary(Subtract, one, low);
            if let Expression::ImageSample { coordinate, clamp_to_edge, .. } = &mut sample {
                (*coordinate, *clamp_to_edge) = (b.math(Clamp, &[*coordinate, low, high]), false);
            }
            b.add(sample)
        })
    })
}

fn spell_out_offsets(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::ImageSample { offset: Some(vector), .. } = *old else { return None };
        let ((components, has_splat), mut sample) = (scalars(values.arena, vector), old.clone());
        has_splat.then_some(move |b: &mut Builder| {
            if let Expression::ImageSample { offset, .. } = &mut sample {
                *offset = Some(b.compose(b.ty(vector).clone(), components));
            }
            b.add(sample)
        })
    })
}

/// The components of a constant vector, with each splat spelt out, and whether it had one.
fn scalars(arena: &Arena<Expression>, vector: Value) -> (Vec<Value>, bool) {
    match &arena[vector] {
        Expression::Splat { size, value } => (vec![*value; *size as usize], true),
        Expression::Compose { components, .. } => {
            let (parts, splats): (Vec<_>, Vec<_>) =
                components.iter().map(|&it| scalars(arena, it)).unzip();
            (parts.concat(), splats.contains(&true))
        }
        _ => (vec![vector], false),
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
