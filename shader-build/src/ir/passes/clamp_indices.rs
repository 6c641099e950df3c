//! Keeps each index and texel in range, for a writer that has no bounds checks of its own.

use naga::BinaryOperator::{Add, Subtract};
use naga::MathFunction::{Log2, Max, Min};
use naga::proc::IndexableLength;
use naga::{
    ArraySize, Expression, Handle, ImageClass, ImageQuery, Literal, Module, Scalar, TypeInner,
    VectorSize,
};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

type Value = Handle<Expression>;

pub fn clamp_indices(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| match *it {
        Expression::Access { .. } => true,
        Expression::AccessIndex { base, .. } => has_no_length(scope.module, scope.ty(base)),
        Expression::ImageLoad { image, .. } => is_sampled(scope.ty(image)),
        _ => false,
    });
    program.replace_expressions_if(applies, |b, old| match *old {
        Expression::Access { base, index } => {
            let index = unsigned(b, index);
            access(b, base, index)
        }
        Expression::AccessIndex { base, index }
            if index > 0 && has_no_length(b.module, b.ty(base)) =>
        {
            let index = b.literal(Literal::U32(index));
            access(b, base, index)
        }
        // A storage texture gives zeros out of range by itself.
        Expression::ImageLoad { image, coordinate, array_index, sample, level }
            if is_sampled(b.ty(image)) =>
        {
            let (size, _) = b.ty(coordinate).vector_size_and_scalar()?;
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
            Some(b.add(Expression::ImageLoad { image, coordinate, array_index, sample, level }))
        }
        _ => None,
    })
}

fn access(b: &mut Builder, base: Value, index: Value) -> Option<Value> {
    let pointee = match *b.ty(base) {
        TypeInner::Pointer { base, .. } => &b.module.types[base].inner,
        ref value => value,
    };
    let length = match *pointee {
        TypeInner::BindingArray { size: ArraySize::Dynamic, .. } => return None,
        TypeInner::BindingArray { size, .. } => size.resolve(b.module.to_ctx()).ok()?,
        _ => b.ty(base).indexable_length_resolved(b.module).ok()?,
    };
    let index = match length {
        IndexableLength::Known(length) => {
            let last = b.literal(Literal::U32(length - 1));
            b.math(Min, &[index, last])
        }
        IndexableLength::Dynamic => {
            let (length, one) = (b.add(Expression::ArrayLength(base)), b.literal(Literal::U32(1)));
            below(b, index, length, one)
        }
    };
    Some(b.add(Expression::Access { base, index }))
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

fn has_no_length(module: &Module, ty: &TypeInner) -> bool {
    matches!(*ty, TypeInner::Pointer { base, .. }
        if matches!(module.types[base].inner, TypeInner::Array { size: ArraySize::Dynamic, .. }))
}

fn is_sampled(ty: &TypeInner) -> bool {
    matches!(
        ty,
        TypeInner::Image { class: ImageClass::Sampled { .. } | ImageClass::Depth { .. }, .. }
    )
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
