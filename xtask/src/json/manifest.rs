//! `manifest.json`: all that an engine in another language needs.

use std::iter;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use shader_build::model::{Artifact, ArtifactEntryPoint, Shader, Slot};

use super::interface::{interface, workgroup_size};
use super::{Fields, Object, list, object, push_line, values};

pub const FILE: &str = "manifest.json";
/// Fields may be added within a version.
pub const START: &str = r#"{"generator":"shader-build","version":1,"shaders":["#;

/// Whether `text` is a manifest in our format, and holds nothing else.
pub fn is_ours(text: &[u8]) -> bool {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Document {
        generator: String,
        version: u32,
        #[serde(rename = "shaders")]
        _shaders: Vec<IgnoredAny>,
    }
    serde_json::from_slice(text)
        .is_ok_and(|it: Document| it.generator == "shader-build" && it.version == 1)
}

/// A shader's line.
pub type Entry = Arc<[u8]>;

pub fn entry(package: Option<&str>, described: &Shader) -> Entry {
    let mut line = Vec::with_capacity(16 << 10);
    push_line(&mut line, &shader(package, described, true));
    line.pop();
    line.into()
}

/// The lines that [`document`] was given.
pub fn entries_of(document: &str) -> impl Iterator<Item = &str> {
    let lines = document.strip_prefix(START).unwrap_or_default().lines();
    lines
        .map(|line| line.trim_end_matches(','))
        .filter(|it| it.starts_with('{') && it.ends_with('}'))
}

pub fn paths_of(entry: &str) -> Vec<String> {
    #[derive(Deserialize)]
    struct Paths {
        artifacts: Vec<Listed>,
    }
    #[derive(Deserialize)]
    struct Listed {
        path: String,
    }
    let artifacts = serde_json::from_str(entry).map(|it: Paths| it.artifacts).unwrap_or_default();
    artifacts.into_iter().map(|artifact| artifact.path).collect()
}

/// The entry as the manifest of the folder above has it.
pub fn in_folder(entry: &str, folder: &str) -> String {
    // The artifacts come last. Inside a string, these quotes would be escaped.
    let (before, artifacts) = entry.split_at(entry.rfind(r#""artifacts":["#).unwrap_or(0));
    let opened = serde_json::Value::from(format!("{folder}/")).to_string();
    let opened = format!(r#""path":{}"#, &opened[..opened.len() - 1]);
    format!("{before}{}", artifacts.replace(r#""path":""#, &opened))
}

/// The pieces of the file.
pub fn document(entries: impl Iterator<Item = Entry>) -> Vec<Arc<[u8]>> {
    let [start, first, next, end] =
        [START, "\n", ",\n", "\n]}\n"].map(|it| Arc::<[u8]>::from(it.as_bytes()));
    let gaps = iter::once(first).chain(iter::repeat(next));
    iter::once(start).chain(gaps.zip(entries).flat_map(<[_; 2]>::from)).chain([end]).collect()
}

/// Artifacts have a path only if the shader `is_written`.
pub fn shader<'a>(
    package: Option<&'a str>,
    shader: &'a Shader,
    is_written: bool,
) -> Object<impl Fields> {
    object! {
        "package": package,
        "name": &shader.name,
        "language": shader.language,
        "interface": interface(&shader.interface),
        "features": &shader.interface.wgpu_features,
        "common_interface": shader.has_common_interface(),
        "run_time_variants": &shader.settings.run_time_variants,
        "interfaces": list(&shader.interfaces, interface),
        "variants": list(&shader.variants, |it| object! { "values": values(&it.values), "interface": it.interface, "artifacts": &it.artifacts }),
        "artifacts": list(&shader.artifacts, move |it| artifact(it, is_written)),
    }
}

fn artifact(artifact: &Artifact, is_written: bool) -> impl Serialize {
    object! {
        "target": artifact.target,
        "path": is_written.then_some(&artifact.path),
        "interface": artifact.interface,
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
