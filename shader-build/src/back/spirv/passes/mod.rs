//! Every pass of `spirv` and `spirv-wgpu`, in order, each with the cases in which it runs.

mod array_sample_mask;
mod declare_needs;
mod flip_y;
mod order_subgroup_barriers;
mod pass_images_by_pointer;
mod query_size_without_level;
mod renumber_bindings;
mod size_descriptor_arrays;
#[cfg(test)]
mod testing;
mod unlay_workgroup_types;
mod use_buffer_blocks;

use super::case::Case;
use crate::ir::{self, passes as shared};
use crate::spirv::module::{Defect, Edits, Module};

type When = fn(&Case) -> bool;
type Pass = fn(&Module, &mut Edits, &Case) -> Result<(), Defect>;

const ALWAYS: When = |_| true;
const FROM_NAGA: When = |case| case.is_from_naga;
const FOR_WGPU: When = |case| case.is_for_wgpu;

/// Before naga's writer. A module from the source's own compiler skips these.
pub const ON_IR: &[(When, ir::Pass)] = &[
    // The others need the lengths of arrays, and the writer takes no override.
    (ALWAYS, shared::bake_overrides),
    (ALWAYS, shared::fill_samples),
    (ALWAYS, shared::declare_cooperative_types),
    (ALWAYS, shared::copy_pointer_arguments),
    (ALWAYS, shared::widen_half_decomposition),
    (ALWAYS, shared::flatten_tight_uniforms),
    (ALWAYS, shared::demote_discards),
    (FOR_WGPU, shared::flatten_narrow_immediates),
    (|case| case.is_from_wgsl, shared::mask_shifts),
    (|case| case.checks_open_array, shared::clamp_binding_indices),
    // naga writes what no entry point reaches too, so it would ask things of the device, or keep a
    // discard that no pass has looked at. Last, since the passes above leave unused things as well.
    (|case| case.has_more_than_basics, |program| program.prune()),
];

pub const ON_SPIRV: &[(When, Pass)] = &[
    (FROM_NAGA, array_sample_mask::run),
    (FROM_NAGA, query_size_without_level::run),
    (FROM_NAGA, pass_images_by_pointer::run),
    (FROM_NAGA, order_subgroup_barriers::run),
    (FROM_NAGA, unlay_workgroup_types::run),
    // It tells the kinds of buffer by their storage class, which the next pass changes.
    (FROM_NAGA, declare_needs::run),
    (FROM_NAGA, use_buffer_blocks::run),
    // naga's writer flips by itself.
    (|case| case.flipped.is_some() && !case.is_from_naga, flip_y::run),
    // After `declare_needs`, since it takes the capability for such an array away again.
    (FOR_WGPU, size_descriptor_arrays::run),
    (FOR_WGPU, renumber_bindings::run),
];

pub fn run(passes: &[(When, Pass)], mut module: Module, case: &Case) -> Result<Module, Defect> {
    for (_, pass) in passes.iter().filter(|(applies, _)| applies(case)) {
        module.edit(|module, edits| pass(module, edits, case))?;
    }
    Ok(module)
}
