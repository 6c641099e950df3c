//! The right answer, from programs that share no code with us.

use std::fs;
use std::process::Command;
use std::sync::Mutex;

use super::dispatch::{Dispatch, Kind};
use super::worker::Worker;
use super::{Case, Outcome, build, hlsl};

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
        Some("wgsl") => {
            fs::write(&source, with_explicit_zeros(&fs::read_to_string(&source).unwrap())).unwrap();
            return Dispatch { path: source, ..dispatch }.send(dawn);
        }
        Some("spvasm") => fs::write(&spirv, build::assemble(case)).map_err(|it| it.to_string()),
        Some("hlsl") => test_kit::run(dxc(case).arg("-Fo").args([&spirv, &source])).map(drop),
        Some("slang") => test_kit::run(slangc().arg("-o").args([&spirv, &source])).map(drop),
        _ => test_kit::run(glslang().arg("-o").args([&spirv, &source])).map(drop),
    };
    compiled.map_or_else(Outcome::Refused, |()| dispatch.send(vulkan))
}

/// Whether `said`, our refusal of an HLSL source, is a fault that DXC also has without us.
pub fn is_fault_of_dxc(case: &Case, said: &str) -> bool {
    const BAD_LITERAL: &str = "generated SPIR-V is invalid: The high-order bits of a literal";
    let alone = |options: &[&str]| {
        let project = test_kit::Project::new().file(&case.name, &case.source);
        let mut command = plain_dxc(case);
        command.args(options).args([&case.name, "-Fo", "out"]).current_dir(project.path(""));
        test_kit::run(&mut command).err().unwrap_or_default()
    };
    case.name.ends_with(".hlsl")
        && (said.contains("DXC crashed") && hlsl::is_crash(&alone(&[]))
            || said.contains(BAD_LITERAL) && alone(&["-spirv"]).contains(BAD_LITERAL))
}

/// Writes each line `var v: T;` of a function as `var v: T = T();`, which means the same. In a
/// loop, Dawn otherwise keeps the value from the turn before.
fn with_explicit_zeros(source: &str) -> String {
    let line = |line: &str| {
        let rest = line.trim_start().strip_prefix("var ").filter(|_| line.starts_with(' '));
        let ty = rest.and_then(|it| it.strip_suffix(';')?.split_once(": ")).map(|(_, ty)| ty);
        match ty.filter(|it| !it.contains(['=', ';'])) {
            Some(ty) => format!("{} = {ty}();\n", line.trim_end_matches(';')),
            None => format!("{line}\n"),
        }
    };
    source.lines().map(line).collect()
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
    let mut command = plain_dxc(case);
    command.args(["-spirv", "-fspv-target-env=vulkan1.2", "-fvk-use-dx-layout"]);
    // DXC's check of its SPIR-V refuses some of Direct3D's layouts.
    command.arg("-Vd");
    command
}

fn plain_dxc(case: &Case) -> Command {
    let mut command = Command::new("dxc");
    command.args(["-T", "cs_6_6", "-E", "main"]);
    if ["float16_t", "int16_t"].iter().any(|name| case.source.contains(name)) {
        command.arg("-enable-16bit-types");
    }
    command
}
