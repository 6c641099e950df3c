//! Gives each unsized array of resources a register space of its own, which it can fill.
//!
//! naga's spaces end at 255. It is given the array's rank among its group's unsized arrays as the
//! register, and the group as the space.

use naga::ArraySize::Dynamic;
use naga::back::hlsl::BindingMap;
use naga::{GlobalVariable, TypeInner};

use super::{buffer_arrays, declarations};
use crate::back::patch::{Outcome, Patch, find};

/// The space of the unsized array that has `rank` others before it in its group.
pub fn unsized_space(group: u32, rank: u32) -> u32 {
    1000 * (rank + 1) + group
}

pub fn run(patch: &mut Patch, registers: &BindingMap) -> Outcome {
    let (module, globals) = (patch.module, &patch.module.global_variables);
    let is_unsized = |it: &GlobalVariable| {
        matches!(module.types[it.ty].inner, TypeInner::BindingArray { size: Dynamic, .. })
            || buffer_arrays::length(module, it) == Some(Dynamic)
    };
    let found = find(patch.text, "$[] : register(..)").only(|it| patch.global(it[1]).is_some());
    for [_, name, clause] in found.exactly(globals.iter().filter(|it| is_unsized(it.1)).count())? {
        let target = patch
            .global(name)
            .map(|it| declarations::target(registers, &globals[it]))
            .unwrap_or_default();
        patch.replace(
            &clause[1..],
            format!("0, space{}", unsized_space(target.space.into(), target.register)),
        );
    }
    Ok(())
}

#[test]
fn an_array_with_no_length_starts_a_space() {
    let source = "enable wgpu_binding_array; @group(2) @binding(1) var many: binding_array<texture_2d<f32>>;";
    let target = naga::back::hlsl::BindTarget { space: 2, register: 1, ..Default::default() };
    let registers = [(naga::ResourceBinding { group: 2, binding: 1 }, target)].into();
    crate::back::testing::Writer::Hlsl
        .edit(|it| run(it, &registers), source)
        .turns("(t1, space2)", "(t0, space2002)");
}
