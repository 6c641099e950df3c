//! Names level 0 in a sample that asks for it. naga's Metal writer leaves the level out, and Metal
//! then takes one from the derivatives.

use naga::{Expression, ImageDimension, Literal, SampleLevel, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = |sample: &Expression, is_1d: &dyn Fn(_) -> bool| {
        matches!(*sample, Expression::ImageSample {
            image, level: SampleLevel::Zero, gather: None, clamp_to_edge: false, ..
        } if !is_1d(image))
    };
    let is_1d = |ty: &TypeInner| matches!(ty, TypeInner::Image { dim: ImageDimension::D1, .. });
    if program.find_expression(|scope, it| applies(it, &|image| is_1d(scope.ty(image)))).is_none() {
        return Ok(());
    }
    program.leave_wgsl_rules();
    program.replace_expressions(|b, old| {
        let mut sample = applies(old, &|image| is_1d(b.ty(image))).then(|| old.clone())?;
        if let Expression::ImageSample { level, .. } = &mut sample {
            *level = SampleLevel::Exact(b.literal(Literal::F32(0.0)));
        }
        Some(b.add(sample))
    })
}

#[test]
fn a_comparison_gets_its_level() {
    let source = "fn f(t: texture_depth_2d, s: sampler_comparison) -> f32 {
        return textureSampleCompareLevel(t, s, vec2(0.5), 0.25);
    }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("0.25f, 0f)"), "{text}");
}
