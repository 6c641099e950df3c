//! One build, from finding the files to the records that the output folder will keep.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use shader_cache::Store;

use super::context::{Context, Stamps};
use super::discover::{self, Candidate, Discovered};
use super::origin::Scope;
use super::out_dir::OutDir;
use super::plan::{self, Plan};
use super::report::{Outcome, Report};
use super::request::{Progress, Request};
use super::schedule::{self, Waiting};
use super::share::Sharing;
use super::state::{self, Record};
use super::{choose, derived, job, letter_case, lints, pipelines, pool, strays};
use crate::config::{Project, absolute};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::model::source::Sources;
use crate::parallel;
use crate::sort::Sort;
use crate::tools::farm::Farm;
use crate::tools::{Tool, Tools};

pub fn build(
    project: &Project,
    request: &Request,
    store: &Arc<Store>,
    farm: Option<Arc<dyn Farm>>,
    progress: &dyn Progress,
) -> Result<Outcome, Error> {
    let started = SystemTime::now();
    let path = request.out_dir.as_deref().map(absolute);
    let mut found = discover::discover(project, path.as_deref())?;
    let claim = |path| OutDir::claim(path, project, request, &found.candidates);
    let output = path.as_deref().map(claim).transpose()?;
    // The build before us may have found a new shader, which we would take for a deleted one.
    if output.as_ref().is_some_and(|out_dir| out_dir.state.has_waited) {
        found = discover::discover(project, path.as_deref())?;
    }
    let Discovered { candidates, near_misses, headers, mut diagnostics, folders } = found;
    diagnostics.extend(lints::unused_rules(project, &candidates));
    diagnostics.extend(lints::missing_folders(project));
    let context = Context {
        project,
        request,
        store,
        out_dir: output.as_ref(),
        scope: path.map(|path| Scope::new(project, request, &path)),
        tools: Tools::new(store.clone(), farm.clone()),
        sources: Sources::default(),
        stamps: Stamps::default(),
        started,
    };
    let threads = request
        .threads
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZero::get);
    let mut outcome =
        pool::run(threads, || context.build(candidates, near_misses, store, progress))??;
    outcome.importable.extend(headers);
    outcome.farm = farm;
    diagnostics.append(&mut outcome.diagnostics);
    diagnostics.extend(letter_case::warnings(&outcome.reports, &project.base));
    outcome.diagnostics = diagnostics;
    // An error about a file that is no shader says all that this would.
    if outcome.succeeded() || outcome.reports.iter().any(Report::is_shader) {
        outcome.diagnostics.extend(lints::empty_inputs(project, request, &outcome.reports));
    }
    outcome.listed = [&project.settings_files[..], &folders].concat();
    outcome.output = output;
    Ok(outcome)
}

/// The further shaders that the files of the `chosen` make. `reports` are theirs, in the same order.
fn parted(
    all: &[Candidate],
    chosen: &[&Candidate],
    reports: &mut [(Report, bool)],
) -> Vec<Candidate> {
    let mut parted = Vec::new();
    for (candidate, (report, _)) in chosen.iter().zip(reports).filter(|(it, _)| it.files.len() > 1)
    {
        let files = Vec::from_iter(candidate.files.iter().map(|(_, file)| file.clone()));
        // Decoding a body is slow, and a file with no stage in its name may have a `#pragma`.
        let may_part =
            pipelines::kinds(&files).len() > 1 || files.iter().any(|it| it.stage.is_none());
        let left_out =
            report.left_out.take().or_else(|| may_part.then(|| report.body()?.left_out)?);
        for part in
            left_out.iter().flat_map(|(language, it)| pipelines::parted(candidate, *language, it))
        {
            if all.binary_search_by(|it| it.name.cmp(&part.name)).is_err() {
                parted.push(part);
                continue;
            }
            let message = format!(
                "stages of `{}` would be the shader `{}`, as another file is; rename one",
                report.name, part.name
            );
            report.diagnostics.push(Diagnostic::plain(Level::Error, message));
        }
    }
    parted
}

