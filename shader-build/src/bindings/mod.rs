//! Rust from [`Shader`]s: the code that `include_shaders!` brings into a game.
//!
//! The generated code is thin. It states facts as types and constants (this struct has this layout,
//! this entry point takes these groups), and the logic that acts on them is in `shader-runtime`.
//! That is what turns a wrong buffer or a missing group into an error from rustc.
//!
//! All of a package's shaders are generated together, because a type belongs to the file that
//! declares it: two shaders that import one `Camera` get one Rust `Camera`. So `plan` first decides
//! which types there are, in which module and under which name. `write` then turns the plan into
//! text, once for wgpu and once for any other engine. `data` finds the Rust type that lies in
//! memory as a shader's type does, and `reload` lists what the generated code assumes, so that hot
//! reload can tell whether an edited shader still fits it.

mod data;
mod ident;
mod plan;
pub(crate) mod reload;
mod text;
mod write;

use std::sync::Arc;

pub(crate) use self::data::signature;
pub use self::plan::{Dependency, Exports, FileDeclarations};
use crate::model::problem::Problem;
use crate::model::shader::Shader;

pub struct Request<'a> {
    /// Sorted by name.
    pub shaders: &'a [Shader],
    /// What files declare by themselves, whether or not a shader imports it.
    pub files: &'a [FileDeclarations],
    pub libraries: &'a [Dependency],
    /// Whether other crates' bindings will refer to these.
    pub is_library: bool,
    /// Paths of extra derives for structs, such as `serde::Serialize`.
    pub derives: &'a [String],
    /// Rendered errors. Each becomes a `compile_error!`, so that an editor still sees the rest.
    pub errors: &'a [String],
    /// False if only the errors and warnings are wanted.
    pub wants_files: bool,
}

/// The name of a `.rs` file, and its text in pieces, most of which the other files have too.
type File = (String, Vec<Arc<[u8]>>);

/// The files go in `$OUT_DIR/shader-build/`, where artifacts are at their own paths.
#[derive(Default)]
pub struct Generated {
    pub files: Vec<File>,
    /// Each with the index of its shader, where the request's files follow its shaders.
    pub errors: Vec<(usize, Problem)>,
    pub warnings: Vec<(usize, Problem)>,
    /// Of a library.
    pub exports: Exports,
}

/// The path of a library's bindings: `module` of the crate `name`, which this crate depends on
/// itself or else through the library whose bindings are at `through`.
pub fn library_path(through: Option<&str>, name: &str, module: &str) -> String {
    match through {
        Some(path) => format!("{path}::{}::{}", plan::GENERATED, write::forwarded_name(name)),
        None => module.split("::").fold(format!("::{}", ident::ident(name)), |path, step| {
            format!("{path}::{}", ident::ident(step))
        }),
    }
}

pub fn generate(request: &Request) -> Generated {
    let (mut subjects, mut warnings) = (plan::subjects(request.shaders, request.files), Vec::new());
    for subject in &mut subjects {
        if let Some((interface, found)) =
            data::without_unwritable_structs(&subject.shader.interface)
        {
            subject.shader.to_mut().interface = interface;
            warnings.extend(found.into_iter().map(|warning| (subject.index, warning)));
        }
    }
    let (plan, errors) = plan::Plan::new(&subjects, request.files, request.libraries);
    warnings.extend(plan.shaders.iter().flat_map(|shader| {
        let sizes = shader.entries.iter().flat_map(|entry| &entry.size_warning);
        shader.wgpu.warnings.iter().chain(sizes).map(|warning| (shader.index, warning.clone()))
    }));
    // The shapes of a shader repeat each other's warnings.
    let mut said = std::collections::HashSet::new();
    warnings.retain(|(index, warning)| said.insert((*index, warning.message.clone())));
    let exports = if request.is_library { plan::exports(&plan) } else { Exports::default() };
    let files = if request.wants_files { write::files(&plan, request) } else { Vec::new() };
    Generated { files, errors, warnings, exports }
}
