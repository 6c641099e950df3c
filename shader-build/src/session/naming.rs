//! Where each artifact goes: `TARGET/SHADER[@VARIANT][@ENTRY_POINT].EXTENSION`.

use std::collections::{HashMap, HashSet};

use shader_cache::Hash;
use shader_runtime::{Target, pieces};

use super::compile::Compiled;
use super::file_names::stage_extension;
use crate::back::Output;
use crate::model::settings::Defines;
use crate::model::shader::{Artifact, Variant};
use crate::sort::Sort;

/// The distinct artifacts of a shader.
#[derive(Default)]
pub struct Arranged<'a> {
    pub variants: Vec<Variant>,
    pub artifacts: Vec<Artifact>,
    /// For each artifact.
    pub contents: Vec<Contents<'a>>,
}

pub struct Contents<'a> {
    pub bytes: &'a [u8],
    pub hash: Hash,
    pub cached: bool,
}

pub fn arrange<'a>(shader: &str, variants: &[Defines], compiled: &'a Compiled) -> Arranged<'a> {
    let mut arranged = Arranged::default();
    let mut by_bytes = HashMap::new();
    for (number, (values, variant)) in variants.iter().zip(&compiled.variants).enumerate() {
        // A shader's own `@` is doubled, so that no two shaders can claim one path.
        let mut stem = shader.replace('@', "@@");
        if !values.is_empty() {
            stem += &format!("@{number}");
        }
        let mut artifacts = Vec::new();
        let runs =
            variant.runs.iter().map(|&(module, interface)| (&compiled.modules[module], interface));
        let mut all = Vec::from_iter(
            runs.flat_map(|(it, interface)| it.iter().map(move |it| (it, interface))),
        );
        all.order_by_key(|(written, _)| written.target);
        for (written, interface) in all {
            let target = written.target;
            for (output, suffix) in written.outputs.iter().zip(suffixes(target, &written.outputs)) {
                let hash = Hash::of(&output.bytes);
                let same: &mut Vec<usize> = by_bytes.entry((target, hash)).or_default();
                let known = same
                    .iter()
                    .copied()
                    .find(|index| arranged.artifacts[*index].usage == output.usage);
                artifacts.push(known.unwrap_or_else(|| {
                    // One text serves all the variants of a shader with run-time axes.
                    let (path, interface) = match output
                        .bytes
                        .starts_with(pieces::HEADER.as_bytes())
                    {
                        true => (format!("{target}/{}.pieces", shader.replace('@', "@@")), None),
                        false => (format!("{target}/{stem}{suffix}"), interface),
                    };
                    same.push(arranged.artifacts.len());
                    arranged.artifacts.push(Artifact {
                        target,
                        path,
                        interface,
                        usage: output.usage.clone(),
                    });
                    arranged.contents.push(Contents {
                        bytes: &output.bytes,
                        hash,
                        cached: written.cached,
                    });
                    arranged.artifacts.len() - 1
                }));
            }
        }
        arranged.variants.push(Variant {
            values: values.clone(),
            interface: variant.interface,
            artifacts,
        });
    }
    arranged
}

/// What tells one target's outputs apart. An entry point's name may come from a SPIR-V file or a
/// remote cache, so only its plain letters reach a path.
fn suffixes(target: Target, outputs: &[Output]) -> Vec<String> {
    let mut taken = HashSet::new();
    let suffix = |output: &Output| {
        let entry_point = output.usage.entry_points.first();
        let stage = entry_point.map_or("glsl", |entry_point| stage_extension(entry_point.stage));
        let extension = match target {
            Target::Spirv | Target::SpirvWgpu => "spv",
            Target::Msl => "metal",
            Target::GlslEs => stage,
            _ => target.name(),
        };
        let name = entry_point.map_or("main", |entry_point| &entry_point.source_name);
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
        let mut stem = match name {
            _ if outputs.len() == 1 => String::new(),
            "main" if target == Target::GlslEs => String::new(),
            "main" => format!("@{stage}"),
            _ => format!("@{}", name.chars().take(64).map(plain).collect::<String>()),
        };
        while !taken.insert(format!("{stem}.{extension}").to_lowercase()) {
            stem += if stem.is_empty() { "@_" } else { "_" };
        }
        format!("{stem}.{extension}")
    };
    outputs.iter().map(suffix).collect()
}
