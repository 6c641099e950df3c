//! All that is done for Metal, in order.

mod allow_reversed_bounds;
mod avoid_reserved_names;
mod cast_loose_values;
mod check_limits;
pub mod clamp_beside_binding_arrays;
mod count_whole_elements;
mod declare_threadgroup_memory;
mod fence_textures;
mod gather_argument_buffers;
mod name_atomic_coordinates;
mod name_barycentrics;
mod place_buffer_sizes;
mod raise_negative_layers;
mod refuse_overlapping_vectors;
mod remove_empty_inputs;
mod separate_attributes;
mod shift_left_unsigned;
mod signatures;
mod spell_out_level_zero;
mod wrap_products;
mod write_marks;

use super::slots::Plan;
use crate::back::job::Job;
use crate::back::lower::{self, Lowering};
use crate::back::patch;
use crate::ir::edit::when;
use crate::ir::marks::Mark::{Cube, Exchanged, Precise, Returned, Sample, TexelBuffer};
use crate::ir::{Program, Refusal, passes as shared};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::unit::Part;

pub fn lower<'a>(part: &'a dyn Part, job: &Job) -> Result<Program<'a>, Problem> {
    let passes = &[
        // First, so that the others see its constants.
        shared::bake_overrides,
        shared::polyfill_inverse,
        shared::declare_cooperative_types,
        shared::widen_half_decomposition,
        shared::widen_short_conversions,
        shared::copy_pointer_arguments,
        // The copies are stores too.
        shared::store_around_padding,
        shared::refuse_layered_atomics,
        name_atomic_coordinates::run,
        shared::refuse_memory_barriers,
        check_limits::run,
        refuse_overlapping_vectors::run,
        spell_out_level_zero::run,
        raise_negative_layers::run,
        allow_reversed_bounds::run,
        shared::mask_shifts,
        shift_left_unsigned::run,
        wrap_products::run,
        // The passes before it make values that need a cast.
        cast_loose_values::run,
        shared::split_deep_expressions,
        avoid_reserved_names::run,
        // It compares names as they will be written.
        shared::keep_types_visible,
        // Last, so that it sees every index.
        when(job.options.bounds_checks, clamp_beside_binding_arrays::run),
    ];
    let capabilities = naga::back::msl::supported_capabilities();
    let marks = &[Sample, Precise, Cube, TexelBuffer, Returned, Exchanged];
    lower::lower(
        part,
        job,
        &Lowering { name: "Metal", language: "MSL", capabilities, marks, passes },
    )
}

pub fn mend(
    text: String,
    program: &Program,
    plan: &Plan,
    version: Version,
) -> Result<String, Refusal> {
    let edits: patch::Edits = &[
        // While an atomic is still a statement that starts with its texture.
        &fence_textures::run,
        &write_marks::run,
        &count_whole_elements::run,
        &remove_empty_inputs::run,
        &name_barycentrics::run,
        &separate_attributes::run,
        &|it| place_buffer_sizes::run(it, |binding| plan.size_word(binding)),
        &|it| declare_threadgroup_memory::run(it, version),
        // Last, as it copies the types of the parameters.
        &|it| gather_argument_buffers::run(it, &plan.argument_buffers()),
    ];
    patch::run(text, program, edits)
}
