//! A [`Unit`] in, one target's artifacts out.
//!
//! Where a source's own compiler writes the target, as DXC does for HLSL, its output is the artifact.
//! Everything else is translated by one of naga's writers. Those writers have gaps and faults, so
//! each target has a folder whose `passes/mod.rs` lists, in order, all that is done about them:
//!
//! 1. Passes over the IR steer the writer round a fault, or refuse what the target cannot hold.
//!    [`lower`] runs them. A mend belongs here whenever the IR can say it.
//! 2. The target's `mod.rs` chooses a version and the [`slots`] of the resources, and runs the writer.
//! 3. Edits of the writer's text do the rest, with the editor in [`patch`]. SPIR-V has passes over
//!    its instructions instead.
//!
//! Last, [`hardware`] holds what the artifacts need to what the user's hardware has.

mod constructs;
#[cfg(feature = "glsl-out")]
mod glsl_es;
mod hardware;
#[cfg(feature = "hlsl-out")]
mod hlsl;
mod job;
mod lower;
#[cfg(feature = "translation")]
mod marked;
#[cfg(feature = "msl-out")]
mod msl;
#[cfg(feature = "translation")]
mod patch;
#[cfg(feature = "translation")]
mod pattern;
mod slots;
#[cfg(feature = "spirv-out")]
mod spirv;
pub mod stages;
#[cfg(test)]
mod testing;
#[cfg(feature = "translation")]
mod version;
mod wgsl;

use shader_runtime::Target;

pub use self::job::{Job, Output};
pub use self::wgsl::{defers_discards, suit_to_web, uses_subgroups};
use crate::model::problem::Problem;
use crate::model::settings::Options;
use crate::model::shader::Language;
use crate::tools::Tool;
use crate::unit::Unit;

/// The outside compiler that writing `target` runs.
pub fn tool(target: Target, language: Language, options: &Options) -> Option<Tool> {
    match target {
        Target::Dxil => Some(Tool::Dxc),
        #[cfg(feature = "spirv-out")]
        Target::Spirv | Target::SpirvWgpu => {
            spirv::optimizer_goal(language, options).map(|_| Tool::SpirvOpt)
        }
        _ => None,
    }
}

pub fn write(target: Target, unit: &Unit, job: &Job) -> Result<Vec<Output>, Problem> {
    let parts = unit.parts.iter().map(Box::as_ref);
    let outputs: Vec<_> = match target {
        #[cfg(feature = "spirv-out")]
        Target::Spirv => parts.map(|part| spirv::write(part, job)).collect(),
        #[cfg(feature = "spirv-out")]
        Target::SpirvWgpu => parts.map(|part| spirv::wgpu::write(unit, part, job)).collect(),
        #[cfg(feature = "msl-out")]
        Target::Msl => parts.map(|part| msl::write(part, job)).collect(),
        #[cfg(feature = "glsl-out")]
        Target::GlslEs => glsl_es::write(unit, job),
        Target::Wgsl => parts.map(|part| wgsl::write(unit, part, job)).collect(),
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl | Target::Dxil => hlsl::write(target, unit, job),
        _ => Err(Problem::new("this build of shader-build cannot write that target")),
    }?;
    hardware::check_hardware(target, unit, job, &outputs)?;
    Ok(outputs)
}
