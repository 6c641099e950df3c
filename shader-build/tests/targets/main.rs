//! The targets that naga's writers make: SPIR-V, Metal, GLSL ES and WGSL.

mod awkward;
mod builtins;
mod device_needs;
mod gl;
mod metal;
mod options;
mod probes;
mod slots;

use test_kit::{Built, Project, Target, validate};

const TARGETS: [Target; 5] =
    [Target::Spirv, Target::SpirvWgpu, Target::Msl, Target::GlslEs, Target::Wgsl];

/// Builds one file, which makes the shader `a`, for the targets that `settings` names.
fn build(file: &str, source: &str, settings: &str) -> Built {
    Project::new().file(&format!("shaders/{file}"), source).settings(settings).build()
}

/// What the validators say against the artifacts.
fn faults(built: &Built) -> Vec<String> {
    let artifacts = built.all_artifacts();
    let invalid = artifacts.iter().filter_map(|it| Some((it, validate(it).err()?)));
    invalid
        .map(|(it, fault)| format!("{}: {fault}", it.path.file_name().unwrap().display()))
        .collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
