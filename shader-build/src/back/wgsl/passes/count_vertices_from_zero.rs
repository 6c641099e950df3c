//! Direct3D's `SV_VertexID` and `SV_InstanceID` in WGSL, which cannot read where a draw starts.
//!
//! A shader that makes its own vertices is drawn from vertex 0 nearly always, so that is assumed,
//! and the front end warns of it. A first instance is common, so `SV_InstanceID` is refused.

use naga::{Binding, BuiltIn, Expression, Literal, Span};

use crate::ir::{Program, Refusal};

/// `hlsl` is the source's text, if it is HLSL.
pub fn count_vertices_from_zero(program: &mut Program, hlsl: Option<&str>) -> Result<(), Refusal> {
    let reads = |built_in| program.find_built_in(|it| it == built_in).is_some();
    if !reads(BuiltIn::BaseVertex) && !reads(BuiltIn::BaseInstance) {
        return Ok(());
    }
    // A source that asks for one by name must get its real value.
    let names = [
        "sv_startvertexlocation",
        "sv_startinstancelocation",
        "\"basevertex\"",
        "\"baseinstance\"",
    ];
    if hlsl.map(str::to_lowercase).is_none_or(|text| names.iter().any(|it| text.contains(it))) {
        return Ok(());
    }
    if reads(BuiltIn::BaseInstance) {
        let reason = "`SV_InstanceID` counts from 0 in Direct3D, and WGSL can count only from the \
                      draw's first instance";
        let help = "take the instance's number from a vertex attribute, or build `wgsl` apart from \
                    `hlsl` and `dxil`";
        return Err(Refusal::new(reason, Span::UNDEFINED).help(help));
    }
    program.edit(|module, _| {
        for entry in &mut module.entry_points {
            let arguments = &mut entry.function.arguments;
            let wanted = Some(Binding::BuiltIn(BuiltIn::BaseVertex));
            let Some(removed) = arguments.iter().position(|it| it.binding == wanted) else {
                continue;
            };
            arguments.remove(removed);
            for (_, expression) in entry.function.expressions.iter_mut() {
                match expression {
                    Expression::FunctionArgument(index) if *index as usize > removed => *index -= 1,
                    Expression::FunctionArgument(index) if *index as usize == removed => {
                        *expression = Expression::Literal(Literal::U32(0));
                    }
                    _ => {}
                }
            }
        }
    })
}
