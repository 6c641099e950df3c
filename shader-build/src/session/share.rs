//! Sharing shaders with a team, through a remote cache.
//!
//! All the entries of one shader travel as one bundle, so a shader costs one request. The bundle's
//! key covers the shader's files and settings, and needs no compiler. A shader that is quicker to
//! compile than to fetch is never asked for and never uploaded.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::sync::Mutex;

use shader_cache::{Exchange, Hash};

use super::context::Context;
use super::discover::Candidate;
use super::link::Task;
use super::plan::Work;
use super::pool::{self, guarded};
use super::{job, keys, pipelines};
use crate::model::problem::Problem;
use crate::model::source::Probes;
use crate::parallel;
use crate::unit::Input;
use crate::{back, front};

/// How many requests wait on a remote cache at once.
const REQUESTS: usize = 16;
/// Source of this many bytes, over all its variants, takes about as long to compile as a server
/// in the same region takes to answer. Any run of an outside compiler takes longer.
const WORTH_A_REQUEST: u64 = 128 << 10;
/// From this many variants on, finding a shader's imports costs little beside compiling it.
const MANY_VARIANTS: u64 = 4;

pub struct Sharing<'a> {
    context: &'a Context<'a>,
    exchange: Exchange<'a>,
    /// The names of the shaders that the server was asked for, and lacked.
    missed: Mutex<HashSet<String>>,
}

/// What the local cache has of a shader.
struct Bundle {
    key: Hash,
    entries: Vec<Hash>,
    is_whole: bool,
}

impl<'a> Sharing<'a> {
    /// Gives nothing if there is no remote cache.
    pub fn new(context: &'a Context<'a>) -> Option<Self> {
        Some(Self { context, exchange: Exchange::new(context.store)?, missed: Mutex::default() })
    }

    pub fn takes_uploads(&self) -> bool {
        self.exchange.remote().takes_uploads()
    }

    /// Whether the shader takes longer to compile than to fetch.
    pub fn is_worth_it(&self, candidate: &Candidate, work: &Work) -> bool {
        if !work.tools.is_empty() || self.exchange.remote().is_for_everything() {
            return true;
        }
        let size = if work.variants < MANY_VARIANTS {
            candidate.paths().filter_map(|path| fs::metadata(path).ok()).map(|it| it.len()).sum()
        } else {
            let files = |task: Task| task.first_files().into_values().flatten();
            let size = |task: Task| files(task).map(|it| it.bytes().len() as u64).sum();
            self.with_task(candidate, size).unwrap_or(0)
        };
        size.saturating_mul(work.variants) >= WORTH_A_REQUEST
    }

    /// Calls `then` with each of `shaders`, once the local cache has what the server has of it.
    pub fn download<T: Send>(
        &self,
        shaders: Vec<(&'a Candidate, T)>,
        then: impl Fn((&'a Candidate, T)) + Sync + Send,
    ) {
        in_parallel(shaders, |shader| {
            if let Some(bundle) = self.bundle(shader.0).filter(|it| !it.is_whole)
                && !self.exchange.download(&bundle.key)
            {
                self.missed.lock().unwrap().insert(shader.0.name.clone());
            }
            then(shader);
        });
    }

    /// Starts the upload of a shader that has just been compiled, if the server is known to lack
    /// it. So a long build that is stopped has not worked in vain.
    pub fn offer(&self, candidate: &Candidate) {
        if self.takes_uploads() && self.missed.lock().unwrap().contains(&candidate.name) {
            self.send(candidate);
        }
    }

    /// Gives the server what else it lacks, even if this build found it in the local cache. Each
    /// shader comes with whether it needed no job, because the output folder was up to date.
    pub fn upload(&self, mut shaders: Vec<(&Candidate, bool)>) {
        let offered = std::mem::take(&mut *self.missed.lock().unwrap());
        shaders.retain(|(candidate, _)| !offered.contains(&candidate.name));
        // CI often restores `target` and not the cache. What a job has left missing has an error.
        let lost = Mutex::new(Vec::new());
        in_parallel(shaders, |(candidate, is_current)| {
            match self.takes_uploads().then(|| self.bundle(candidate)).flatten() {
                Some(bundle) if is_current && !bundle.is_whole => {
                    lost.lock().unwrap().push((candidate, bundle.key));
                }
                Some(it) => self.exchange.upload(&it.key, &it.entries, it.is_whole),
                None => {}
            }
        });
        let lost = lost.into_inner().unwrap();
        in_parallel(lost.clone(), |(_, key)| _ = self.exchange.download(&key));
        if self.takes_uploads() {
            parallel::map(&lost, |(candidate, _)| job::refill_cache(self.context, candidate));
            in_parallel(lost, |(candidate, _)| self.send(candidate));
        }
    }

    fn send(&self, candidate: &Candidate) {
        self.bundle(candidate)
            .inspect(|it| self.exchange.upload(&it.key, &it.entries, it.is_whole));
    }

    fn with_task<T>(&self, candidate: &Candidate, work: impl FnOnce(Task) -> T) -> Option<T> {
        job::with_task(self.context, candidate, &self.context.reader(candidate), work).ok()?
    }

    /// Gives nothing for a file that is only imported, or that fails before any compiler.
    fn bundle(&self, candidate: &Candidate) -> Option<Bundle> {
        self.with_task(candidate, |task| {
            let (key, found) = (task.bundle_key().ok()?, Mutex::new(BTreeSet::new()));
            let looking = Task { found: Some(&found), ..task };
            let is_whole = pipelines::link(&looking, |task, linked, _, _| {
                linked.is_some_and(|linked| task.has_targets(&linked))
            });
            Some(Bundle { key, entries: Vec::from_iter(found.into_inner().unwrap()), is_whole })
        })?
    }
}

impl Task<'_> {
    /// The shader's files, with all that its first variant includes.
    fn first_files(&self) -> Probes {
        let reader = self.reader.fresh();
        for (run, file) in
            self.runs.iter().flat_map(|run| self.files.iter().map(move |it| (run, it)))
        {
            self.with_input(run, 0, &reader, |input| {
                let input = Input { file, ..*input };
                let read = || front::read_includes(self.resolved.language, &input);
                guarded(|| reader.bytes(&file.path).map(|_| read())).ok();
            });
        }
        reader.probes()
    }

    /// What only other variants include is left out, since finding it all would be slow. A writer
    /// replaces the bundle when such a file changes.
    fn bundle_key(&self) -> Result<Hash, Problem> {
        let (resolved, files) = (self.resolved, self.first_files());
        let files =
            Vec::from_iter(files.iter().map(|(path, it)| (path, it.as_ref().map(|it| it.hash))));
        let mut tools = vec![self.version(front::tool(resolved.language))?];
        for &target in &resolved.settings.targets {
            let options = &resolved.settings_for(target).options;
            tools.push(self.version(back::tool(target, resolved.language, options))?);
        }
        let first = |run| self.with_input(run, 0, self.reader, |input| self.source_key(input));
        let sources = self.runs.iter().map(first).collect::<Result<Vec<_>, _>>()?;
        let settings = (&resolved.settings, &resolved.target_settings);
        Ok(keys::of("bundle", &(sources, files, settings, tools)))
    }
}

/// Waiting takes no core, so it gets more threads than the build has. Items start in their order.
fn in_parallel<T: Send>(items: Vec<T>, work: impl Fn(T) + Sync + Send) {
    if !items.is_empty() {
        pool::run_wide(REQUESTS.min(items.len().max(parallel::threads())), || {
            parallel::in_turn(items.into_iter(), work);
        });
    }
}
