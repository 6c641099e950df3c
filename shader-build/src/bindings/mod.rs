//! Rust from [`Shader`]s.
//!
//! `plan` decides which types there are, in which module and under which name. `write` turns that
//! into thin code over `shader-runtime`, once for wgpu and once for any other engine.

mod data;
mod ident;
mod plan;
pub(crate) mod reload;
mod text;
mod write;

use crate::model::problem::Problem;
use crate::model::shader::Shader;

pub struct Request<'a> {
    /// Sorted by name.
    pub shaders: &'a [Shader],
    /// Paths of extra derives for structs, such as `serde::Serialize`.
    pub derives: &'a [String],
    /// Rendered errors. Each becomes a `compile_error!`, so that an editor still sees the rest.
    pub errors: &'a [String],
}

/// The files go in `$OUT_DIR/shader-build/`, where artifacts are at their own paths.
#[derive(Default)]
pub struct Generated {
    /// The name and text of each `.rs` file.
    pub files: Vec<(String, String)>,
    /// Each with the index of its shader. What has an error is left out of `files`.
    pub errors: Vec<(usize, Problem)>,
    pub warnings: Vec<(usize, Problem)>,
}

pub fn generate(request: &Request) -> Generated {
    let (plan, mut errors) = plan::Plan::new(request.shaders);
    let files = write::files(&plan, request, &mut errors);
    let warnings = plan.shaders.iter().flat_map(|shader| {
        shader.wgpu.warnings.iter().map(|warning| (shader.index, warning.clone()))
    });
    Generated { files, errors, warnings: warnings.collect() }
}
