//! Runs `hlsl` on Vulkan, by way of `dxc -spirv`.

use std::process::Command;
use std::sync::Mutex;

use super::dispatch::{Buffer, Kind};
use super::worker::Worker;
use super::{Artifact, DRIVER_LACKS, Outcome};

/// The least that makes DXC's raw SPIR-V legal, in which a buffer may be a function's argument.
const LEGALIZING: [&str; 10] = [
    "--skip-validation",
    "--eliminate-dead-branches",
    "--merge-return",
    "--inline-entry-points-exhaustive",
    "--eliminate-dead-functions",
    "--eliminate-local-single-block",
    "--eliminate-local-single-store",
    "--fix-storage-class",
    "--eliminate-dead-code-aggressive",
    "--trim-capabilities",
];

/// What DXC says of a malformed constant from its optimizer of SPIR-V, and what lavapipe says of a
/// module that it cannot read. The text must then run with nothing folded.
const OPTIMIZED_BADLY: [&str; 2] = [
    "failed to trim capabilities: Invalid instruction OpConstant",
    "Vulkan: An unknown error has occurred",
];

pub fn run(artifact: &Artifact, vulkan: &Mutex<Worker>) -> Outcome {
    match run_with(true, artifact, vulkan) {
        Outcome::Failed(said) if OPTIMIZED_BADLY.iter().any(|it| said.contains(it)) => {
            second_look(artifact, vulkan)
        }
        outcome => outcome,
    }
}

/// Whether DXC says that it crashed. Wine has two ways to put it.
pub fn is_crash(said: &str) -> bool {
    said.contains("Unhandled exception") || said.contains("wine: Unhandled page fault")
}

/// For a result that no other leg gives. The optimizer of SPIR-V in DXC folds some constants wrongly,
/// even under `-O0`, so what counts then is the result without it.
pub fn second_look(artifact: &Artifact, vulkan: &Mutex<Worker>) -> Outcome {
    run_with(false, artifact, vulkan)
}

/// Whether DXC's validator has refused what its own optimizer made of valid HLSL: a `phi` between a
/// buffer's handle and itself, after it unrolled a loop.
pub fn is_stray_handle(said: &str) -> bool {
    said.contains("Resource handle should returned by createHandle")
        && said.contains("= phi %dx.types.Handle")
}

fn run_with(folds: bool, artifact: &Artifact, vulkan: &Mutex<Worker>) -> Outcome {
    let mut dispatch = artifact.by_slots();
    let profile = artifact.entry.profile.as_ref().expect("an HLSL entry point has a profile");
    let mut dxc = Command::new("dxc");
    dxc.args(["-spirv", "-fspv-target-env=vulkan1.2", "-fvk-use-dx-layout", "-no-warnings"]);
    // DXC's check of its SPIR-V refuses some of Direct3D's layouts.
    dxc.args(["-Vd", if folds { "-O3" } else { "-fcgl" }, "-T", profile, "-E", &dispatch.entry]);
    if dispatch.features.iter().any(|name| name == "NativeLowPrecision") {
        dxc.arg("-enable-16bit-types");
    }
    // DXC then refuses a register that no slot names.
    for (binding, buffer) in (0..).zip(&mut dispatch.buffers) {
        let register = format!("{}{}", letter(buffer), buffer.index);
        dxc.args(["-fvk-bind-register", &register]);
        dxc.args([buffer.space, binding, 0].map(|it| it.to_string()));
        (buffer.space, buffer.index) = (0, binding);
    }
    dispatch.path.set_extension("hlsl.spv");
    let compiled = test_kit::run(dxc.arg("-Fo").args([&dispatch.path, &artifact.file.path]));
    let crashed =
        || Outcome::Refused(format!("{DRIVER_LACKS}a `dxc -spirv` that does not crash on this"));
    match compiled {
        // Wine now and then ends a crashed program with the status 0.
        Ok(_) if !dispatch.path.exists() => crashed(),
        Ok(_) if folds => dispatch.send(vulkan),
        Ok(_) => {
            let mut optimizer = Command::new("spirv-opt");
            optimizer.args(LEGALIZING).arg(&dispatch.path).arg("-o").arg(&dispatch.path);
            test_kit::run(&mut optimizer).map_or_else(Outcome::Failed, |_| dispatch.send(vulkan))
        }
        // It has made DXIL of this text already, so the crash is its SPIR-V writer's.
        Err(said) if is_crash(&said) => crashed(),
        Err(said) => Outcome::Failed(said),
    }
}

/// The kind of register that a buffer has.
pub fn letter(buffer: &Buffer) -> char {
    match buffer.kind {
        Kind::Storage => 'u',
        Kind::ReadOnlyStorage => 't',
        Kind::Uniform => 'b',
    }
}
