//! Gives each [stand-in](crate::ir::stand_ins) its true sample in the IR, for a writer that can write
//! more than naga's validator allows. Later passes then see a sample like any other.

use naga::{Expression, SampleLevel};

use crate::ir::stand_ins::Level;
use crate::ir::{Program, Refusal, stand_ins};

pub fn fill_stand_ins(program: &mut Program) -> Result<(), Refusal> {
    if let Some(query) = stand_ins::find(program.module()).find(|it| it.level.is_query()) {
        return Err(query.refusal("this target").into());
    }
    let found = stand_ins::find(program.module()).map(|it| (it.function, it.level, it.compares));
    let found: Vec<_> = found.collect();
    if found.is_empty() {
        return Ok(());
    }
    program.leave_wgsl_rules();
    program.edit(|module, _| {
        for (function, level, compares) in found {
            let function = &mut module.functions[function];
            let is_arrayed = matches!(
                module.types[function.arguments[0].ty].inner,
                naga::TypeInner::Image { arrayed: true, .. }
            );
            // Its expressions are its arguments, then any offset, then the placeholder.
            let values: Vec<_> = function.expressions.iter().map(|(value, _)| value).collect();
            let (arguments, [rest @ .., result]) = values.split_at(function.arguments.len()) else {
                continue;
            };
            let from_end = |back: usize| arguments[arguments.len() - back];
            function.name = Some("sample_texture".to_owned());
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
