//! All that is done for HLSL that naga writes, in order.

mod buffer_arrays;
mod check_limits;
mod declarations;
mod endless_loops;
mod exact_results;
mod flatten_inputs;
mod float_suffixes;
mod layered_textures;
mod link_varyings;
mod lone_elements;
mod mend_helpers;
mod one_orientation;
mod pad_payloads;
mod plain_samplers;
mod raw_uniforms;
mod reserved_names;
mod select_calls;
mod short_types;
mod signed_formats;
mod trunc_by_sign;
mod unsigned_wave_bits;
mod unsized_spaces;
mod unwrap_conversions;
mod whole_matrices;
mod wide_atomics;
mod write_marks;

use naga::back::hlsl::{BindingMap, supported_capabilities};
use naga::valid::Capabilities;

pub use self::endless_loops::may_loop_for_ever;
pub use self::unsized_spaces::unsized_space;
use crate::back::job::Job;
use crate::back::lower::{self, Lowering};
use crate::back::patch;
use crate::ir::Ir;
use crate::ir::edit::when;
use crate::ir::edit::workgroups::refuse_subgroup_numbers;
use crate::ir::marks::Mark;
use crate::ir::{Program, Refusal, passes as shared};
use crate::model::problem::Problem;
use crate::unit::Part;

/// What the passes add to the abilities of naga's writer.
const ADDED: Capabilities = Capabilities::CLIP_DISTANCES
    .union(Capabilities::CULL_DISTANCE)
    .union(Capabilities::STORAGE_BUFFER_BINDING_ARRAY)
    .union(Capabilities::SUBGROUP_VERTEX_STAGE)
    .union(Capabilities::SUBGROUP_BARRIER);

const NARROW: Capabilities = Capabilities::SHADER_FLOAT16.union(Capabilities::SHADER_INT16);

pub fn lower<'a>(part: &'a dyn Part, job: &Job) -> Result<Program<'a>, Problem> {
    let has_short_types = part.ir(job.interface)?.capabilities.intersects(NARROW);
    let is_from_zero = part.counts_only_from_zero();
    let passes = &[
        // First, so that the others see its constants.
        shared::bake_overrides,
        // With no special constants, the writer's indices count from zero too.
        when(is_from_zero, |it| shared::zero_input(it, naga::BuiltIn::BaseVertex)),
        when(is_from_zero, |it| shared::zero_input(it, naga::BuiltIn::BaseInstance)),
        shared::polyfill_inverse,
        shared::drop_unit_point_size,
        // Before any pass replaces the operation that the user wrote.
        check_limits::run,
        |it: &mut Program| refuse_subgroup_numbers(it.module(), "Direct3D"),
        shared::spill_into_continuing,
        shared::widen_half_decomposition,
        trunc_by_sign::run,
        shared::repack_bitcasts,
        // Repacking adds shifts.
        exact_results::run,
        shared::widen_short_conversions,
        wide_atomics::run,
        unsigned_wave_bits::run,
        signed_formats::run,
        raw_uniforms::load,
        // That sees which uniforms are copied whole.
        lone_elements::rebuild,
        flatten_inputs::run,
        shared::split_deep_expressions,
        // Flattening turns members into arguments, whose names can clash.
        reserved_names::run,
        // It compares names as they will be written.
        shared::keep_types_visible,
        when(job.options.bounds_checks, shared::clamp_binding_indices),
        // A function that nothing calls could not be compiled without the option for 16-bit types.
        when(has_short_types, |it| it.prune()),
    ];
    let (name, capabilities) = ("HLSL", supported_capabilities() | ADDED);
    let program = lower::lower(
        part,
        job,
        &Lowering { name, language: name, capabilities, marks: Mark::ALL, passes },
    )?;
    check_limits::entry_points(part, &program).map(|()| program)
}

/// What this leaves is no valid module, so only the writer may see it.
pub const FOR_THE_WRITER: &[crate::ir::Pass] = &[buffer_arrays::disguise];

/// `source` is the IR before any pass. `uses_short_values` says whether a value has 16 bits.
pub fn mend(
    text: String,
    program: &Program,
    source: &Ir,
    registers: &BindingMap,
    uses_short_values: bool,
) -> Result<String, Refusal> {
    let has_short_types = source.capabilities.intersects(NARROW);
    let edits: patch::Edits = &[
        &buffer_arrays::index,
        &|it| raw_uniforms::declare(it, &source.module, registers),
        &|it| plain_samplers::declare(it, registers),
        // Only the uses of arrays still name the heaps.
        &plain_samplers::index,
        // Arrays of buffers and of samplers have their brackets by now.
        &|it| unsized_spaces::run(it, registers),
        &whole_matrices::define_accessors,
        // The accessors that named the columns are gone.
        &whole_matrices::join_columns,
        &layered_textures::run,
        &mend_helpers::run,
        &lone_elements::cast_in_stores,
        &pad_payloads::run,
        &link_varyings::run,
        &select_calls::run,
        &one_orientation::run,
        // The others know only the statements and the types that naga writes.
        &write_marks::run,
        // These see all that the others have added.
        &float_suffixes::run,
        &unwrap_conversions::run,
        &|it| if uses_short_values { short_types::require(it) } else { Ok(()) },
        &|it| if has_short_types && !uses_short_values { short_types::widen(it) } else { Ok(()) },
    ];
    patch::run(text, program, edits)
}
