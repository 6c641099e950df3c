//! Reads a draw's first vertex and first instance from uniforms. naga writes the variables that
//! desktop GLSL has for them.

use naga::BuiltIn::{BaseInstance, BaseVertex, InstanceIndex};
use naga::{Function, Module};

use crate::back::patch::{Outcome, Patch, find};
use crate::ir::edit::count_built_in;

const VERTEX: &str = "naga_vs_first_vertex";
/// naga declares this itself where it adds it to `gl_InstanceID`.
const INSTANCE: &str = "naga_vs_first_instance";

/// The slot and the symbol of each uniform that the entry point has afterwards.
pub fn uniforms(module: &Module, entry: &Function) -> impl Iterator<Item = [&'static str; 2]> {
    let reads = |it| count_built_in(module, entry, it) > 0;
    let vertex = reads(BaseVertex).then_some(["first_vertex", VERTEX]);
    let instance =
        (reads(BaseInstance) || reads(InstanceIndex)).then_some(["first_instance", INSTANCE]);
    vertex.into_iter().chain(instance)
}

pub fn run(patch: &mut Patch, entry: &Function) -> Outcome {
    let inputs = |it| count_built_in(patch.module, entry, it);
    let [vertex, instance, index] = [BaseVertex, BaseInstance, InstanceIndex].map(inputs);
    let draws = [
        (VERTEX, "uint(gl_BaseVertex)", vertex, 0),
        (INSTANCE, "uint(gl_BaseInstance)", instance, index),
    ];
    for (symbol, variable, reads, declarations) in draws {
        let declaration = format!("uniform uint {symbol};");
        find::<0>(patch.text, &declaration).exactly(declarations)?;
        for [all] in find(patch.text, variable).exactly(reads)? {
            patch.replace(all, symbol);
        }
        if reads > 0 && declarations == 0 {
            let [main] = find(patch.text, "void main()").one()?;
            patch.prepend(main, declaration + "\n\n");
        }
    }
    Ok(())
}

#[test]
fn the_first_vertex_is_a_uniform() {
    let source =
        "@vertex fn main(@location(0) first: u32) -> @builtin(position) vec4f { return vec4f(); }";
    let as_base: crate::ir::Pass = |it| {
        it.edit(|it, _| {
            it.entry_points[0].function.arguments[0].binding =
                Some(naga::Binding::BuiltIn(BaseVertex))
        })
    };
    let edit = |it: &mut Patch| run(it, &it.module.entry_points[0].function);
    crate::back::testing::Writer::Glsl.edit_after(&[as_base], edit, source).turns(
        "gl_BaseVertex",
        "uniform uint naga_vs_first_vertex; void main() { uint first = naga_vs_first_vertex;",
    );
}
