//! The errors that only the bindings for an older wgpu have.
//!
//! A build script cannot see which wgpu the game has. So the build goes on, and the file of each
//! version that cannot run a shader says so when rustc reads it.

use shader_runtime::Target;

use crate::bindings::plan::{Plan, ShaderPlan};
use crate::model::needs::LaterWgpu;

/// The versions of wgpu that `shader-runtime` has a module for.
pub const WGPU_VERSIONS: [u32; 3] = [29, 30, 31];

/// One for each shader that needs a later wgpu than `version`.
pub fn errors(plan: &Plan, version: u32) -> Vec<String> {
    let shaders = plan.shaders.iter().filter(|it| it.is_whole() && it.wgpu.is_built);
    let errors = shaders.filter_map(|shader| {
        let LaterWgpu { version: needed, reason } = later_wgpu(shader).filter(|it| it.version > version)?;
        let (name, file) = (&shader.whole.name, &shader.whole.files.first()?.path.relative);
        Some(format!(
            "the shader `{name}` needs wgpu {needed} for {reason}, and these bindings are for wgpu {version}\n  \
             = help: change {file}, or move to wgpu {needed}, or leave `{}` and `{}` out of that shader's `targets`",
            Target::Wgsl,
            Target::SpirvWgpu,
        ))
    });
    errors.collect()
}

fn later_wgpu(shader: &ShaderPlan) -> Option<LaterWgpu> {
    let of_text = shader.whole.artifacts.iter().filter_map(|it| it.usage.later_wgpu.clone());
    let of_features = shader.wgpu.requirements.features.iter().filter_map(|it| it.later_wgpu());
    of_text.chain(of_features).max()
}
