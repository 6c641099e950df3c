//! The right answer, from programs that share no code with us.

use std::fs;
use std::process::Command;
use std::sync::Mutex;

use super::dispatch::{Dispatch, Kind};
use super::worker::Worker;
use super::{Case, Outcome, build};

pub fn run(case: &Case, dawn: &Mutex<Worker>, vulkan: &Mutex<Worker>) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let (source, spirv) = (folder.path().join(&case.name), folder.path().join("reference.spv"));
    build::files(case).for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let kinds = [Kind::Storage, Kind::ReadOnlyStorage, Kind::Uniform];
    let dispatch = Dispatch {
        path: spirv.clone(),
        entry: "main".into(),
        // Only wgpu's passthrough asks for it.
        workgroup_size: [0; 3],
        workgroups: case.workgroups,
        features: Vec::new(),
        buffers: (0..).zip(kinds).map(|(binding, kind)| case.buffer(binding, kind)).collect(),
    };
    let compiled = match case.name.rsplit('.').next() {
        Some("wgsl") => return Dispatch { path: source, ..dispatch }.send(dawn),
        Some("spvasm") => fs::write(&spirv, build::assemble(case)).map_err(|it| it.to_string()),
        Some("hlsl") => test_kit::run(dxc(case).arg("-Fo").args([&spirv, &source])).map(drop),
        Some("slang") => test_kit::run(slangc().arg("-o").args([&spirv, &source])).map(drop),
        _ => test_kit::run(glslang().arg("-o").args([&spirv, &source])).map(drop),
    };
    compiled.map_or_else(Outcome::Refused, |()| dispatch.send(vulkan))
}

fn glslang() -> Command {
    let mut command = Command::new("glslang");
    command.args(["-V", "--target-env", "vulkan1.2"]);
    command
}

fn slangc() -> Command {
    let mut command = Command::new("slangc");
    command.args(["-target", "spirv", "-O0"]);
    command
}

fn dxc(case: &Case) -> Command {
    let mut command = Command::new("dxc");
    command.args(["-spirv", "-fspv-target-env=vulkan1.2", "-fvk-use-dx-layout"]);
    // DXC's check of its SPIR-V refuses some of Direct3D's layouts.
    command.args(["-Vd", "-T", "cs_6_6", "-E", "main"]);
    if ["float16_t", "int16_t"].iter().any(|name| case.source.contains(name)) {
        command.arg("-enable-16bit-types");
    }
    command
}
