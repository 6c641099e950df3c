//! Multiplies as unsigned numbers of at least 32 bits where C++ would overflow an `int`: in the dot
//! product of integers, and in the product of 16-bit scalars, which it promotes.

use naga::BinaryOperator::Multiply;
use naga::{Expression, MathFunction, Scalar, ScalarKind, TypeInner};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let is_promoted =
            |it| matches!(values.ty(it), TypeInner::Scalar(Scalar::I16 | Scalar::U16));
        let (operands, is_dot) = match *old {
            Expression::Binary { op: Multiply, left, right } => ([left, right], false),
            Expression::Math { fun: MathFunction::Dot, arg, arg1, .. } => ([arg, arg1?], true),
            _ => return None,
        };
        let scalar = values.ty(operands[0]).scalar().filter(|it| it.kind != ScalarKind::Float)?;
        let wide = Scalar { kind: ScalarKind::Uint, width: scalar.width.max(4) };
        let may_overflow =
            if is_dot { wide != scalar } else { operands.into_iter().all(is_promoted) };
        may_overflow.then_some(move |b: &mut Builder| {
            let [left, right] = operands.map(|it| b.convert(it, wide));
            let product = if is_dot {
                b.math(MathFunction::Dot, &[left, right])
            } else {
                b.binary(Multiply, left, right)
            };
            b.convert(product, scalar)
        })
    })
}

#[test]
fn products_that_cannot_overflow_stay() {
    let source = "enable wgpu_int16;
        fn f(a: vec2i, b: vec2u, c: u16) -> u32 { return u32(dot(a, a)) + dot(b, b) + u32(c * c); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("i32(dot(vec2<u32>(a), vec2<u32>(a)))) + dot(b, b)"), "{text}");
    assert!(text.contains("u16((u32(c) * u32(c)))"), "{text}");
}
