//! Spells out `clamp` and `smoothstep`, unless their bounds are constants that rise. WGSL defines
//! both for bounds in either order, and Metal does not.

use naga::BinaryOperator::{Divide, Multiply, Subtract};
use naga::MathFunction::{Clamp, Max, Min, Saturate, SmoothStep};
use naga::{Expression, Literal};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let (is_clamp, value, low, high) = match *old {
            Expression::Math { fun: Clamp, arg, arg1, arg2, .. } => (true, arg, arg1?, arg2?),
            Expression::Math { fun: SmoothStep, arg, arg1, arg2, .. } => (false, arg2?, arg, arg1?),
            _ => return None,
        };
        let ranges = values.range(low).zip(values.range(high));
        let may_be_reversed = ranges.is_none_or(|(low, high)| low.end() >= high.start());
        let (size, scalar) = values.shape(value)?;
        let factors = [Literal::new(2, scalar)?, Literal::new(3, scalar)?];
        may_be_reversed.then_some(move |b: &mut Builder| {
            if is_clamp {
                let raised = b.math(Max, &[value, low]);
                return b.math(Min, &[raised, high]);
            }
            let [two, three] = factors.map(|it| b.splat_literal(size, it));
            let [gone, whole] = [value, high].map(|it| b.binary(Subtract, it, low));
            let share = b.binary(Divide, gone, whole);
            let share = b.math(Saturate, &[share]);
            let [square, double] = [share, two].map(|it| b.binary(Multiply, it, share));
            let rest = b.binary(Subtract, three, double);
            b.binary(Multiply, square, rest)
        })
    })
}

#[test]
fn bounds_that_plainly_rise_stay() {
    let source = "fn f(a: f32, b: f32) -> f32 { return clamp(a, 0, 1) + clamp(a, b, 1) + smoothstep(1, 0, a); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("clamp(a, 0f, 1f) + min(max(a, b), 1f)"), "{text}");
    assert!(!text.contains("smoothstep"), "{text}");
}
