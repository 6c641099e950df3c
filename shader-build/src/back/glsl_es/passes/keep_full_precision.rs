//! Keeps 32 bits around the built-in functions that GLSL ES declares `mediump` or `lowp`.
//!
//! An operation has the precision of its operands, so `unpackHalf2x16(x) * 1000.0` overflows and
//! `bitCount(x) << 20` is zero. A variable in between has the file's precision, which is `highp`.
//! A constant has no precision at all, and Mesa gives 16 bits to a bit field of one.

use naga::{BinaryOperator, Expression, Literal, MathFunction as F, Scalar, Statement, VectorSize};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    divide_bytes(program)?;
    store_bit_fields(program)?;
    fill_missing_bit(program)?;
    program.name_values("wide", |scope| {
        let values = scope.function.expressions.iter();
        values.filter(|(_, it)| is_narrow(it)).map(|(value, _)| value).collect()
    })
}

/// Whether the result is exact, and only its precision is low.
fn is_narrow(expression: &Expression) -> bool {
    let Expression::Math { fun, .. } = *expression else { return false };
    matches!(fun, F::Unpack2x16float | F::CountOneBits | F::FirstLeadingBit | F::FirstTrailingBit)
        || matches!(fun, F::QuantizeToF16 | F::CountLeadingZeros | F::CountTrailingZeros)
}

/// These take their precision from an operand that the driver may find to be a constant.
fn store_bit_fields(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Math { fun, arg, arg1, arg2, arg3 } = *old else { return None };
        let has_precision =
            matches!(values.arena[arg], Expression::Load { .. } | Expression::FunctionArgument(_));
        let applies = matches!(fun, F::ExtractBits | F::InsertBits) && !has_precision;
        applies.then_some(move |b: &mut Builder| {
            let ty = b.add_type(b.ty(arg).clone());
            let pointer = b.local(ty);
            b.push(Statement::Store { pointer, value: arg });
            let arg = b.add(Expression::Load { pointer });
            b.add(Expression::Math { fun, arg, arg1, arg2, arg3 })
        })
    })
}

/// With no bit set these give -1, which naga's writer makes unsigned while it is still `lowp`.
fn fill_missing_bit(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Math { fun: fun @ (F::FirstLeadingBit | F::FirstTrailingBit), arg, .. } =
            *old
        else {
            return None;
        };
        let (size, scalar) = values.shape(arg)?;
        (scalar == Scalar::U32).then_some(move |b: &mut Builder| {
            let bit = b.math(fun, &[arg]);
            let [last, none] = [31, u32::MAX].map(|it| b.splat_literal(size, Literal::U32(it)));
            let is_missing = b.binary(BinaryOperator::Greater, bit, last);
            b.select(is_missing, none, bit)
        })
    })
}

/// Here the result itself may have only 16 bits.
fn divide_bytes(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|_, old| {
        let Expression::Math { fun, arg, .. } = *old else { return None };
        let (scalar, largest) = match fun {
            F::Unpack4x8unorm => (Scalar::U32, 255.0),
            F::Unpack4x8snorm => (Scalar::I32, 127.0),
            _ => return None,
        };
        Some(move |b: &mut Builder| {
            let size = VectorSize::Quad;
            let [down, largest, least] =
                [Literal::U32(24), Literal::F32(largest), Literal::F32(-1.0)]
                    .map(|literal| b.splat_literal(Some(size), literal));
            let up = [24, 16, 8, 0].map(|bits| b.literal(Literal::U32(bits)));
            let up = b.compose(naga::TypeInner::Vector { size, scalar: Scalar::U32 }, up.into());
            let word = b.splat(Some(size), arg);
            let bytes = b.binary(BinaryOperator::ShiftLeft, word, up);
            let bytes = b.convert(bytes, scalar);
            let bytes = b.binary(BinaryOperator::ShiftRight, bytes, down);
            let bytes = b.convert(bytes, Scalar::F32);
            let unit = b.binary(BinaryOperator::Divide, bytes, largest);
            if scalar == Scalar::I32 { b.math(F::Max, &[unit, least]) } else { unit }
        })
    })
}

#[test]
fn a_narrow_result_gets_a_variable_and_bytes_are_divided() {
    let source = "fn f(x: u32) -> f32 { return f32(countOneBits(x) << 20) + unpack4x8unorm(x).y; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(
        text.contains("let wide = countOneBits(x);") && text.contains("/ vec4(255f)"),
        "{text}"
    );
}
