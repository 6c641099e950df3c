//! All that is done for GLSL ES, in order.

mod avoid_reserved_names;
mod continue_after_switches;
pub mod declare_draw_parameters;
mod guard_division;
mod index_before_swizzles;
mod keep_full_precision;
mod mend_gathers;
mod mend_layer_queries;
mod mend_sample_variables;
mod mend_subgroups;
mod name_repeated_operands;
mod narrow_image_access;
mod pad_structs;
pub mod pair_textures;
mod rephrase_builtins;
mod saturate_conversions;
mod specialize_handle_arguments;
pub mod trim_extensions;
mod unshare_varyings;
mod write_marks;

use naga::{Function, GlobalVariable, Handle};

use super::limits;
use crate::back::job::Job;
use crate::back::lower::{self, Lowering};
use crate::back::patch;
use crate::ir::Pass;
use crate::ir::edit::when;
use crate::ir::marks::Mark::{Coherent, Compared, Cube, Exchanged, Precise, Returned, Sample};
use crate::ir::{Program, Refusal, passes as shared};
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::unit::Part;

/// What all the entry points of a part share.
pub fn lower<'a>(part: &'a dyn Part, job: &Job) -> Result<Program<'a>, Problem> {
    let is_wgsl = job.language == Language::Wgsl;
    let passes = &[
        // First, so that the others see its constants.
        shared::bake_overrides,
        shared::fill_samples,
        // From here on, every operation on a texture names its global.
        specialize_handle_arguments::run,
        rephrase_builtins::run,
        keep_full_precision::run,
        shared::demote_discards,
        continue_after_switches::run,
        avoid_reserved_names::run,
        // The writer's own checks need functions that GLSL ES lacks.
        when(job.options.bounds_checks, shared::clamp_indices),
        // The index is within the swizzle by now.
        index_before_swizzles::run,
        // WGSL defines these results, and the other languages leave them open as GLSL ES does.
        when(is_wgsl, guard_division::run),
        when(is_wgsl, shared::mask_shifts),
        when(is_wgsl, saturate_conversions::run),
    ];
    let marks = &[Sample, Precise, Coherent, Cube, Returned, Exchanged, Compared];
    let (name, capabilities) = ("GLSL ES", limits::CAPABILITIES);
    let program =
        lower::lower(part, job, &Lowering { name, language: name, capabilities, marks, passes })?;
    lower::require_formats(&program, job, name).map(|()| program)
}

/// These depend on what one entry point uses.
pub const FOR_AN_ENTRY_POINT: &[Pass] = &[
    shared::refuse_layered_atomics,
    narrow_image_access::run,
    // A uniform buffer cannot hold a padded struct, so it stops using such types first.
    shared::flatten_uniforms,
    // Padding is about to become members, which a store of the whole would write.
    shared::store_around_gaps,
    unshare_varyings::run,
    pad_structs::run,
    name_repeated_operands::run,
    shared::split_deep_expressions,
    // It must see every value that the others add.
    shared::spill_into_continuing,
    limits::check,
];

/// Once the pairs of all the stages are known.
pub fn for_a_stage(program: &mut Program, pairs: &pair_textures::Pairs) -> Result<(), Refusal> {
    pair_textures::run(program, pairs)
}

/// `symbols` are the names that the writer gave to resources.
pub fn mend(
    text: String,
    program: &Program,
    entry: &Function,
    symbols: &[(Handle<GlobalVariable>, String)],
) -> Result<String, Refusal> {
    let edits: patch::Edits = &[
        &|it| write_marks::run(it, symbols),
        &mend_layer_queries::run,
        &|it| declare_draw_parameters::run(it, entry),
        &mend_gathers::run,
        &|it| mend_sample_variables::run(it, entry),
        &|it| mend_subgroups::run(it, entry),
        // Last, when every extension is there.
        &trim_extensions::run,
    ];
    patch::run(text, program, edits)
}
