//! Spells out `clamp` and `smoothstep`, unless their bounds are constants that rise. WGSL defines
//! both for bounds in either order, and Metal does not.

use naga::BinaryOperator::{Divide, Multiply, Subtract};
use naga::MathFunction::{Clamp, Max, Min, Saturate, SmoothStep};
use naga::{Arena, Expression, Handle, Literal, MathFunction, Module};

use crate::ir::edit::known_range;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| {
        doubtful(scope.module, &scope.function.expressions, it).is_some()
    });
    program.replace_expressions_if(applies, |b, old| {
        let (fun, [value, low, high]) = doubtful(b.module, &b.function.expressions, old)?;
        if fun == Clamp {
            let raised = b.math(Max, &[value, low]);
            return Some(b.math(Min, &[raised, high]));
        }
        let (size, scalar) = b.ty(value).vector_size_and_scalar()?;
        let [two, three] = [Literal::new(2, scalar)?, Literal::new(3, scalar)?]
            .map(|it| b.splat_literal(size, it));
        let [gone, whole] = [value, high].map(|it| b.binary(Subtract, it, low));
        let share = b.binary(Divide, gone, whole);
        let share = b.math(Saturate, &[share]);
        let [square, double] = [share, two].map(|it| b.binary(Multiply, it, share));
        let rest = b.binary(Subtract, three, double);
        Some(b.binary(Multiply, square, rest))
    })
}

/// The function, its value and its two bounds, if those may be out of order.
fn doubtful(
    module: &Module,
    arena: &Arena<Expression>,
    expression: &Expression,
) -> Option<(MathFunction, [Handle<Expression>; 3])> {
    let (fun, operands @ [_, low, high]) = match *expression {
        Expression::Math { fun: Clamp, arg, arg1, arg2, .. } => (Clamp, [arg, arg1?, arg2?]),
        Expression::Math { fun: SmoothStep, arg, arg1, arg2, .. } => {
            (SmoothStep, [arg2?, arg, arg1?])
        }
        _ => return None,
    };
    let ranges = known_range(module, arena, low).zip(known_range(module, arena, high));
    ranges.is_none_or(|(low, high)| low.end() >= high.start()).then_some((fun, operands))
}

#[test]
fn bounds_that_plainly_rise_stay() {
    let source = "fn f(a: f32, b: f32) -> f32 { return clamp(a, 0, 1) + clamp(a, b, 1) + smoothstep(1, 0, a); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("clamp(a, 0f, 1f) + min(max(a, b), 1f)"), "{text}");
    assert!(!text.contains("smoothstep"), "{text}");
}
