//! What a build did.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shader_cache::{Hash, Store};

use super::discover::Candidate;
use super::keys;
use super::out_dir::{OutDir, cannot_write};
use super::state::{Record, STATE_FILE, Seen};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::model::shader::{Language, Shader, ShaderFile};
use crate::model::source::Roots;
use crate::sort;
use crate::tools::Tool;
use crate::tools::farm::Farm;

/// The stage files of a shader's name that are shaders of their own, if it has any.
pub(super) type LeftOut = Option<(Language, Vec<ShaderFile>)>;

/// The body of a shader's [`Record`], which [`Report::outline`] follows.
#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub warnings: Vec<Problem>,
    pub shader: Shader,
    /// Which of the record's inputs are one file, as [`aliases`](crate::model::source::aliases) gives it.
    pub aliases: Vec<(usize, usize)>,
    pub left_out: LeftOut,
}

/// What became of one name: a shader, or a file that is only imported.
pub struct Report {
    /// Its path under the folder of shaders, less extensions.
    pub name: String,
    /// Its errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Why it was built again. None if it was up to date.
    pub reason: Option<String>,
    /// For each artifact, whether a back end wrote it in this build. Empty when none did.
    pub compiled: Vec<bool>,
    /// The pairs of variant and target that failed.
    pub failed: usize,
    /// False if it has no artifacts, and leaves its name in the output folder to another build.
    #[doc(hidden)]
    pub is_recorded: bool,
    pub(crate) roots: Arc<Roots>,
    pub(super) record: Record,
    /// As this build found it. Otherwise its body says.
    pub(super) left_out: LeftOut,
}

impl Report {
    pub(super) fn new(candidate: &Candidate, record: Record) -> Self {
        Self {
            name: candidate.name.clone(),
            diagnostics: Vec::new(),
            reason: None,
            compiled: Vec::new(),
            failed: 0,
            is_recorded: true,
            roots: candidate.roots.clone(),
            record,
            left_out: None,
        }
    }

    pub(super) fn body(&self) -> Option<Body> {
        postcard::from_bytes(&self.record.body).ok()
    }

    /// Its description, with the targets that succeeded. With `keep_last_good`, that of a failed
    /// shader is its last good one. Each call decodes it anew.
    pub fn shader(&self) -> Option<Shader> {
        self.body().map(|body| body.shader)
    }

    /// False for a file that has no entry point, and is only imported.
    pub fn is_shader(&self) -> bool {
        self.failed > 0 || !self.record.body.is_empty()
    }

    /// Changes when [`shader`](Self::shader) does, other than by text that moves within its file.
    #[doc(hidden)]
    pub fn digest(&self) -> Hash {
        self.record.digest
    }

    /// As [`digest`](Self::digest), but it stays when only the value of a constant changes.
    pub(super) fn outline(&self) -> [u8; 32] {
        self.record.body.last_chunk().copied().unwrap_or_default()
    }

    /// Changes when its description or any of its artifacts does.
    #[doc(hidden)]
    pub fn outputs_digest(&self) -> Hash {
        let hashes =
            self.record.outputs.iter().map(|(_, seen)| seen.hash).chain([self.record.digest]);
        Hash::of(&hashes.flat_map(|hash| *hash.as_bytes()).collect::<Vec<_>>())
    }

    /// Changes when any file that it read or looked for does.
    #[doc(hidden)]
    pub fn sources_digest(&self) -> Hash {
        let inputs =
            self.record.inputs.iter().map(|(path, seen)| (path, seen.map(|seen| seen.hash)));
        keys::of("sources", &inputs.collect::<Vec<_>>())
    }

    /// Every file that it read or looked for.
    pub fn probed_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.record.inputs.iter().map(|(path, _)| self.roots.resolve(path))
    }

    /// Whether it has artifacts from this state of its sources.
    #[doc(hidden)]
    pub fn has_artifacts(&self) -> bool {
        self.record.artifacts > 0
    }
}

/// In artifacts, counting one that variants share once for each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counts {
    /// Those that a compiler wrote.
    pub compiled: usize,
    /// Those that were up to date, or came from the cache.
    pub cached: usize,
    /// The pairs of variant and target that failed.
    pub failed: usize,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.compiled += other.compiled;
        self.cached += other.cached;
        self.failed += other.failed;
    }
}

