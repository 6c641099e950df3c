//! What a build is asked to do.

use std::num::NonZero;
use std::path::PathBuf;

/// What one build does with a project's shaders. By default it only checks them all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// Where the artifacts go. With none, nothing is written but the cache.
    pub out_dir: Option<PathBuf>,
    /// Also write the Rust bindings there, as `shaders.rs` and, for each version of wgpu, a file
    /// such as `shaders_wgpu_31.rs`.
    pub bindings: bool,
    /// The default is one for each core.
    pub threads: Option<NonZero<usize>>,
    /// A shader that fails keeps its earlier artifacts and description, in place of losing those
    /// that failed.
    pub keep_last_good: bool,
    /// Of this many parts (second), build only this one (first, from 0).
    pub shard: Option<(usize, usize)>,
    /// Build only the shader that this file belongs to.
    pub only: Option<PathBuf>,
    /// Nobody else keeps files in `out_dir`, as in cargo's `OUT_DIR`, so any there may be replaced.
    pub(crate) owns_out_dir: bool,
    /// The name under which the output folder lists these shaders.
    #[doc(hidden)]
    pub package: Option<String>,
    #[doc(hidden)]
    pub coverage: Coverage,
    /// This process has built the project before, so a remote cache has been offered the shaders
    /// that are up to date.
    #[doc(hidden)]
    pub is_repeat: bool,
}

impl Request {
    /// Asks for every shader, with its artifacts in `out_dir`.
    pub fn new(out_dir: impl Into<PathBuf>) -> Self {
        Self { out_dir: Some(out_dir.into()), ..Self::default() }
    }
}

/// The packages that a build speaks for, beside its own inputs. It removes whatever they left in its
/// output folder and it does not make again.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// By name.
    pub packages: Vec<String>,
    /// All that are or were members of the workspace in this folder.
    pub workspace: Option<PathBuf>,
}

/// Hears how far a build is, from any thread. `()` ignores it.
pub trait Progress: Sync {
    /// This many files are out of date, and will each be [`finished`](Self::finished).
    fn planned(&self, _shaders: usize) {}

    /// One of them is done, whether or not it compiled.
    fn finished(&self, _shader: &str) {}
}

impl Progress for () {}
