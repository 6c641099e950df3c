//! `manifest.json`: all that an engine in another language needs.

use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use shader_build::driver::{Artifact, ArtifactEntryPoint, Report, STATE_FILE, Shader, Slot};

use super::interface::{interface, workgroup_size};
use super::{Fields, Object, list, object, push_line, values};
use crate::failure::Failure;

pub const FILE: &str = "manifest.json";
/// Fields may be added within a version.
const START: &str = r#"{"generator":"shader-build","version":1,"shaders":["#;

/// Refuses to write over a `manifest.json` in a folder that we have never written to.
pub fn check_is_ours(out_dir: &Path) -> Result<(), Failure> {
    let (path, mut start) = (out_dir.join(FILE), String::new());
    let read = |file: std::fs::File| file.take(100).read_to_string(&mut start);
    let is_ours = !path.exists()
        || out_dir.join(STATE_FILE).exists()
        || (std::fs::File::open(&path).and_then(read).is_ok()
            && start.contains("\"shader-build\""));
    if is_ours {
        return Ok(());
    }
    Err(format!("{} was not written by shader-build; give another `--out-dir`", path.display())
        .into())
}

/// A line for each shader. `folder` goes before each artifact's path.
pub fn entries(package: Option<&str>, reports: &[Report], folder: &str) -> Vec<Vec<u8>> {
    let entry = |report: &Report| {
        let mut line = Vec::with_capacity(4096);
        push_line(&mut line, &shader(package, &report.shader()?, Some(folder)));
        line.pop();
        Some(line)
    };
    reports.par_iter().filter_map(entry).collect()
}

pub fn document(entries: &[Vec<u8>]) -> Vec<u8> {
    let mut text =
        Vec::with_capacity(entries.iter().map(|entry| entry.len() + 2).sum::<usize>() + 100);
    text.extend_from_slice(START.as_bytes());
    for (index, entry) in entries.iter().enumerate() {
        text.extend_from_slice(if index == 0 { b"\n" } else { b",\n" });
        text.extend_from_slice(entry);
    }
    text.extend_from_slice(b"\n]}\n");
    text
}

/// With no `folder`, nothing was written and artifacts have no path.
pub fn shader<'a>(
    package: Option<&'a str>,
    shader: &'a Shader,
    folder: Option<&'a str>,
) -> Object<impl Fields> {
    object! {
        "package": package,
        "name": &shader.name,
        "language": shader.language,
        "interface": interface(&shader.interface),
        "features": &shader.interface.wgpu_features,
        "variants": list(&shader.variants, |it| object! { "values": values(&it.values), "artifacts": &it.artifacts }),
        "artifacts": list(&shader.artifacts, move |it| artifact(it, folder)),
    }
}

fn artifact<'a>(artifact: &'a Artifact, folder: Option<&str>) -> impl Serialize + use<'a> {
    object! {
        "target": artifact.target,
        "path": folder.map(|folder| format!("{folder}{}", artifact.path)),
        "version": &artifact.usage.version,
        "entry_points": list(&artifact.usage.entry_points, entry_point),
        "features": &artifact.usage.features,
        "slots": list(&artifact.usage.slots, slot),
    }
}

pub(super) fn entry_point(entry_point: &ArtifactEntryPoint) -> impl Serialize {
    object! {
        "name": &entry_point.name,
        "stage": entry_point.stage,
        "profile": &entry_point.profile,
        "source_name": &entry_point.source_name,
        "workgroup_size": workgroup_size(entry_point.workgroup_size),
    }
}

fn slot(slot: &Slot) -> impl Serialize {
    object! {
        "name": &slot.name,
        "role": slot.role,
        "group": slot.resource.map(|(group, _)| group),
        "binding": slot.resource.map(|(_, binding)| binding),
        "class": slot.class,
        "space": slot.space,
        "index": slot.index,
        "symbol": &slot.symbol,
    }
}
