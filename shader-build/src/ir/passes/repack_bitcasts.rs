//! Writes a bitcast that changes the width of integers as shifts. naga can do so only for `f16`.

use naga::BinaryOperator::{InclusiveOr, ShiftLeft, ShiftRight};
use naga::{Expression, Literal, Scalar, ScalarKind, TypeInner, VectorSize};

use crate::ir::edit::{Builder, Value};
use crate::ir::{Program, Refusal};

type Shape = (Option<VectorSize>, Scalar);

pub fn repack_bitcasts(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Bitcast { expr, ty } = *old else { return None };
        let (from, to) =
            (values.shape(expr)?, values.module.types[ty].inner.vector_size_and_scalar()?);
        let is_known = |half: Shape, word: Shape| half.1 == Scalar::F16 && word.1.width == 4;
        let is_lacking = from.1.width != to.1.width && !is_known(from, to) && !is_known(to, from);
        is_lacking.then_some(move |b: &mut Builder| {
            let expr = repack(b, expr, from, to);
            b.add(Expression::Bitcast { expr, ty })
        })
    })
}

/// The bits of `value` as unsigned integers of the shape `to`.
fn repack(b: &mut Builder, value: Value, from: Shape, to: Shape) -> Value {
    let unsigned = |(_, Scalar { width, .. }): Shape| Scalar { kind: ScalarKind::Uint, width };
    let ty = |shape: Shape| match shape.0 {
        Some(size) => TypeInner::Vector { size, scalar: unsigned(shape) },
        None => TypeInner::Scalar(unsigned(shape)),
    };
    let bits = b.add_type(ty(from));
    let bits = b.add(Expression::Bitcast { expr: value, ty: bits });
    let [old, new] = [from, to].map(|shape| u32::from(shape.1.width) * 8);
    let components = (0..to.0.map_or(1, u32::from)).filter_map(|index| {
        let offsets = (0..new).step_by(old as usize);
        let pieces = offsets.map(|offset| {
            let start = index * new + offset;
            let piece = if from.0.is_some() { b.index(bits, start / old) } else { bits };
            let [down, up] = [start % old, offset].map(|by| b.literal(Literal::U32(by)));
            let piece = b.binary(ShiftRight, piece, down);
            let piece = b.convert(piece, unsigned(to));
            b.binary(ShiftLeft, piece, up)
        });
        let pieces: Vec<_> = pieces.collect();
        pieces.into_iter().reduce(|low, high| b.binary(InclusiveOr, low, high))
    });
    let components: Vec<_> = components.collect();
    if to.0.is_some() { b.compose(ty(to), components) } else { components[0] }
}

#[test]
fn two_words_are_shifted_into_one() {
    let source = "fn f(v: vec2u, wide: u64) { let cast_ = bitcast<vec2i>(v); }";
    let mut module = naga::front::wgsl::parse_str(source).unwrap();
    let (_, function) = module.functions.iter_mut().next().unwrap();
    for (_, it) in function.expressions.iter_mut() {
        if let Expression::Bitcast { ty, .. } = it {
            *ty = function.arguments[1].ty;
        }
    }
    let text = crate::ir::edit::apply_to(&[repack_bitcasts], &module).unwrap();
    assert!(text.contains(".y >> 0u)) << 32u)"), "{text}");
}
