//! Gives each [marked sample](crate::ir::marks::MarkedSample) its true body in the IR, for a writer
//! that can write more than naga's validator allows. Later passes then see a sample like any other.

use naga::{Expression, SampleLevel};

use crate::ir::marks::Level;
use crate::ir::{Program, Refusal};

pub fn fill_samples(program: &mut Program) -> Result<(), Refusal> {
    let samples = || program.marks.samples(program.module());
    if let Some(query) = samples().find(|it| it.level.is_query()) {
        return Err(query.refusal("this target"));
    }
    let found = samples().map(|it| (it.function, it.level, it.compares, it.arrayed));
    let found: Vec<_> = found.collect();
    if found.is_empty() {
        return Ok(());
    }
    program.leave_wgsl_rules();
    program.edit(|module, _| {
        for (function, level, compares, is_arrayed) in found {
            let function = &mut module.functions[function];
            // Its expressions are its arguments, then any offset, then the placeholder.
            let values: Vec<_> = function.expressions.iter().map(|(value, _)| value).collect();
            let (arguments, [rest @ .., result]) = values.split_at(function.arguments.len()) else {
                continue;
            };
            let from_end = |back: usize| arguments[arguments.len() - back];
            function.expressions[*result] = Expression::ImageSample {
                image: arguments[0],
                sampler: arguments[1],
                gather: None,
                coordinate: arguments[2],
                array_index: is_arrayed.then(|| arguments[3]),
                offset: rest.last().copied(),
                level: match level {
                    Level::Auto | Level::Queried | Level::Unclamped => SampleLevel::Auto,
                    Level::Zero => SampleLevel::Zero,
                    Level::Exact => SampleLevel::Exact(from_end(1)),
                    Level::Bias => SampleLevel::Bias(from_end(1)),
                    Level::Gradient => SampleLevel::Gradient { x: from_end(2), y: from_end(1) },
                },
                depth_ref: compares.then(|| arguments[3 + usize::from(is_arrayed)]),
                clamp_to_edge: false,
            };
        }
    })
}

#[test]
fn a_comparison_gets_its_bias() {
    let source = "fn Sample_f(t: texture_depth_2d, s: sampler_comparison, p: vec2f, z: f32, bias: f32) -> f32 {
        return textureSampleCompare(t, s, p, z, vec2(1, 2));
    }";
    let text = crate::ir::edit::apply(&[fill_samples], source).unwrap();
    assert!(text.contains("(t, s, p, z, bias, vec2<i32>(1i, 2i))"), "{text}");
}
