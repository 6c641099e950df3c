//! SPIR-V for Vulkan: the targets `spirv` and, in [`wgpu`], `spirv-wgpu`.
//!
//! A GLSL, HLSL or SPIR-V source already has a module from its own compiler. That one is the
//! artifact, edited only where a setting or wgpu demands it. For WGSL, and where wgpu cannot take
//! the compiler's module, naga writes one from its IR. `passes` lists all that is done before and
//! after naga's writer, for both targets, and each entry says in which cases it runs.
//!
//! An artifact states what it needs of a device. That is read from the finished module: its
//! capabilities, its extensions, and the layout rules that its buffers break.

mod binary;
mod case;
mod finishing;
mod layout_rules;
mod passes;
pub mod wgpu;

use shader_runtime::Stage;

pub use self::binary::place_of_need;
use self::case::Case;
pub use self::finishing::optimizer_goal;
use super::{Job, Output, lower, slots};
use crate::ir::Refusal;
use crate::model::problem::Problem;
use crate::unit::Part;

pub fn write(part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    // Only the last stage before the rasterizer flips, or two flips would cancel.
    let has = |stage: &Stage| job.interface.entry_points.iter().any(|entry| entry.stage == *stage);
    let last = [Stage::Geometry, Stage::TessellationEvaluation].into_iter().find(has);
    let flipped = job.options.flip_y.then(|| last.unwrap_or(Stage::Vertex));
    let case = Case { flipped, ..Case::default() };
    let binary = match part.spirv().transpose()? {
        Some(_)
            if flipped.is_some()
                && part.entry_points().iter().any(|it| it.stage == Stage::Mesh) =>
        {
            let refusal = Refusal::new("`flip-y` cannot flip a mesh shader", naga::Span::UNDEFINED);
            return Err(lower::refuse(part, refusal.help("negate Y in it, or flip the viewport")));
        }
        Some(words) => binary::native(part, words, job, &case)?,
        None => binary::translated(part, job, &case)?,
    };
    binary.finish(slots::declared(job.interface), job)
}
