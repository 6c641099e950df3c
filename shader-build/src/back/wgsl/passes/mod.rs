//! All that is done for WGSL that naga writes, in order.

mod allow_derivatives;
mod check_limits;
mod count_vertices_from_zero;
pub mod localize_privates;
mod spell_largest_float;

use naga::back::wgsl::{WriterFlags, write_string};

use crate::back::job::Job;
use crate::back::lower::{self, Lowering};
use crate::back::patch;
use crate::ir::edit::when;
use crate::ir::edit::workgroups::refuse_subgroup_numbers;
use crate::ir::{Program, passes as shared};
use crate::model::problem::Problem;
use crate::unit::Part;

pub fn lower<'a>(part: &'a dyn Part, job: &Job) -> Result<Program<'a>, Problem> {
    let passes = &[
        shared::polyfill_inverse,
        shared::drop_unit_point_size,
        shared::repack_bitcasts,
        shared::refuse_memory_barriers,
        // wgpu ends a discarded invocation on Vulkan.
        shared::demote_discards,
        when(part.counts_from_zero(), count_vertices_from_zero::run),
        |it: &mut Program| refuse_subgroup_numbers(it.module(), "wgpu"),
        shared::split_deep_expressions,
        // Last, as the others remove some of what it refuses.
        check_limits::run,
    ];
    let capabilities = naga::back::wgsl::supported_capabilities();
    let target = Lowering { name: "WGSL", language: "WGSL", capabilities, marks: &[], passes };
    let program = lower::lower(part, job, &target)?;
    lower::require_formats(&program, job, target.name).map(|()| program)
}

pub fn write(part: &dyn Part, program: &Program) -> Result<String, Problem> {
    let text = write_string(program.module(), program.info(), WriterFlags::empty())
        .map_err(|error| lower::writer_error(part, error))?;
    patch::run(text, program, &[&spell_largest_float::run, &allow_derivatives::run])
        .map_err(|refusal| lower::refuse(part, refusal))
}
