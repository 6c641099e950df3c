//! Removes the struct with no members that naga declares for an entry point whose inputs are all
//! built in.

use naga::{Binding, BuiltIn};

use crate::back::patch::{Outcome, Patch, find};
use crate::ir::edit::bindings;

pub fn run(patch: &mut Patch) -> Outcome {
    let is_member = |it: &_| {
        matches!(it, &Binding::Location { .. } | &Binding::BuiltIn(BuiltIn::Barycentric { .. }))
    };
    let empty = patch.module.entry_points.iter().filter(|it| !it.function.arguments.is_empty());
    let empty = empty.filter(|it| {
        bindings(patch.module, &it.function).all(|(it, _, is_output)| is_output || !is_member(it))
    });
    // A mesh shader's output types are named in its signature, members or none.
    let found =
        find(patch.text, "struct $ { };").only(|[_, it]| it.rfind("Input") > it.rfind("Output"));
    for [all, _] in found.exactly(empty.count())? {
        patch.remove_lines(all);
    }
    Ok(())
}

#[test]
fn only_an_empty_input_goes() {
    let source =
        "@fragment fn a(@location(0) x: f32) {} @fragment fn b(@builtin(position) p: vec4f) {}";
    let edited = crate::back::testing::Writer::Msl.edit(run, source);
    edited.turns("struct bInput { };", "} fragment void b(").keeps("struct aInput {");
}
