//! The way of a build, shared by `build.rs` and the command line. None of this is public API.
//!
//! `discover` names the files, `plan` checks each against the output folder's `state`, and a `job`
//! takes each stale one through `compile`, which goes to the cache before any compiler.
#![allow(missing_docs)]

mod compile;
mod discover;
mod entries;
mod job;
mod keys;
mod lints;
mod naming;
mod out_dir;
mod plan;
pub(crate) mod pool;
mod report;
mod share;
mod state;
mod variants;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use shader_cache::Store;

pub use crate::bindings::reload::{Publisher, restart_reasons};
pub use crate::build_script::{check_bindings, write_bindings};
pub use crate::config::{Project, Selection, absolute, parse_value, workspace};
pub use crate::diagnostic::distinct;
pub use crate::interface::*;
pub use crate::settings::{Defines, Settings};
pub use crate::shader::*;
pub use crate::source::{Place, Root, SourcePath};
pub use discover::classify;
pub(crate) use keys::encode;
pub use report::{Counts, Derived, Outcome, Report};
pub use state::STATE_FILE;

use crate::diagnostic::{Error, Level};
use crate::problem::Problem;
use crate::source::{Reader, Source, Sources};
use crate::tools::{Tool, Tools};
use discover::Candidate;
use out_dir::OutDir;
use plan::Plan;
use state::{Seen, State};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// With none, nothing is written but the cache.
    pub out_dir: Option<PathBuf>,
    /// The default is one for each core.
    pub threads: Option<NonZero<usize>>,
    /// A shader that fails keeps its earlier artifacts and description, in place of losing those
    /// that failed.
    pub keep_last_good: bool,
    /// Of this many parts (second), build only this one (first, from 0).
    pub shard: Option<(usize, usize)>,
    /// Build only the shader that this file belongs to.
    pub only: Option<PathBuf>,
    /// Build only the shaders of these names, which are sorted.
    pub names: Option<Vec<String>>,
    /// This process has built the project before, so a remote cache has been offered the shaders
    /// that are up to date.
    pub is_repeat: bool,
}

/// Hears how far a build is.
pub trait Progress: Sync {
    fn planned(&self, _shaders: usize) {}
    fn finished(&self, _shader: &str) {}
}

impl Progress for () {}

/// What the jobs of one build share.
struct Context<'a> {
    project: &'a Project,
    request: &'a Request,
    store: &'a Store,
    out_dir: Option<&'a OutDir>,
    state: Option<&'a State>,
    tools: Tools,
    sources: Sources,
    stamps: plan::Stamps,
    started: SystemTime,
}

/// An `Err` means that nothing could be built: the settings or the folders are wrong. A shader
/// that fails is part of the outcome. The caller flushes the store.
pub fn build(
    project: &Project,
    request: &Request,
    store: &Arc<Store>,
    progress: &dyn Progress,
) -> Result<Outcome, Error> {
    let started = SystemTime::now();
    let out_dir = request.out_dir.as_deref().map(absolute);
    let mut diagnostics = Vec::new();
    let candidates = discover::discover(project, out_dir.as_deref(), &mut diagnostics)?;
    diagnostics.extend(lints::unused_rules(project, &candidates));
    diagnostics.extend(lints::missing_folders(project));
    let output = match out_dir {
        Some(path) => {
            let out_dir = OutDir::claim(path, project, &candidates)?;
            let state = State::open(&out_dir.0)
                .map_err(|error| Error::io("write to", &out_dir.0, &error))?;
            Some((out_dir, state))
        }
        None => None,
    };
    let context = Context {
        project,
        request,
        store,
        out_dir: output.as_ref().map(|(out_dir, _)| out_dir),
        state: output.as_ref().map(|(_, state)| state),
        tools: Tools::new(store.clone()),
        sources: Sources::default(),
        stamps: plan::Stamps::default(),
        started,
    };
    let threads = request
        .threads
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZero::get);
    let mut outcome =
        pool::run(threads, || context.build(&context.one_for_each_name(candidates), progress))??;
    diagnostics.extend(lints::empty_inputs(project, request, &outcome.reports));
    (outcome.diagnostics, outcome.output) = (diagnostics, output);
    Ok(outcome)
}

