//! The real validators. One that is missing fails the test.

use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shader_build::Target;

use crate::ArtifactFile;

/// How many artifacts go to glslang at once. If one is invalid, they all go again, one by one.
const GLSL_BATCH: usize = 16;

/// Runs a program. Gives its standard output, or all that it said if it failed.
#[track_caller]
pub fn run(command: &mut Command) -> Result<String, String> {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => {
            panic!("cannot run {:?}: {error}; `scripts/test` installs it", command.get_program())
        }
    };
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() {
        return Ok(stdout);
    }
    Err(format!("{command:?} failed:\n{stdout}{}", String::from_utf8_lossy(&output.stderr)))
}

/// Judges an artifact by spirv-val, DXC, the validator of DXIL, glslang or naga.
pub fn validate(artifact: &ArtifactFile) -> Result<(), String> {
    let path = &artifact.path;
    match artifact.target {
        Target::Spirv | Target::SpirvWgpu => spirv(artifact),
        Target::Msl => crate::metal::check(path),
        Target::Hlsl => hlsl(artifact),
        Target::Dxil => dxil(artifact),
        Target::GlslEs => run(Command::new("glslang").arg(path)).map(drop),
        Target::Wgsl => wgsl(&artifact.text()),
        other => Err(format!("there is no validator for {other}")),
    }
}

/// As [`validate`] for each. It is quicker for GLSL, where most of glslang's time goes to starting.
pub fn validate_all<'a>(
    artifacts: impl IntoIterator<Item = &'a ArtifactFile>,
) -> Vec<Result<(), String>> {
    let artifacts: Vec<_> = artifacts.into_iter().collect();
    let verdicts = artifacts.chunks(GLSL_BATCH).flat_map(|batch| {
        let glsl: Vec<_> = batch.iter().filter(|it| it.target == Target::GlslEs).collect();
        let is_all_valid = glsl.len() > 1
            && run(Command::new("glslang").args(glsl.iter().map(|it| &it.path))).is_ok();
        batch.iter().map(move |it| match it.target {
            Target::GlslEs if is_all_valid => Ok(()),
            _ => validate(it),
        })
    });
    verdicts.collect()
}

/// It gets the oldest Vulkan that takes its version, and only the layout rules that it lists.
fn spirv(artifact: &ArtifactFile) -> Result<(), String> {
    let environment = match artifact.bytes().get(5) {
        Some(0) => "vulkan1.0",
        Some(1..=3) => "vulkan1.1",
        Some(4 | 5) => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let rules = artifact.usage.features.iter().filter_map(|feature| match feature.as_str() {
        "relaxedBlockLayout" => Some("--relax-block-layout"),
        "uniformBufferStandardLayout" => Some("--uniform-buffer-standard-layout"),
        "scalarBlockLayout" => Some("--scalar-block-layout"),
        _ => None,
    });
    let mut command = Command::new("spirv-val");
    run(command.args(["--target-env", environment]).args(rules).arg(&artifact.path)).map(drop)
}

fn hlsl(artifact: &ArtifactFile) -> Result<(), String> {
    let object = tempfile::NamedTempFile::new().unwrap();
    let has_16_bits = artifact.usage.features.iter().any(|feature| feature == "NativeLowPrecision");
    artifact.usage.entry_points.iter().try_for_each(|entry_point| {
        let profile = entry_point.profile.as_ref().ok_or("an HLSL entry point has no profile")?;
        let mut command = Command::new("dxc");
        let select = if profile.starts_with("lib") { "-exports" } else { "-E" };
        command
            .args(["-T", profile, select, &entry_point.name, "-Fo"])
            .args([object.path(), &artifact.path]);
        run(command.args(has_16_bits.then_some("-enable-16bit-types"))).map(drop)
    })
}

/// The validator signs what it accepts, so a copy that differs had the wrong digest.
fn dxil(artifact: &ArtifactFile) -> Result<(), String> {
    let signed = tempfile::NamedTempFile::new().unwrap();
    run(Command::new("dxv").arg(&artifact.path).arg("-o").arg(signed.path()))?;
    let is_signed = std::fs::read(signed.path()).unwrap() == artifact.bytes();
    is_signed.then_some(()).ok_or_else(|| "its digest is not that of its contents".into())
}

fn wgsl(text: &str) -> Result<(), String> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&module).map(drop).map_err(|error| error.emit_to_string(text))
}
