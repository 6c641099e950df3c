//! Gives built-in functions the type and the range that WGSL promises.
//!
//! HLSL's answer in 32 bits for some 16- and 64-bit operands, and a store then writes the wrong
//! number of bytes. naga writes some others as a bare sum or product, which binds wrongly inside a
//! larger expression. A conversion around the result settles both.

use naga::{
    BinaryOperator, DerivativeAxis, DerivativeControl, Expression, Literal, MathFunction as F,
    Scalar, ScalarKind, VectorSize,
};

use crate::ir::edit::{Builder, Value, Values};
use crate::ir::{Program, Refusal};

enum Fix {
    Convert(Scalar),
    /// The operand itself. For SPIR-V, DXC takes `abs` of an unsigned integer as signed.
    Skip(Value, Scalar),
    /// A bit's position, whose "none" is -1 in every width.
    SignExtend(Scalar),
    /// The most negative integer unpacks to a little below -1.
    AtLeastMinusOne(VectorSize),
}

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let (fix, old) = (fix(values, old)?, old.clone());
        Some(move |b: &mut Builder| apply(b, &old, fix))
    })
}

fn fix(values: Values, expression: &Expression) -> Option<Fix> {
    let scalar = |value| values.shape(value).map(|it| it.1);
    let odd_width = |value| scalar(value).filter(|it| it.width != 4);
    match *expression {
        Expression::Math { fun, arg, .. } => match fun {
            F::Unpack2x16snorm => Some(Fix::AtLeastMinusOne(VectorSize::Bi)),
            F::Unpack4x8snorm => Some(Fix::AtLeastMinusOne(VectorSize::Quad)),
            F::Pack4xU8 | F::Pack4xU8Clamp => Some(Fix::Convert(Scalar::U32)),
            F::Abs => {
                let unsigned = scalar(arg).filter(|it| it.kind == ScalarKind::Uint);
                unsigned.map(|scalar| Fix::Skip(arg, scalar))
            }
            F::Atanh => scalar(arg).map(Fix::Convert),
            F::FirstLeadingBit | F::FirstTrailingBit => odd_width(arg).map(Fix::SignExtend),
            F::Asinh | F::Acosh | F::Sign | F::Ldexp | F::CountOneBits => {
                odd_width(arg).map(Fix::Convert)
            }
            F::CountLeadingZeros | F::CountTrailingZeros => odd_width(arg).map(Fix::Convert),
            _ => None,
        },
        Expression::Binary {
            op: BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight,
            left,
            ..
        } => odd_width(left).map(Fix::Convert),
        Expression::Derivative { axis: DerivativeAxis::Width, ctrl, expr } => {
            scalar(expr).filter(|_| ctrl != DerivativeControl::None).map(Fix::Convert)
        }
        _ => None,
    }
}

fn apply(b: &mut Builder, old: &Expression, fix: Fix) -> Value {
    match fix {
        Fix::Convert(scalar) => {
            let result = b.add(old.clone());
            b.convert(result, scalar)
        }
        Fix::Skip(operand, scalar) => b.convert(operand, scalar),
        Fix::SignExtend(scalar) => {
            let result = apply(b, old, Fix::Convert(Scalar::I32));
            b.convert(result, scalar)
        }
        Fix::AtLeastMinusOne(size) => {
            let operands = [b.add(old.clone()), b.splat_literal(Some(size), Literal::F32(-1.0))];
            b.math(F::Max, &operands)
        }
    }
}

#[test]
fn a_wide_sign_is_converted_and_an_unpacked_value_is_raised() {
    let source = "fn f(a: i64, b: u32) -> f32 { return f32(sign(a)) + unpack2x16snorm(b).x; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("i64(sign(a))") && text.contains("(b), vec2(-1f))"), "{text}");
}
