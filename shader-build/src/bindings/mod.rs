//! Rust from [`Shader`]s.

mod data;
mod ident;
pub(crate) mod reload;
mod text;

use std::path::Path;

use crate::problem::Problem;
use crate::shader::Shader;

pub struct Request<'a> {
    /// Sorted by name.
    pub shaders: &'a [Shader],
    /// The package's folder, from which hot reload derives its own.
    pub package_dir: &'a Path,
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

pub fn generate(_request: &Request) -> Generated {
    Generated::default()
}
