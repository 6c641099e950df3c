//! Keeps each index and texel in range, for a writer that has no bounds checks of its own.

use naga::BinaryOperator::{Add, Subtract};
use naga::ImageClass::{Depth, Sampled};
use naga::MathFunction::{Log2, Max, Min};
use naga::proc::IndexableLength;
use naga::{ArraySize, Expression, ImageQuery, Literal, Scalar, TypeInner, VectorSize};

use crate::ir::edit::{Builder, Value, Values};
use crate::ir::{Program, Refusal};

pub fn clamp_indices(program: &mut Program) -> Result<(), Refusal> {
    // Even a constant index may lie past the end of an array that has no length.
    program.replace_expressions(|values, old| {
        let Expression::AccessIndex { base, index: index @ 1.. } = *old else { return None };
        let TypeInner::Array { size: ArraySize::Dynamic, .. } = indexed(values, base) else {
            return None;
        };
        Some(move |b: &mut Builder| {
            let index = b.literal(Literal::U32(index));
            b.add(Expression::Access { base, index })
        })
    })?;
    clamp_accesses(program, |_| true)?;
    clamp_texels(program)
}

/// For a writer that checks all but binding arrays.
pub fn clamp_binding_indices(program: &mut Program) -> Result<(), Refusal> {
    clamp_accesses(program, |ty| matches!(ty, TypeInner::BindingArray { .. }))
}

fn clamp_accesses(program: &mut Program, wanted: fn(&TypeInner) -> bool) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Access { base, index } = *old else { return None };
        let length = match *indexed(values, base) {
            ref ty if !wanted(ty) => return None,
            TypeInner::BindingArray { size: ArraySize::Dynamic, .. } => return None,
            TypeInner::BindingArray { size, .. } => size.resolve(values.module.to_ctx()).ok()?,
            _ => values.ty(base).indexable_length_resolved(values.module).ok()?,
        };
        Some(move |b: &mut Builder| {
            let index = unsigned(b, index);
            let index = if let IndexableLength::Known(length) = length {
                let last = b.literal(Literal::U32(length - 1));
                b.math(Min, &[index, last])
            } else {
                let (length, one) =
                    (b.add(Expression::ArrayLength(base)), b.literal(Literal::U32(1)));
                below(b, index, length, one)
            };
            b.add(Expression::Access { base, index })
        })
    })
}

fn indexed(values: Values<'_>, base: Value) -> &TypeInner {
    match *values.ty(base) {
        TypeInner::Pointer { base, .. } => &values.module.types[base].inner,
        ref value => value,
    }
}

fn clamp_texels(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::ImageLoad { image, coordinate, array_index, sample, level } = *old else {
            return None;
        };
        // A storage texture gives zeros out of range by itself.
        let TypeInner::Image { class: Sampled { .. } | Depth { .. }, .. } = values.ty(image) else {
            return None;
        };
        let (size, _) = values.shape(coordinate)?;
        Some(move |b: &mut Builder| {
            let level = level.map(|level| possible_level(b, image, level, size));
            let extent = b.add(Expression::ImageQuery { image, query: ImageQuery::Size { level } });
            let one = b.literal(Literal::U32(1));
            let ones = b.splat(size, one);
            let coordinate = unsigned(b, coordinate);
            let coordinate = below(b, coordinate, extent, ones);
            let array_index = array_index.map(|layer| {
                let layers = b.add(Expression::ImageQuery { image, query: ImageQuery::NumLayers });
                let layer = unsigned(b, layer);
                below(b, layer, layers, one)
            });
            b.add(Expression::ImageLoad { image, coordinate, array_index, sample, level })
        })
    })
}

/// No higher than a texture of this size can have. How many levels it does have cannot be asked.
fn possible_level(b: &mut Builder, image: Value, level: Value, size: Option<VectorSize>) -> Value {
    if let Expression::Literal(Literal::I32(0) | Literal::U32(0)) = b.function.expressions[level] {
        return level;
    }
    let extent = b.add(Expression::ImageQuery { image, query: ImageQuery::Size { level: None } });
    let sides: Vec<_> = (0..size.map_or(0, |it| it as u32)).map(|it| b.index(extent, it)).collect();
    let longest = sides.into_iter().reduce(|a, c| b.math(Max, &[a, c])).unwrap_or(extent);
    // The half keeps an inexact logarithm of a power of two from falling short.
    let (longest, half) = (b.convert(longest, Scalar::F32), b.literal(Literal::F32(0.5)));
    let longest = b.binary(Add, longest, half);
    let last = b.math(Log2, &[longest]);
    let (level, last) = (unsigned(b, level), b.convert(last, Scalar::U32));
    b.math(Min, &[level, last])
}

fn below(b: &mut Builder, value: Value, count: Value, one: Value) -> Value {
    let last = b.binary(Subtract, count, one);
    b.math(Min, &[value, last])
}

/// A negative number becomes a large one, so that one comparison does.
fn unsigned(b: &mut Builder, value: Value) -> Value {
    if b.ty(value).scalar() == Some(Scalar::U32) { value } else { b.convert(value, Scalar::U32) }
}

#[test]
fn arrays_and_texels_are_clamped() {
    let source = "
        @group(0) @binding(0) var<storage> rows: array<vec4f>;
        @group(0) @binding(1) var t: texture_2d<f32>;
        fn f(i: i32, j: u32) -> f32 { return rows[i][j] + textureLoad(t, vec2(j), 0).x; }";
    let text = crate::ir::edit::apply(&[clamp_indices], source).unwrap();
    assert!(text.contains("rows[min(u32(i), (arrayLength((&rows)) - 1u))][min(j, 3u)]"), "{text}");
    assert!(text.contains("textureDimensions(t, 0i)"), "{text}");
}

#[test]
fn only_an_array_with_a_length_is_clamped() {
    let source = "enable wgpu_binding_array;
        @group(0) @binding(0) var few: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var many: binding_array<texture_2d<f32>>;
        fn f(i: i32) -> vec2u { return textureDimensions(few[i]) + textureDimensions(many[i]); }";
    let text = crate::ir::edit::apply(&[clamp_binding_indices], source).unwrap();
    assert!(text.contains("few[min(u32(i), 3u)]") && text.contains("many[i]"), "{text}");
}