impl Context<'_> {
    /// Of loose files with one name, only those with an entry point are rivals. The others go to
    /// `passed_over`.
    fn one_for_each_name(
        &self,
        all: Vec<Candidate>,
        passed_over: &mut Vec<Candidate>,
    ) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::with_capacity(all.len());
        for later in all {
            match candidates.last_mut().filter(|kept| kept.name == later.name) {
                None => candidates.push(later),
                Some(_) if !choose::is_shader(self, &later) => passed_over.push(later),
                Some(kept) if choose::is_shader(self, kept) => kept.rival = later.paths().next(),
                Some(kept) => passed_over.push(std::mem::replace(kept, later)),
            }
        }
        candidates
    }

    fn build(
        &self,
        candidates: Vec<Candidate>,
        mut others: Vec<Candidate>,
        store: &Arc<Store>,
        progress: &dyn Progress,
    ) -> Result<Outcome, Problem> {
        let mut all = self.one_for_each_name(candidates, &mut others);
        if let (Some(scope), Some(out_dir)) = (&self.scope, self.out_dir) {
            all.iter_mut().for_each(|it| _ = scope.join_earlier_stages(it, &out_dir.state));
        }
        let chosen: Vec<_> = all
            .iter()
            .enumerate()
            .filter(|(index, it)| self.is_chosen(*index, it))
            .map(|(_, it)| it)
            .collect();
        let mut changes = self.remove_departed(|name| {
            // Only the build of a candidate tells which shaders are parted from it.
            let is_known = |name| all.binary_search_by(|it| it.name.as_str().cmp(name)).is_ok();
            is_known(name) || pipelines::whole_name(name).is_some_and(is_known)
        });
        let mut tools = BTreeSet::new();
        let mut reports = self.build_each(&chosen, &mut tools, progress)?;
        let parted = parted(&all, &chosen, &mut reports);
        reports.extend(self.build_each(&Vec::from_iter(&parted), &mut tools, &())?);
        reports.order_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        changes.extend(self.remove_departed(|name| {
            let is_built =
                |name| reports.binary_search_by(|(it, _)| it.name.as_str().cmp(name)).is_ok();
            let is_known = || all.binary_search_by(|it| it.name.as_str().cmp(name)).is_ok();
            !pipelines::whole_name(name).is_some_and(is_built) || is_built(name) || is_known()
        }));
        let departed = changes.iter().map(|(name, _)| name.clone()).collect();

        if self.out_dir.is_some() {
            let now = SystemTime::now();
            let new = reports.iter_mut().filter(|(_, is_new)| *is_new);
            changes.extend(parallel::map(new, |(report, _)| {
                for (_, seen) in &mut report.record.outputs {
                    seen.stamp.take_if(|stamp| !stamp.is_settled_at(now));
                }
                state::frame(&report.name, Some(&report.record))
            }));
        }
        let mut reports: Vec<_> = reports.into_iter().map(|(report, _)| report).collect();
        let diagnostics = match self.request.only {
            None => strays::warn(self, &all, &others, &mut reports),
            _ => Vec::new(),
        };
        if !self.project.is_library() {
            let is_shader = |name: &String| {
                let report = reports.binary_search_by(|it| it.name.cmp(name));
                report.is_ok_and(|index| reports[index].is_shader())
            };
            all.retain(|it| self.request.bindings && !is_shader(&it.name));
        }
        Ok(Outcome {
            importable: all,
            also_probed: BTreeSet::new(),
            is_whole: self.request.shard.is_none(),
            store: store.clone(),
            farm: None,
            reports,
            diagnostics,
            tools: tools.into_iter().map(|tool| (tool, self.tools.files(tool))).collect(),
            threads: parallel::threads(),
            listed: Vec::new(),
            output: None,
            departed,
            adopted: Vec::new(),
            changes,
        })
    }

    /// A report for each candidate in the order of their names, with whether its record is new.
    fn build_each(
        &self,
        chosen: &[&Candidate],
        tools: &mut BTreeSet<Tool>,
        progress: &dyn Progress,
    ) -> Result<Vec<(Report, bool)>, Problem> {
        let sharing = Sharing::new(self);
        let uploads = sharing.as_ref().is_some_and(Sharing::takes_uploads);
        let plans = parallel::map(chosen, |candidate| {
            let (plan, work) = plan::plan(self, candidate)?;
            let may_share = matches!(plan, Plan::Stale(_)) || (uploads && !self.request.is_repeat);
            let is_shared = may_share && sharing.iter().any(|it| it.is_worth_it(candidate, &work));
            Ok::<_, Problem>((plan, work, is_shared))
        });
        let (mut reports, mut stale, mut shared) = (Vec::new(), Vec::new(), Vec::new());
        for (&candidate, planned) in chosen.iter().zip(plans) {
            let (plan, work, is_shared) = planned?;
            tools.extend(&work.tools);
            shared.extend(is_shared.then_some((candidate, matches!(plan, Plan::Current { .. }))));
            match plan {
                Plan::Current { record, is_restamped } => {
                    reports.push((self.replay(candidate, record), is_restamped))
                }
                Plan::Stale(plan) => stale.push((candidate, Waiting { plan, work, is_shared })),
            }
        }
        progress.planned(stale.len());
        reports.extend(schedule::run(self, sharing.as_ref(), stale, |candidate, plan| {
            let report = job::run(self, candidate, plan);
            progress.finished(&report.name);
            let is_new = report.is_recorded;
            (report, is_new)
        }));
        sharing.filter(|_| uploads).inspect(|sharing| sharing.upload(shared));
        reports.order_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        Ok(reports)
    }

    fn is_chosen(&self, index: usize, candidate: &Candidate) -> bool {
        let has_file = |only: &PathBuf| candidate.paths().any(|path| path == *only);
        self.request.shard.is_none_or(|(part, parts)| index % parts == part)
            && self.request.only.as_ref().is_none_or(has_file)
    }

    fn replay(&self, candidate: &Candidate, record: Record) -> Report {
        let mut report = Report::new(candidate, record);
        if report.record.has_warnings {
            let (warnings, reader) =
                (report.body().map(|body| body.warnings), self.reader(candidate));
            let diagnose = |warning| job::diagnose(Level::Warning, warning, candidate, &reader);
            report.diagnostics = warnings.into_iter().flatten().map(diagnose).collect();
        }
        report
    }

    /// Removes the artifacts of shaders that our inputs no longer hold, and gives the frames that
    /// forget them.
    fn remove_departed(&self, exists: impl Fn(&str) -> bool) -> Vec<(String, Vec<u8>)> {
        let (Some(scope), Some(out_dir)) = (&self.scope, self.out_dir) else { return Vec::new() };
        let remove = |name: &String| {
            let Some(before) = out_dir.state.get(name) else {
                return Some(state::frame(name, None));
            };
            scope.covers(before.origin.as_ref()).then(|| {
                let mut left = Record { origin: before.origin.clone(), ..Record::default() };
                out_dir.remove_others(&before, &mut left);
                state::frame(name, Some(&left).filter(|left| !left.outputs.is_empty()))
            })
        };
        out_dir
            .state
            .names()
            .filter(|name| !name.starts_with(derived::DERIVED) && !exists(name))
            .filter_map(remove)
            .collect()
    }
}