impl Context<'_> {
    /// Of loose files with one name, only those with an entry point are rivals.
    fn one_for_each_name(&self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        candidates.dedup_by(|later, kept| {
            if later.name == kept.name && job::is_shader(self, later) {
                if job::is_shader(self, kept) {
                    kept.rival = Some(later.roots.resolve(&later.files[0].1.path));
                } else {
                    std::mem::swap(later, kept);
                }
            }
            later.name == kept.name
        });
        candidates
    }

    fn build(&self, all: &[Candidate], progress: &dyn Progress) -> Result<Outcome, Problem> {
        let chosen: Vec<_> = all
            .iter()
            .enumerate()
            .filter(|(index, it)| self.is_chosen(*index, it))
            .map(|(_, it)| it)
            .collect();
        let plans: Vec<_> =
            chosen.par_iter().map(|candidate| plan::plan(self, candidate)).collect();
        let to_share = share::choose(self, &chosen, &plans);
        let (mut reports, mut stale, mut tools) = (Vec::new(), Vec::new(), BTreeSet::<Tool>::new());
        for (candidate, planned) in chosen.into_iter().zip(plans) {
            let (plan, needed) = planned?;
            tools.extend(needed);
            match plan {
                Plan::Current { record, is_restamped } => {
                    reports.push((self.replay(candidate, record), is_restamped))
                }
                Plan::Stale(plan) => stale.push((candidate, plan)),
            }
        }
        let mut changes = self.remove_departed(all);

        progress.planned(stale.len());
        stale.sort_by_key(|(_, plan)| std::cmp::Reverse(plan.weight));
        share::download(self, stale.iter().map(|(candidate, _)| *candidate).collect());
        // Unlike a split range, a bridged iterator hands its items out in order.
        let built = stale.into_iter().par_bridge().map(|(candidate, plan)| {
            let report = job::run(self, candidate, plan);
            progress.finished(&report.name);
            (report, true)
        });
        reports.par_extend(built);
        share::upload(self, &to_share);
        reports.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));

        if self.state.is_some() {
            let now = SystemTime::now();
            changes.par_extend(reports.par_iter_mut().filter(|(_, is_new)| *is_new).map(
                |(report, _)| {
                    for (_, seen) in &mut report.record.outputs {
                        seen.stamp.take_if(|stamp| !stamp.is_settled_at(now));
                    }
                    state::frame(&report.name, Some(&report.record))
                },
            ));
        }
        Ok(Outcome {
            reports: reports.into_iter().map(|(report, _)| report).collect(),
            diagnostics: Vec::new(),
            tools: tools.into_iter().map(|tool| (tool, self.tools.files(tool))).collect(),
            threads: rayon::current_num_threads(),
            output: None,
            changes,
        })
    }

    fn is_chosen(&self, index: usize, candidate: &Candidate) -> bool {
        let has_file = |only: &PathBuf| {
            candidate.files.iter().any(|(_, file)| candidate.roots.resolve(&file.path) == *only)
        };
        self.request.shard.is_none_or(|(part, parts)| index % parts == part)
            && self.request.only.as_ref().is_none_or(has_file)
            && self
                .request
                .names
                .as_ref()
                .is_none_or(|it| it.binary_search(&candidate.name).is_ok())
    }

    fn replay(&self, candidate: &Candidate, record: state::Record) -> Report {
        let mut report = Report::new(candidate, record);
        if report.record.has_warnings {
            let (warnings, reader) =
                (report.body().map(|body| body.warnings), self.reader(candidate));
            let diagnose = |warning| job::diagnose(Level::Warning, warning, candidate, &reader);
            report.diagnostics = warnings.into_iter().flatten().map(diagnose).collect();
        }
        report
    }

    /// Removes the artifacts of shaders that no longer exist, and gives the frames that forget them.
    fn remove_departed(&self, all: &[Candidate]) -> Vec<(String, Vec<u8>)> {
        let (Some(state), Some(out_dir)) = (self.state, self.out_dir) else { return Vec::new() };
        let exists = |name: &str| {
            name.starts_with(report::DERIVED)
                || all.binary_search_by(|it| it.name.as_str().cmp(name)).is_ok()
        };
        let remove = |name| {
            let outputs = state.get(name).map(|record| record.outputs);
            outputs.iter().flatten().for_each(|(path, seen)| out_dir.remove(path, seen));
            state::frame(name, None)
        };
        state.names().filter(|name| !exists(name)).map(remove).collect()
    }

    fn reader<'a>(&'a self, candidate: &'a Candidate) -> Reader<'a> {
        Reader::new(&self.sources, &candidate.roots, &self.project.base)
    }

    fn seen(&self, source: &Source) -> Seen {
        Seen {
            hash: source.hash,
            stamp: source.stamp.is_settled_at(self.started).then_some(source.stamp),
        }
    }
}
