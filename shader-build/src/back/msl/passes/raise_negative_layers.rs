//! Samples the first layer of an array texture where the layer is negative. Metal takes the layer as
//! unsigned, and would sample the last.

use naga::{Expression, Literal, MathFunction, Scalar};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::ImageSample { array_index: Some(layer), .. } = *old else { return None };
        let may_be_negative = values.ty(layer).scalar() == Some(Scalar::I32)
            && values.range(layer).is_none_or(|it| *it.start() < 0.0);
        let mut sample = old.clone();
        may_be_negative.then_some(move |b: &mut Builder| {
            let zero = b.literal(Literal::I32(0));
            if let Expression::ImageSample { array_index, .. } = &mut sample {
                *array_index = Some(b.math(MathFunction::Max, &[layer, zero]));
            }
            b.add(sample)
        })
    })
}

#[test]
fn only_a_signed_layer_is_raised() {
    let source = "fn f(t: texture_2d_array<f32>, s: sampler, p: vec2f, i: i32, u: u32) -> vec4f {
        return textureSampleLevel(t, s, p, i, 0) + textureSampleLevel(t, s, p, u, 0);
    }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("p, max(i, 0i), ") && text.contains("p, u, "), "{text}");
}
