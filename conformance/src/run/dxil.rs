//! Runs `dxil` through Direct3D 12. `scripts/checkers/dispatch-d3d12.c` is the worker, and says
//! what a request holds.

use std::process::Command;
use std::sync::Mutex;

use super::lost_copies::has_lost_copy;
use super::worker::Worker;
use super::{Artifact, DRIVER_LACKS, Outcome, hlsl};

/// What vkd3d says of DXIL that Microsoft's validator takes, and what it then lacks.
const LIMITS: [(&str, &str); 4] = [
    // DXC was given the option for 16-bit types, and removed every such value as dead.
    ("Unhandled global flags 0x800000.", "the flag UseNativeLowPrecision"),
    ("E8012: An immediate constant buffer is declared with boolean", "constant arrays of booleans"),
    (
        "E8026: The type of a constant aggregate is not a structure",
        "this kind of constant aggregate",
    ),
    ("Invalid 32 bit writemask when converting to 64 bit", "a write mask for this 64-bit value"),
];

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
        Outcome::Failed(said) => match LIMITS.iter().find(|(words, _)| said.contains(words)) {
            Some((_, what)) => Outcome::Refused(format!("{DRIVER_LACKS}{what}")),
            None => Outcome::Failed(said),
        },
        outcome => outcome,
    }
}

/// For a result that no other leg gives: lays it at vkd3d's door, if that is known to get this DXIL wrong.
pub fn second_look(artifact: &Artifact) -> Option<Outcome> {
    let listing = test_kit::run(Command::new("dxc").arg("-dumpbin").arg(&artifact.file.path));
    let listing = listing.unwrap_or_else(|said| panic!("{said}"));
    let lacking = if has_lost_copy(&listing) {
        "a way to keep the old value of a `phi`"
    } else if listing.lines().any(exchanges_later_element) {
        "a `cmpxchg` past the first element of a workgroup array"
    } else {
        return None;
    };
    Some(Outcome::Refused(format!("{DRIVER_LACKS}{lacking}")))
}

/// Whether its index is computed, or a constant above 0. vkd3d exchanges the first element instead.
fn exchanges_later_element(line: &str) -> bool {
    line.split_once("cmpxchg i32 addrspace(3)* ").is_some_and(|(_, pointer)| {
        pointer.starts_with('%')
            || pointer.starts_with("getelementptr") && !pointer.contains("i32 0, i32 0)")
    })
}
