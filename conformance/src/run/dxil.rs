//! Runs `dxil` through Direct3D 12. `scripts/checkers/dispatch-d3d12.c` is the worker, and says
//! what a request holds.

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
