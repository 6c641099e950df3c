//! Source text in, a [`Unit`] out.
//!
//! A front end compiles one file with one set of defines. It reads only through a `Reader`, which
//! records each path that it finds or misses, so the cache key covers all that the result depends on.
//! It gives what the file declares, and the code in each form that it has: see [`crate::unit`].
//! `reflect::finish` then joins the files of a shader and adds what is alike in every language.
//!
//! WGSL is parsed here, by naga. GLSL, HLSL and Slang have a *reference compiler*, glslang, DXC or
//! slangc, which has the last word on what they mean: `preprocess` gathers the text for it, and
//! `compiled` takes over what it wrote. A `.spv` file is such an output already. Nothing here writes
//! a target.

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
mod slang;
#[cfg(feature = "spirv-in")]
mod spirv;
mod wgsl;

use std::ops::Range;

use shader_cache::Hasher;
use shader_runtime::Target;

#[cfg(feature = "spirv-in")]
pub use self::wgsl::judge_translation;
pub use self::wgsl::{
    Depth, declarations as wgsl_declarations, minify, needs_subgroups, stretches,
};
use crate::model::problem::Problem;
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::Place;
use crate::reflect;
use crate::tools::Tool;
use crate::unit::{Input, Unit};

/// The outside compiler that reads `language`.
pub fn tool(language: Language) -> Option<Tool> {
    match language {
        Language::Glsl => Some(Tool::Glslang),
        Language::Hlsl => Some(Tool::Dxc),
        Language::Slang => Some(Tool::Slangc),
        Language::Wgsl | Language::Spirv => None,
    }
}

/// Whether `target` needs a reading of the source that is apart from the other targets'. Its groups
/// and bindings are then only nominal, and are matched to theirs by name.
pub fn reads_apart(language: Language, target: Target) -> bool {
    language == Language::Hlsl && matches!(target, Target::Hlsl | Target::Dxil)
}

/// Whether the artifact of `target` is the reference compiler's, and no translation.
fn compiler_writes(language: Language, target: Target) -> bool {
    (language != Language::Wgsl && target == Target::Spirv) || reads_apart(language, target)
}

/// Whether the file is a shader, and not only something to import. It runs no compiler.
pub fn has_entry_point(language: Language, input: &Input) -> Result<bool, Problem> {
    match language {
        Language::Wgsl => wgsl::has_entry_point(input),
        #[cfg(feature = "spirv-in")]
        Language::Hlsl => hlsl::has_entry_point(input),
        #[cfg(feature = "spirv-in")]
        Language::Slang => slang::has_entry_point(input),
        Language::Glsl => Ok(input.file.stage.is_some()),
        _ => Ok(true),
    }
}

/// The bytes of something in `text` that a shader has and a file to import has not.
pub fn sign_of_a_shader(language: Language, text: &str) -> Option<Range<usize>> {
    match language {
        Language::Wgsl => wgsl::resemblance::find(text).map(|(_, span)| span),
        #[cfg(feature = "spirv-in")]
        Language::Glsl | Language::Hlsl | Language::Slang => preprocess::sign_of_a_shader(text),
        _ => None,
    }
}

/// Whether `text` was meant to have an entry point, even if a shader imports it.
pub fn has_misspelt_stage(language: Language, text: &str) -> bool {
    language == Language::Wgsl && wgsl::resemblance::has_misspelt_stage(text)
}

/// For a file with no entry point: what went wrong, if it seems meant to have one.
pub fn lost_entry_point(language: Language, input: &Input) -> Option<Problem> {
    let (path, source) = (&input.file.path, input.reader.bytes(&input.file.path).ok()??);
    match language {
        Language::Wgsl => wgsl::resemblance::find(source.text())
            .map(|(problem, span)| problem.at(path.at(span)))
            .or_else(|| {
                let problem = Problem::new("its name has a stage, and no function has one");
                input.file.stage.map(|_| problem.at(path.at(0..0)))
            }),
        // The entry point may be in a file that it fails to include.
        #[cfg(feature = "spirv-in")]
        Language::Hlsl => hlsl::read(input).err().or_else(|| {
            let span = preprocess::sign_of_a_shader(source.text())?;
            Some(Problem::new("nothing gives the stage of its entry point").at(path.at(span)).help(
                "name the file as `x.frag.hlsl`, mark the function with `[shader(\"pixel\")]`, or list it under `entry-points`",
            ))
        }),
        #[cfg(feature = "spirv-in")]
        Language::Slang => slang::lost_entry_point(input, source.text()),
        _ => None,
    }
}

/// Only takes the files that it includes through its reader. It runs no compiler.
pub fn read_includes(language: Language, input: &Input) {
    match language {
        Language::Wgsl => wgsl::read_imports(input),
        #[cfg(feature = "spirv-in")]
        Language::Glsl => _ = glsl::read(input),
        #[cfg(feature = "spirv-in")]
        Language::Hlsl => _ = hlsl::read(input),
        #[cfg(feature = "spirv-in")]
        Language::Slang => _ = slang::read(input),
        _ => {}
    }
}

/// The branches of `#if` that this variant does not take.
#[cfg_attr(not(feature = "spirv-in"), expect(unused_variables))]
fn ruled_out(language: Language, input: &Input) -> Vec<Place> {
    match language {
        #[cfg(feature = "spirv-in")]
        Language::Glsl => glsl::read(input).iter().flat_map(|it| it.0.ruled_out()).collect(),
        #[cfg(feature = "spirv-in")]
        Language::Hlsl => hlsl::read(input).iter().flat_map(|it| it.ruled_out()).collect(),
        #[cfg(feature = "spirv-in")]
        Language::Slang => {
            let files = slang::read(input).into_iter().flat_map(|it| it.list);
            files.flat_map(|it| it.flat.ruled_out()).collect()
        }
        _ => Vec::new(),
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
    #[cfg(feature = "spirv-in")]
    if let (Language::Glsl | Language::Hlsl, [first, ..]) = (language, &mut problems[..]) {
        // A line that is left out by mistake may well be the cause.
        for warning in preprocess::warnings(input) {
            let place = warning.labels.into_iter().next().map(|(place, _)| place);
            first.labels.extend(place.map(|place| (place, warning.message)));
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    #[cfg(feature = "spirv-in")]
    if let (Language::Glsl | Language::Hlsl, [first, ..]) = (language, &mut units[..]) {
        first.warnings.extend(preprocess::warnings(input));
    }
    let is_translated = input.targets.iter().any(|target| !compiler_writes(language, *target));
    let ruled_out = |file: &ShaderFile| ruled_out(language, &Input { file, ..*input });
    let mut unit = reflect::finish(units, files, input, is_translated, &ruled_out)?;
    if input.settings.options.debug_info {
        // The artifacts then hold the comments and the lines too.
        let mut hasher = Hasher::new("with its source");
        hasher.field(unit.fingerprint);
        for (path, source) in input.reader.probes() {
            source.inspect(|source| _ = hasher.field(path.portable_name()).field(source.hash));
        }
        unit.fingerprint = hasher.finish();
    }
    Ok(unit)
}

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
        Language::Slang => slang::compile(input),
        #[cfg(feature = "spirv-in")]
        Language::Spirv => spirv::compile(input),
        #[cfg(not(feature = "spirv-in"))]
        _ => Err(Problem::new("this build of shader-build reads only WGSL")
            .help("turn its cargo feature `spirv-in` on")
            .into()),
    }
}
