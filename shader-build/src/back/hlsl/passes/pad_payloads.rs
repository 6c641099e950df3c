//! Adds a word to a task payload that has one member. DXC cannot pass such a struct to a function,
//! as naga's text does: it fails its own validation, or crashes.

use naga::AddressSpace;

use super::declarations::structs;
use crate::back::patch::{Outcome, Patch};
use crate::ir::edit::members;

pub fn run(patch: &mut Patch) -> Outcome {
    let payloads =
        patch.module.global_variables.iter().filter(|it| it.1.space == AddressSpace::TaskPayload);
    let mut types: Vec<_> = payloads.map(|it| it.1.ty).collect();
    types.retain(|it| members(&patch.module.types[*it].inner).len() == 1);
    if !types.is_empty() {
        for (_, body) in structs(patch)?.into_iter().filter(|it| types.contains(&it.0)) {
            patch.append(body, "\n    uint naga_padding;");
        }
    }
    Ok(())
}

#[test]
fn a_lone_member_gets_another() {
    let source = "enable wgpu_mesh_shader; struct One { a: u32 } var<task_payload> one: One;";
    crate::back::testing::Writer::Hlsl
        .edit(run, source)
        .turns("uint a; };", "uint a; uint naga_padding; };");
}