/// What a build did.
pub struct Outcome {
    /// In the order of their names.
    pub reports: Vec<Report>,
    /// Those that belong to no shader.
    pub diagnostics: Vec<Diagnostic>,
    /// The outside compilers that it depends on, and the files of those that were found.
    pub(crate) tools: Vec<(Tool, Vec<PathBuf>)>,
    /// The files of its settings, and the folders that were searched for shaders.
    pub(super) listed: Vec<PathBuf>,
    /// The files that the bindings may want to read alone.
    pub(super) importable: Vec<Candidate>,
    /// What those readings looked at.
    pub(super) also_probed: BTreeSet<PathBuf>,
    /// False for a shard.
    pub(super) is_whole: bool,
    pub(super) store: Arc<Store>,
    pub(super) farm: Option<Arc<dyn Farm>>,
    pub(super) threads: usize,
    pub(super) output: Option<OutDir>,
    /// The names whose sources have gone, and whose artifacts it removed.
    pub(super) departed: Vec<String>,
    /// Files that the output folder has no record of, but that are ours.
    pub(super) adopted: Vec<(String, Seen)>,
    pub(super) changes: Vec<(String, Vec<u8>)>,
}

impl Outcome {
    /// The descriptions of the shaders that were built, in the order of their names.
    pub fn shaders(&self) -> impl Iterator<Item = Shader> {
        self.reports.iter().filter_map(Report::shader)
    }

    /// Its own diagnostics, and those of every report.
    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(self.reports.iter().flat_map(|report| &report.diagnostics))
    }

    /// Whether none of those is an error.
    pub fn succeeded(&self) -> bool {
        self.all_diagnostics().all(|diagnostic| diagnostic.level != Level::Error)
    }

    /// How many artifacts were compiled, and how many did not have to be.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for report in &self.reports {
            let compiled = report.compiled.iter().filter(|compiled| **compiled).count();
            counts += Counts {
                compiled,
                cached: report.record.artifacts - compiled,
                failed: report.failed,
            };
        }
        counts
    }

    /// Every file that was read or looked for.
    pub fn probed_paths(&self) -> BTreeSet<PathBuf> {
        let mut seen = HashSet::new();
        let inputs = self.reports.iter().flat_map(|report| {
            report.record.inputs.iter().map(move |(path, _)| (&report.roots, path))
        });
        let distinct = inputs.filter(|(roots, path)| seen.insert((Arc::as_ptr(roots), *path)));
        sort::tree(
            distinct.map(|(roots, path)| roots.resolve(path)).chain(self.also_probed.clone()),
        )
    }

    /// The outside compilers that it depends on, their wrapper scripts, and what those read.
    #[doc(hidden)]
    pub fn tool_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.tools.iter().flat_map(|(_, files)| files)
    }

    /// The paths of which a change could change this build, for a build system to watch. They all
    /// exist: the files of the settings, the sources and the compilers, the folders that were searched
    /// for shaders, and the nearest folder above each file that was looked for and not found.
    pub fn dependencies(&self) -> BTreeSet<PathBuf> {
        let probed = self.probed_paths();
        let tools = self.tool_files();
        let paths =
            probed.iter().chain(tools).chain(&self.listed).map(|it| crate::config::absolute(it));
        sort::tree(
            paths.filter_map(|path| Some(path.ancestors().find(|it| it.exists())?.to_owned())),
        )
    }

    /// Ends a build that [`Session::begin`](super::Session::begin) gave: records it in its output
    /// folder, and lets the next build in.
    pub fn save(&mut self) -> Result<(), Error> {
        let Some(OutDir { path, state, .. }) = self.output.take() else { return Ok(()) };
        let saved = state.save(std::mem::take(&mut self.changes));
        saved.map_err(|error| cannot_write(&path.join(STATE_FILE), &error).into())
    }

    /// Until it is saved.
    #[doc(hidden)]
    pub fn out_dir(&self) -> Option<&Path> {
        self.output.as_ref().map(|out_dir| out_dir.path.as_path())
    }
}
