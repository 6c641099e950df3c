//! Brings barycentric coordinates into scope where they are a member of a struct. naga puts them
//! in the stage's input, and then reads them as if they were a parameter.

use naga::proc::NameKey;
use naga::{Binding, BuiltIn};

use super::signatures::signatures;
use crate::back::patch::{Outcome, Patch, find};
use crate::ir::edit::members;

pub fn run(patch: &mut Patch) -> Outcome {
    let is_barycentric = |it: &Binding| matches!(it, Binding::BuiltIn(BuiltIn::Barycentric { .. }));
    if patch.program.find_binding(&is_barycentric).is_none() {
        return Ok(());
    }
    let mut previous = &patch.text[..0];
    for signature in signatures(patch)? {
        let arguments = patch.module.entry_points[signature.index].function.arguments.iter();
        let members = arguments.flat_map(|it| members(&patch.module.types[it.ty].inner));
        let expected = members.flat_map(|it| &it.binding).filter(|it| is_barycentric(it)).count();
        let found = find(patch.through(previous, signature.head), "$ [[barycentric_coord")
            .only(|it| !matches!(patch.named(it[1]), Some(NameKey::EntryPointArgument(..))));
        for [_, name] in found.exactly(expected)? {
            let [_, input] = find(signature.list, "$ [[stage_in]]").one()?;
            signature.start_body_with(patch, format!("const auto {name} = {input}.{name};"));
        }
        previous = signature.head;
    }
    Ok(())
}

#[test]
fn a_member_is_declared_and_an_argument_was() {
    let source = "struct In { @builtin(barycentric) w: vec3f } @fragment fn a(in: In) {}
        @fragment fn b(@builtin(barycentric) v: vec3f) {}";
    let edited = crate::back::testing::Writer::Msl.edit(run, source);
    edited.adds("{ const auto w = varyings.w;").keeps("{ const auto v = varyings_1.v; return;");
}
