//! A [`Unit`] in, one target's artifacts out.

mod constructs;
mod glsl_es;
mod hardware;
mod hlsl;
mod lower;
mod msl;
mod slots;
mod spirv;
mod version;
mod wgsl;

use shader_runtime::Target;

use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::Options;
use crate::model::shader::{Language, Usage};
use crate::tools::{Tool, Tools};
use crate::unit::Unit;

/// All that a back end may read beside the unit. The cache key covers `language`, `options`, the
/// version of [`tool`], and the resources and immediates of `interface` less their places and docs.
pub struct Job<'a> {
    pub language: Language,
    /// The union over the shader's variants, so that all of them get the same slots.
    pub interface: &'a Interface,
    pub options: &'a Options,
    pub tools: &'a Tools,
}

/// One artifact.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Output {
    pub usage: Usage,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// The outside compiler that writing `target` runs.
pub fn tool(target: Target, language: Language) -> Option<Tool> {
    let needs_dxc = target == Target::Dxil || (target, language) == (Target::Hlsl, Language::Hlsl);
    needs_dxc.then_some(Tool::Dxc)
}

pub fn write(target: Target, unit: &Unit, job: &Job) -> Result<Vec<Output>, Problem> {
    let parts = unit.parts.iter().map(Box::as_ref);
    let outputs = match target {
        Target::Spirv => parts.map(|part| spirv::write(part, job)).collect(),
        Target::SpirvWgpu => parts.map(|part| spirv::wgpu::write(unit, part, job)).collect(),
        Target::Msl => parts.map(|part| msl::write(part, job)).collect(),
        Target::GlslEs => glsl_es::write(unit, job),
        Target::Wgsl => parts.map(|part| wgsl::write(unit, part, job)).collect(),
        Target::Hlsl | Target::Dxil => hlsl::write(target, unit, job),
        _ => Err(Problem::new("this release cannot write that target")),
    }?;
    if job.language != Language::Wgsl
        && outputs.iter().any(|it| crate::ir::stand_ins::is_left_in(&it.bytes))
    {
        return Err(Problem::new(
            "a texture sample in this shader cannot be written for this target",
        ));
    }
    hardware::check_hardware(target, unit, job, &outputs)?;
    Ok(outputs)
}
