//! Real shaders from published crates, which `scripts/corpus/fetch` unpacks.

use std::fs;
use std::path::PathBuf;

use shader_build::{Config, Stage, Target, session};

use crate::{Built, build_files, repository};

/// One valid shader.
pub struct Row {
    /// Its path in the corpus.
    pub name: String,
    /// Absolute.
    pub path: PathBuf,
    /// `wgsl`, `wesl`, `glsl`, `hlsl` or `spv`.
    pub language: String,
    /// The packages, defines and entry points that it needs.
    pub config: Config,
}

impl Row {
    /// Builds it as a loose file, with an empty cache.
    pub fn build(&self, targets: &[Target]) -> Built {
        build_files(
            std::slice::from_ref(&self.path),
            self.config.clone().targets(targets.iter().copied()),
        )
    }
}

/// The folder that `SHADER_CORPUS` names.
pub fn folder() -> PathBuf {
    std::env::var_os("SHADER_CORPUS")
        .expect("SHADER_CORPUS is not set; `scripts/test` fetches the corpus")
        .into()
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(repository("scripts/corpus").join(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// Every row of `scripts/corpus/shaders.tsv`.
pub fn rows() -> Vec<Row> {
    let (folder, entry_points) = (folder(), table("hlsl-entries.tsv"));
    let row = |fields: Vec<String>| {
        let mut config = Config::new();
        let words: Vec<_> =
            fields.get(3).into_iter().flat_map(|flags| flags.split_whitespace()).collect();
        for [flag, argument] in words.as_chunks().0 {
            let (name, value) = argument.split_once('=').unwrap_or((argument, "true"));
            match *flag {
                "-D" => config.define(name, session::plumbing::parse_value(value)),
                "-I" => config.include(folder.join(argument)),
                "--package-dir" => config.package(name, folder.join(value)),
                _ => panic!("unknown flag {flag}"),
            };
        }
        for entry_point in entry_points.iter().filter(|entry_point| entry_point[0] == fields[0]) {
            config.entry_point(&entry_point[1], Stage::from_name(&entry_point[2]).unwrap());
        }
        Row {
            name: fields[0].clone(),
            path: folder.join(&fields[0]),
            language: fields[1].clone(),
            config,
        }
    };
    table("shaders.tsv").into_iter().map(row).collect()
}
