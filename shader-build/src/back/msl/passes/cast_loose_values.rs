//! Puts a cast around each value whose text, as naga's writer has it, is not one operand of its type:
//!
//! - C++ promotes a 16-bit or boolean scalar to `int`, so its operators neither wrap nor keep the type;
//! - it does the same to the bytes that `dot4U8Packed` multiplies, so the sum is signed;
//! - `radians` and `degrees` multiply a `half` by a `float`;
//! - `pack4xU8` and `pack4xU8Clamp` have no brackets around them;
//! - a member of three components may be a packed vector, which `?:` does not mix with a plain one.

use naga::BinaryOperator as Op;
use naga::MathFunction::{
    Degrees, Dot4U8Packed, FirstLeadingBit, FirstTrailingBit, Pack4xU8, Pack4xU8Clamp, Radians,
};
use naga::{Expression, Scalar, TypeInner, UnaryOperator, VectorSize};

use crate::ir::edit::{Builder, Value, Values};
use crate::ir::{Program, Refusal};

enum Cast {
    /// The result is cast to this.
    Result(Scalar),
    /// A function of one 16-bit argument is computed in 32 bits, and cast back to this.
    Widened(Scalar),
    /// Both choices of a `select` are cast to this.
    Choices(Scalar),
}

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let (cast, old) = (needed_cast(values, old)?, old.clone());
        Some(move |b: &mut Builder| match (cast, old) {
            (Cast::Widened(scalar), Expression::Math { fun, arg, .. }) => {
                let wide = b.convert(arg, Scalar { width: 4, ..scalar });
                let result = b.math(fun, &[wide]);
                b.convert(result, scalar)
            }
            (Cast::Choices(scalar), Expression::Select { condition, accept, reject }) => {
                let [accept, reject] = [accept, reject].map(|it| b.convert(it, scalar));
                b.select(condition, accept, reject)
            }
            (Cast::Result(scalar) | Cast::Widened(scalar) | Cast::Choices(scalar), old) => {
                let result = b.add(old);
                b.convert(result, scalar)
            }
        })
    })
}

fn needed_cast(values: Values, expression: &Expression) -> Option<Cast> {
    let ty = |value| values.ty(value);
    let promoted = |value| match *ty(value) {
        TypeInner::Scalar(it @ (Scalar::I16 | Scalar::U16 | Scalar::BOOL)) => Some(it),
        _ => None,
    };
    let narrow = |value| ty(value).scalar().filter(|it| it.width == 2);
    match *expression {
        Expression::Binary { op, left, right } => match op {
            Op::Equal | Op::NotEqual | Op::LogicalAnd | Op::LogicalOr => None,
            Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual => None,
            _ if matches!(ty(right), TypeInner::Scalar(_)) => promoted(left).map(Cast::Result),
            _ => None,
        },
        // A vector too: the writer puts `.x` after `~(v)` with no brackets, so it is `~(v.x)`.
        Expression::Unary { op: UnaryOperator::BitwiseNot, expr } => narrow(expr).map(Cast::Result),
        Expression::Math { fun: Dot4U8Packed | Pack4xU8 | Pack4xU8Clamp, .. } => {
            Some(Cast::Result(Scalar::U32))
        }
        Expression::Math {
            fun: FirstLeadingBit | FirstTrailingBit | Radians | Degrees,
            arg,
            ..
        } => narrow(arg).map(Cast::Widened),
        Expression::Select { condition, accept, reject } => {
            let is_member = |it: Value| matches!(values.arena[it], Expression::AccessIndex { base, .. } if matches!(ty(base), TypeInner::Struct { .. }));
            let TypeInner::Vector { size: VectorSize::Tri, scalar } = *ty(accept) else {
                return None;
            };
            (promoted(condition).is_some() && (is_member(accept) || is_member(reject)))
                .then_some(Cast::Choices(scalar))
        }
        _ => None,
    }
}

#[test]
fn only_what_is_promoted_or_bare_is_cast() {
    let source = "enable wgpu_int16;
        fn f(a: u16, v: vec2<u16>, w: vec4u) -> u32 { return u32(a + a) + u32((v + v).x) + pack4xU8(w); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("u32(u16((a + a))) + u32((v + v).x)) + u32(pack4xU8(w))"), "{text}");
}
