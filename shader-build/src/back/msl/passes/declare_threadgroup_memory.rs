//! Declares workgroup variables in the kernel. As the parameters that naga makes of them, each
//! would need its length set by the engine, at an index that nothing states.
//!
//! Before Metal 3.0 a matrix has no constructor for threadgroup memory, so a variable that holds one
//! cannot be declared. There it is a reference to an array of vectors that is large enough.

use naga::{AddressSpace, ShaderStage, TypeInner};

use super::signatures::signatures;
use crate::back::patch::{Outcome, Patch, expect, find};
use crate::ir::edit::types_holding;
use crate::model::settings::Version;

pub fn run(patch: &mut Patch, version: Version) -> Outcome {
    let globals = &patch.module.global_variables;
    if globals.fetch_if(|it| it.space == AddressSpace::WorkGroup).is_none() {
        return Ok(());
    }
    let has_matrix = types_holding(patch.module, |_, ty| matches!(ty, TypeInner::Matrix { .. }));
    // naga declares those of a mesh shader itself.
    for signature in signatures(patch)?.iter().filter(|it| it.stage != ShaderStage::Mesh) {
        let (moved, kept): (Vec<_>, Vec<_>) =
            signature.parameters().partition(|it| it.starts_with("threadgroup "));
        let used = signature.used_globals(patch).filter(|it| it.space == AddressSpace::WorkGroup);
        expect("threadgroup", moved.len(), used.count())?;
        if !moved.is_empty() {
            patch.replace(signature.list, kept.join("\n, "));
        }
        for parameter in moved {
            let [_, ty, name] = find(parameter, "threadgroup ..& $").one()?;
            let (ty, room) = (ty.trim_end_matches(" const"), format!("naga_room_for_{name}"));
            let has_matrix = patch.global(name).is_none_or(|it| has_matrix[globals[it].ty.index()]);
            let declaration = match has_matrix && version < Version(3, 0) {
                true => format!(
                    "threadgroup metal::float4 {room}[(sizeof({ty}) + 15) / 16];
    threadgroup {ty}& {name} = *reinterpret_cast<threadgroup {ty}*>({room});"
                ),
                false => format!("threadgroup {ty} {name};"),
            };
            signature.start_body_with(patch, declaration);
        }
    }
    Ok(())
}

#[test]
fn a_kernel_declares_it_and_a_helper_still_takes_it() {
    let source = "struct Bone { m: mat2x2f } var<workgroup> all: Bone; fn f() { all.m[0].x = 1; }
        @compute @workgroup_size(1) fn k() { f(); }";
    let edit = |version| crate::back::testing::Writer::Msl.edit(|it| run(it, version), source);
    edit(Version(3, 0))
        .turns(", threadgroup Bone&", "{ threadgroup Bone all")
        .keeps("f( threadgroup Bone&");
    edit(Version(2, 4))
        .turns(", threadgroup Bone&", "*reinterpret_cast<threadgroup Bone*>(naga_room_for_all");
}
