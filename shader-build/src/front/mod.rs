//! Source text in, a [`Unit`] out. Each language has a folder or a file of its own.

#[cfg(feature = "spirv-in")]
mod compiled;
#[cfg(feature = "spirv-in")]
mod glsl;
#[cfg(feature = "spirv-in")]
mod hlsl;
mod misspelt;
#[cfg(feature = "spirv-in")]
mod preprocess;
#[cfg(feature = "spirv-in")]
mod spirv;
mod wgsl;

use crate::problem::Problem;
use crate::reflect;
use crate::shader::{Language, ShaderFile};
use crate::tools::Tool;
use crate::unit::{Input, Unit};

/// The outside compiler that reads `language`.
pub fn tool(language: Language) -> Option<Tool> {
    match language {
        Language::Glsl => Some(Tool::Glslang),
        Language::Hlsl => Some(Tool::Dxc),
        Language::Wgsl | Language::Spirv => None,
    }
}

/// Whether the file is a shader, and not only something to import. It runs no compiler.
pub fn has_entry_point(language: Language, input: &Input) -> Result<bool, Problem> {
    match language {
        Language::Wgsl => wgsl::has_entry_point(input),
        #[cfg(feature = "spirv-in")]
        Language::Hlsl => hlsl::has_entry_point(input),
        _ => Ok(true),
    }
}

/// Compiles one variant of the shader that `files` make. `input.file` is the first of them.
pub fn compile(
    language: Language,
    files: &[ShaderFile],
    input: &Input,
) -> Result<Unit, Vec<Problem>> {
    let (mut units, mut problems) = (Vec::new(), Vec::new());
    for file in files {
        match compile_file(language, files, &Input { file, ..*input }) {
            Ok(unit) => units.push(unit),
            Err(found) => problems.extend(found),
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    reflect::finish(units, files, input)
}

#[cfg_attr(not(feature = "spirv-in"), expect(unused_variables))]
fn compile_file(
    language: Language,
    files: &[ShaderFile],
    input: &Input,
) -> Result<Unit, Vec<Problem>> {
    match language {
        Language::Wgsl => wgsl::compile(input),
        #[cfg(feature = "spirv-in")]
        Language::Glsl => glsl::compile(input),
        #[cfg(feature = "spirv-in")]
        Language::Hlsl => hlsl::compile(files, input),
        #[cfg(feature = "spirv-in")]
        Language::Spirv => spirv::compile(input),
        #[cfg(not(feature = "spirv-in"))]
        _ => Err(Problem::new("this build of shader-build reads only WGSL")
            .help("turn its cargo feature `spirv-in` on")
            .into()),
    }
}
