//! What the tests share: scratch projects, real validators and the corpus.

pub mod corpus;
pub mod dawn;
pub mod metal;
mod project;
mod screen;
pub mod unix;
mod validate;

use std::path::{Path, PathBuf};

pub use project::{ArtifactFile, Built, Project, build_file, build_files, build_for_web};
pub use screen::{Colors, Screen};
pub use shader_build::{Config, Diagnostic, Level, Stage, Target, model, session};
pub use validate::{run, validate, validate_all};

/// A path in this repository.
pub fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(relative)
}

/// One of the small shaders in `probes/`, such as `invalid/ms_array.frag`.
pub fn probe(name: &str) -> PathBuf {
    repository("probes").join(name)
}
