//! naga asks for no subgroup extension where only its variables or its barrier are used, and makes
//! that barrier wait for the whole workgroup.

use naga::BuiltIn::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
use naga::Statement::{ControlBarrier, MemoryBarrier};
use naga::{Barrier, Function};

use crate::back::patch::{Outcome, Patch, count, find};
use crate::ir::edit::count_built_in;

const EXTENSION: &str = "#extension GL_KHR_shader_subgroup_basic : require";

pub fn run(patch: &mut Patch, entry: &Function) -> Outcome {
    let waits = patch.program.count_statements(|_, it| {
        matches!(it, ControlBarrier(it) if *it & (Barrier::SUB_GROUP | Barrier::TEXTURE) == Barrier::SUB_GROUP)
    });
    for [_, wait] in find(patch.text, "subgroupMemoryBarrier(); barrier$();")
        .only(|it| it[1] == "barrier")
        .exactly(waits)?
    {
        patch.replace(wait, "subgroupBarrier");
    }
    let has_barrier = patch.program.find_statement(|_, it| {
        matches!(it, ControlBarrier(it) | MemoryBarrier(it) if it.contains(Barrier::SUB_GROUP))
    });
    let variables = [NumSubgroups, SubgroupId, SubgroupSize, SubgroupInvocationId];
    let has_variable = variables.iter().any(|it| count_built_in(patch.module, entry, *it) > 0);
    if (has_barrier.is_some() || has_variable) && count(patch.text, EXTENSION) == 0 {
        let [version] = find(patch.text, "#version $ es").one()?;
        patch.append(version, format!("\n{EXTENSION}"));
    }
    Ok(())
}

#[test]
fn a_barrier_alone_gets_the_extension() {
    let source = "@compute @workgroup_size(1) fn main() { subgroupBarrier(); workgroupBarrier(); }";
    let edit = |it: &mut Patch| run(it, &it.module.entry_points[0].function);
    (crate::back::testing::Writer::Glsl.edit(edit, source).adds(EXTENSION))
        .turns("Barrier(); barrier();", "subgroupBarrier(); memoryBarrierShared(); barrier();");
}
