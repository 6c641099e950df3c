//! GLSL for Vulkan, by glslang.

mod dropped_bias;
mod messages;

use std::sync::Arc;

use shader_runtime::Stage;

use super::compiled::{self, Aliases, Code, CompiledPart, Declarations, unusable};
use super::preprocess::{Dialect, Snapshot, flatten};
use crate::model::problem::Problem;
use crate::spirv::check::is_whole;
use crate::spirv::reflect::Reflection;
use crate::tools::Tool;
use crate::unit::{Input, Unit};

pub const DIALECT: Dialect =
    Dialect { predefined: &[("VULKAN", "100")], builtins: &["GL_", "__VERSION__", "__FILE__"] };

/// The versions of Vulkan and SPIR-V to try, lowest first.
const ENVIRONMENTS: &[[&str; 2]] = &[
    ["vulkan1.0", "spirv1.0"],
    ["vulkan1.1", "spirv1.3"],
    ["vulkan1.1", "spirv1.4"],
    ["vulkan1.2", "spirv1.5"],
    ["vulkan1.3", "spirv1.6"],
];

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let no_stage =
        || Problem::new("the name of a GLSL file must give its stage, as `lit.frag` does");
    let stage = input.file.stage.ok_or_else(no_stage)?;
    let flat = flatten(input, &DIALECT)?;
    if flat.tokens.is_empty() {
        return Err(Problem::new("the shader is empty: it needs a `#version` and a `main`")
            .at(input.file.path.at(0..0))
            .into());
    }
    let declarations = Declarations::parse(&flat)?;
    let source = Arc::new(flat.snapshot(Vec::new()));
    let (bytes, warnings) = run(input, stage, &source)?;

    let module = compiled::load(&bytes, input.defines, unusable)?;
    dropped_bias::check(&declarations, &module)?;
    let mut reflection = Reflection::new(&input.file.path);
    reflection.add(&module).map_err(unusable)?;
    let mut interface = reflection.finish();
    compiled::name_declarations(&mut interface, &declarations, &Aliases::new());
    let part =
        CompiledPart::new(&interface.entry_points, Ok(Code::compiled(module, source, &flat)), None);
    Ok(compiled::unit(interface, vec![part], warnings))
}

/// The module for the lowest environment that holds it, and the warnings.
fn run(
    input: &Input,
    stage: Stage,
    source: &Snapshot,
) -> Result<(Vec<u8>, Vec<Problem>), Vec<Problem>> {
    let (extension, lowest) = describe(stage);
    let name = format!("shader.{extension}");
    let mut common = vec!["-V", "-g", "--spirv-val"];
    common.extend(has_columns(&input.tools.version(Tool::Glslang)?).then_some("--error-column"));
    let mut errors = Vec::new();
    for [vulkan, spirv] in &ENVIRONMENTS[lowest..] {
        let options = [&common[..], &["--target-env", vulkan, "--target-env", spirv]].concat();
        let compiled =
            input.tools.compile(Tool::Glslang, &name, &source.text, &options, is_whole)?;
        let messages = messages::parse(&compiled.log, &name, source);
        match compiled.bytes {
            Some(bytes) if messages.errors.is_empty() => return Ok((bytes, messages.warnings)),
            _ => errors = messages.into_failure(Tool::Glslang, &compiled.log),
        }
        if !errors.iter().any(|error| error.message.contains("SPIR-V")) {
            break;
        }
    }
    Err(errors)
}

/// glslang's extension for a stage, and the first of the [`ENVIRONMENTS`] that has it.
fn describe(stage: Stage) -> (&'static str, usize) {
    match stage {
        Stage::Vertex => ("vert", 0),
        Stage::Fragment => ("frag", 0),
        Stage::Geometry => ("geom", 0),
        Stage::TessellationControl => ("tesc", 0),
        Stage::TessellationEvaluation => ("tese", 0),
        Stage::Task => ("task", 2),
        Stage::Mesh => ("mesh", 2),
        Stage::RayGeneration => ("rgen", 2),
        Stage::Intersection => ("rint", 2),
        Stage::AnyHit => ("rahit", 2),
        Stage::ClosestHit => ("rchit", 2),
        Stage::Miss => ("rmiss", 2),
        Stage::Callable => ("rcall", 2),
        _ => ("comp", 0),
    }
}

/// Older releases refuse `--error-column`. The version starts `Glslang Version: 11:15.1.0`.
fn has_columns(version: &str) -> bool {
    let major = || {
        version.lines().next()?.rsplit(':').next()?.split('.').next()?.trim().parse::<u32>().ok()
    };
    major().is_some_and(|major| major >= 15)
}
