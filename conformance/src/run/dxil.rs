//! Runs `dxil` through Direct3D 12. `scripts/checkers/dispatch-d3d12.c` is the worker, and says
//! what a request holds.

use std::process::Command;
use std::sync::Mutex;

use super::lost_copies::has_lost_copy;
use super::worker::Worker;
use super::{Artifact, DRIVER_LACKS, Outcome, hlsl};

pub fn run(artifact: &Artifact, direct3d: &Mutex<Worker>) -> Outcome {
    let dispatch = artifact.by_slots();
    if let Some(flag) = dispatch.features.iter().find(|it| *it == "NativeLowPrecision") {
        return Outcome::Refused(format!("{DRIVER_LACKS}{flag}"));
    }
    let mut request = Vec::from(dispatch.workgroups);
    let push_counted = |request: &mut Vec<u32>, words: &[u32]| {
        request.push(words.len() as u32);
        request.extend(words);
    };
    push_counted(&mut request, &bytemuck::pod_collect_to_vec(&artifact.file.bytes()));
    request.push(dispatch.buffers.len() as u32);
    for buffer in &dispatch.buffers {
        request.extend([hlsl::letter(buffer).into(), buffer.space, buffer.index]);
        request.push(buffer.is_result.into());
        push_counted(&mut request, &buffer.words);
    }
    let request: Vec<_> = request.iter().map(u32::to_string).collect();
    match direct3d.lock().unwrap().ask(&request.join(" ")) {
        // DXC was given the option for 16-bit types, and removed every such value as dead.
        Outcome::Failed(said) if said.contains("Unhandled global flags 0x800000.") => {
            Outcome::Refused(format!("{DRIVER_LACKS}the flag UseNativeLowPrecision"))
        }
        outcome => outcome,
    }
}

/// For a result that no other leg gives: lays it at vkd3d's door, if that is known to get this DXIL wrong.
pub fn second_look(artifact: &Artifact) -> Option<Outcome> {
    let listing = test_kit::run(Command::new("dxc").arg("-dumpbin").arg(&artifact.file.path));
    let is_beyond = has_lost_copy(&listing.unwrap_or_else(|said| panic!("{said}")));
    is_beyond
        .then(|| Outcome::Refused(format!("{DRIVER_LACKS}a way to keep the old value of a `phi`")))
}
