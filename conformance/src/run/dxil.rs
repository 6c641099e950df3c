//! Runs `dxil` through Direct3D 12. `scripts/checkers/dispatch-d3d12.c` is the worker, and says
//! what a request holds.

use std::collections::HashSet;
use std::process::Command;
use std::sync::Mutex;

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
    direct3d.lock().unwrap().ask(&request.join(" "))
}

/// Lays a result that differs from the other legs' at vkd3d's door, if it is known to get this DXIL
/// wrong: it assigns the `phi`s of a block one after another, where all should read before any writes.
pub fn second_look(artifact: &Artifact) -> Option<Outcome> {
    let listing = test_kit::run(Command::new("dxc").arg("-dumpbin").arg(&artifact.file.path));
    let is_beyond = has_chained_phis(&listing.unwrap_or_else(|said| panic!("{said}")));
    is_beyond.then(|| Outcome::Refused(format!("{DRIVER_LACKS}a `phi` that reads another")))
}

fn has_chained_phis(listing: &str) -> bool {
    let mut earlier = HashSet::new();
    listing.lines().any(|line| {
        let Some((name, sources)) = line.trim().split_once(" = phi ") else {
            earlier.clear();
            return false;
        };
        let mut values = sources.split("[ ").filter_map(|it| Some(it.split_once(',')?.0));
        let is_chained = values.any(|it| earlier.contains(it));
        earlier.insert(name);
        is_chained
    })
}

#[test]
fn a_chain_lies_within_one_block() {
    let (first, second) =
        ("%5 = phi i32 [ %9, %8 ], [ 0, %0 ]", "%6 = phi i32 [ %5, %8 ], [ 0, %0 ]");
    assert!(has_chained_phis(&format!("{first}\n{second}")));
    assert!(!has_chained_phis(&format!("{second}\n{first}")));
    assert!(!has_chained_phis(&format!("{first}\nbr label %7\n{second}")));
}
