//! Multiplies as unsigned numbers of at least 32 bits where C++ would overflow an `int`: in the dot
//! product of integers, and in the product of 16-bit scalars, which it promotes.

use naga::{BinaryOperator, Expression, MathFunction, Scalar, ScalarKind, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| match *it {
        Expression::Binary { op: BinaryOperator::Multiply, left, right } => {
            is_promoted(scope.ty(left)) && is_promoted(scope.ty(right))
        }
        Expression::Math { fun: MathFunction::Dot, arg, .. } => {
            scope.ty(arg).scalar().and_then(wrapping).is_some()
        }
        _ => false,
    });
    program.replace_expressions_if(applies, |b, old| {
        let operands = match *old {
            Expression::Binary { op: BinaryOperator::Multiply, left, right }
                if is_promoted(b.ty(left)) && is_promoted(b.ty(right)) =>
            {
                [left, right]
            }
            Expression::Math { fun: MathFunction::Dot, arg, arg1, .. } => [arg, arg1?],
            _ => return None,
        };
        let scalar = b.ty(operands[0]).scalar()?;
        let wide = wrapping(scalar)?;
        let [left, right] = operands.map(|it| b.convert(it, wide));
        let product = match old {
            Expression::Binary { .. } => b.binary(BinaryOperator::Multiply, left, right),
            _ => b.math(MathFunction::Dot, &[left, right]),
        };
        Some(b.convert(product, scalar))
    })
}

fn is_promoted(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Scalar(Scalar::I16 | Scalar::U16))
}

/// The type in which an integer's products wrap, unless that is its own.
fn wrapping(scalar: Scalar) -> Option<Scalar> {
    let wide = Scalar { kind: ScalarKind::Uint, width: scalar.width.max(4) };
    (scalar.kind != ScalarKind::Float && wide != scalar).then_some(wide)
}

#[test]
fn products_that_cannot_overflow_stay() {
    let source = "enable wgpu_int16;
        fn f(a: vec2i, b: vec2u, c: u16) -> u32 { return u32(dot(a, a)) + dot(b, b) + u32(c * c); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("i32(dot(vec2<u32>(a), vec2<u32>(a)))) + dot(b, b)"), "{text}");
    assert!(text.contains("u16((u32(c) * u32(c)))"), "{text}");
}
