//! Names level 0 in a sample that asks for it. naga's Metal writer leaves the level out, and Metal
//! then takes one from the derivatives.

use naga::{Expression, ImageDimension, Literal, SampleLevel, TypeInner};

use crate::ir::edit::{Builder, Values};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let plan = |values: Values, old: &Expression| {
        let Expression::ImageSample { image, level, gather, clamp_to_edge, .. } = *old else {
            return None;
        };
        let is_1d = matches!(values.ty(image), TypeInner::Image { dim: ImageDimension::D1, .. });
        let mut sample = old.clone();
        let applies = level == SampleLevel::Zero && gather.is_none() && !clamp_to_edge && !is_1d;
        applies.then_some(move |b: &mut Builder| {
            if let Expression::ImageSample { level, .. } = &mut sample {
                *level = SampleLevel::Exact(b.literal(Literal::F32(0.0)));
            }
            b.add(sample)
        })
    };
    if program.find_expression(|scope, it| plan(scope.values(), it).is_some()).is_some() {
        program.leave_wgsl_rules();
    }
    program.replace_expressions(plan)
}

#[test]
fn a_comparison_gets_its_level() {
    let source = "fn f(t: texture_depth_2d, s: sampler_comparison) -> f32 {
        return textureSampleCompareLevel(t, s, vec2(0.5), 0.25);
    }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("0.25f, 0f)"), "{text}");
}
