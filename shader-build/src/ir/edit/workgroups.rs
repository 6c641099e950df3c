//! The number of a subgroup, in a workgroup of several dimensions.
//!
//! naga's validator refuses that, because Direct3D has no such number and wgpu works one out from the
//! invocation's index. Vulkan, Metal and GL have it. So the validator is shown such a workgroup as
//! one row, and only the targets that lack the number refuse it.

use naga::{BuiltIn, EntryPoint, Module, Span};

use super::walk::count_built_in;
use crate::ir::Refusal;

fn numbers_subgroups_in_several_dimensions(module: &Module, entry: &EntryPoint) -> bool {
    entry.workgroup_size[1..].iter().any(|it| *it > 1)
        && count_built_in(module, &entry.function, BuiltIn::SubgroupId) > 0
}

/// The true sizes of the workgroups that are shown as one row, by the index of their entry points.
#[must_use]
pub struct Flattened(Vec<(usize, [u32; 3])>);

impl Flattened {
    pub fn new(module: &mut Module) -> Self {
        let mut sizes = Vec::new();
        for index in 0..module.entry_points.len() {
            if numbers_subgroups_in_several_dimensions(module, &module.entry_points[index]) {
                let size = &mut module.entry_points[index].workgroup_size;
                sizes.push((index, *size));
                *size = [size.iter().copied().fold(1, u32::saturating_mul), 1, 1];
            }
        }
        Self(sizes)
    }

    pub fn restore(self, module: &mut Module) {
        for (index, size) in self.0 {
            module.entry_points[index].workgroup_size = size;
        }
    }
}

/// For a target that lacks the number. `name` is the target's, as a sentence has it.
pub fn refuse_subgroup_numbers(module: &Module, name: &str) -> Result<(), Refusal> {
    if !module.entry_points.iter().any(|it| numbers_subgroups_in_several_dimensions(module, it)) {
        return Ok(());
    }
    let reason =
        format!("{name} has no number for a subgroup in a workgroup of several dimensions");
    Err(Refusal::new(reason, Span::UNDEFINED)
        .help("give the workgroup one dimension, and work the coordinates out from the invocation's index"))
}
