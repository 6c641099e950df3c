//! One stale shader: from its files to its artifacts on disk and its new record.

use std::path::PathBuf;

use shader_cache::Hash;
use shader_runtime::Target;

use super::compile::{Compiled, Task};
use super::context::Context;
use super::discover::Candidate;
use super::naming::{self, Arranged};
use super::out_dir::{NewFile, OutDir};
use super::plan::{self, Resolved, Stale};
use super::report::{Body, Report};
use super::state::Record;
use super::{choose, keys, letter_case, pasted};
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::problem::Problem;
use crate::model::shader::Shader;
use crate::model::source::{Probes, Reader, aliases};

/// Calls `work` with the candidate's task, unless it is only something to import.
fn with_task<T>(
    context: &Context,
    candidate: &Candidate,
    reader: &Reader,
    work: impl FnOnce(&Task) -> T,
) -> Result<Option<T>, Problem> {
    let Some((language, files)) = choose::files(context, candidate, reader)? else {
        return Ok(None);
    };
    let Resolved { settings, variants } = &plan::resolve(context, &candidate.name, language)?;
    let (store, tools) = (context.store, &context.tools);
    Ok(Some(work(&Task { language, files: &files, settings, variants, reader, store, tools })))
}

/// Looks the shader's entries up, here and in a remote cache. Returns whether none is missing.
pub fn prefetch(context: &Context, candidate: &Candidate) -> bool {
    let found = with_task(context, candidate, &context.reader(candidate), |task| task.prefetch());
    !matches!(found, Ok(Some(None)))
}

/// Compiles the shader into the cache alone.
pub fn refill_cache(context: &Context, candidate: &Candidate) {
    with_task(context, candidate, &context.reader(candidate), |task| task.run()).ok();
}

pub fn run(context: &Context, candidate: &Candidate, stale: Stale) -> Report {
    let reader = context.reader(candidate);
    let (before, scope) = (stale.before.unwrap_or_default(), context.scope.as_ref());
    let earlier = before.origin.as_ref().filter(|_| !before.outputs.is_empty());
    let origin = scope.map(|scope| scope.origin(candidate));
    let mut job = Job {
        context,
        candidate,
        reader: &reader,
        namesake: scope.zip(earlier).and_then(|(scope, it)| scope.namesake(it, candidate)),
        before,
        report: Report::new(
            candidate,
            Record { compiler: *keys::COMPILER, origin, ..Record::default() },
        ),
        probes: Probes::new(),
    };
    job.report.reason = Some(stale.reason);
    if let Err(problem) = with_task(context, candidate, &reader, |task| job.compile(task)) {
        job.fail(problem);
        job.report.failed = 1;
    }
    job.finish(stale.key)
}

struct Job<'a> {
    context: &'a Context<'a>,
    candidate: &'a Candidate,
    reader: &'a Reader<'a>,
    before: Record,
    /// The source of `before`, if that is another build's shader of the same name.
    namesake: Option<PathBuf>,
    report: Report,
    probes: Probes,
}

enum Unwritten {
    /// Files of the user's are where artifacts of these targets belong. Nothing was written.
    Blocked(Vec<Target>),
    Failed(Problem),
}

impl Job<'_> {
    fn fail(&mut self, problem: Problem) {
        let diagnostic = diagnose(Level::Error, problem, self.candidate, self.reader);
        self.report.diagnostics.push(diagnostic);
    }

    fn compile(&mut self, task: &Task) {
        let name = &self.candidate.name;
        let mut compiled = task.run();
        self.probes = std::mem::take(&mut compiled.probes);
        self.probes.extend(self.reader.probes());
        for warning in &compiled.warnings {
            self.report.diagnostics.push(diagnose(
                Level::Warning,
                warning.clone(),
                self.candidate,
                self.reader,
            ));
        }
        for failure in &compiled.errors {
            let mut problem = failure.in_context(name, task);
            if failure.target.is_none() {
                problem = letter_case::explain(problem, &self.probes, self.reader);
                problem = pasted::explain(problem, self.reader);
            }
            let mut diagnostic = diagnose(Level::Error, problem, self.candidate, self.reader);
            diagnostic.target = failure.target;
            self.report.diagnostics.push(diagnostic);
        }
        self.store(task, compiled);
    }

    fn store(&mut self, task: &Task, mut compiled: Compiled) {
        let written: usize =
            compiled.variants.iter().map(|(module, _)| compiled.modules[*module].len()).sum();
        let total = task.variants.len() * task.settings.targets.len();
        self.report.failed = total - written;
        if compiled.interface.is_none() || (written < total && self.context.request.keep_last_good)
        {
            return;
        }
        let arranged = naming::arrange(&self.candidate.name, task.variants, &compiled);
        match self.context.out_dir.map(|out_dir| self.write(out_dir, &arranged)) {
            None | Some(Ok(())) => {}
            Some(Err(Unwritten::Blocked(targets))) => {
                compiled
                    .modules
                    .iter_mut()
                    .for_each(|it| it.retain(|it| !targets.contains(&it.target)));
                return self.store(task, compiled);
            }
            Some(Err(Unwritten::Failed(problem))) => {
                self.report.failed = total;
                return self.fail(problem);
            }
        }
        let Arranged { variants, artifacts, contents } = arranged;
        self.report.compiled = contents.iter().map(|contents| !contents.cached).collect();
        let Some(interface) = compiled.interface else { return };
        let record = &mut self.report.record;
        record.artifacts = variants.iter().map(|variant| variant.artifacts.len()).sum();
        record.has_warnings = !compiled.warnings.is_empty();
        let shader = Shader {
            name: self.candidate.name.clone(),
            language: task.language,
            files: task.files.to_vec(),
            settings: task.settings.clone(),
            interface,
            interfaces: compiled.interfaces,
            variants,
            artifacts,
        };
        let aliases = aliases(&self.probes.values().cloned().collect::<Vec<_>>());
        let mut body = Body { warnings: compiled.warnings, shader, aliases };
        record.body = keys::encode(&body);
        body.shader.interface.forget_spans();
        body.shader.interfaces.iter_mut().for_each(|it| it.forget_spans());
        record.digest = Hash::of(&keys::encode(&body.shader));
    }

    fn write(&mut self, out_dir: &OutDir, arranged: &Arranged) -> Result<(), Unwritten> {
        let files = arranged.artifacts.iter().zip(&arranged.contents);
        let files = files.map(|(artifact, it)| NewFile {
            path: &artifact.path,
            bytes: it.bytes,
            hash: it.hash,
        });
        let (mut steps, mut blocked) = (Vec::new(), Vec::new());
        for (step, artifact) in
            out_dir.plan(files, &self.before).into_iter().zip(&arranged.artifacts)
        {
            match step {
                Ok(step) => steps.push(step),
                Err(problem) => {
                    let mut diagnostic =
                        diagnose(Level::Error, problem, self.candidate, self.reader);
                    diagnostic.target = Some(artifact.target);
                    self.report.diagnostics.push(diagnostic);
                    blocked.push(artifact.target);
                }
            }
        }
        if !blocked.is_empty() {
            return Err(Unwritten::Blocked(blocked));
        }
        let written =
            out_dir.write(&self.candidate.name, &steps, &self.before, &mut self.report.record);
        written.map_err(Unwritten::Failed)
    }

    fn finish(self, key: Hash) -> Report {
        let Self { context, candidate, reader, mut report, mut before, namesake, mut probes } =
            self;
        let (name, record) = (&candidate.name, &mut report.record);
        let mut warn =
            |problem| report.diagnostics.push(diagnose(Level::Warning, problem, candidate, reader));
        match namesake {
            Some(_) if record.outputs.is_empty() => {
                (before, report.is_recorded) = (Record::default(), false)
            }
            Some(other) => {
                let other = other.strip_prefix(&context.project.base).unwrap_or(&other).display();
                let message = format!(
                    "this replaces the shader `{name}` that {other} gave the output folder"
                );
                warn(
                    Problem::new(message)
                        .help("to keep both, rename one or give another `--out-dir`"),
                );
            }
            None => {}
        }
        if report.failed == 0 {
            record.key = Some(key);
        } else if context.request.keep_last_good
            && record.outputs.is_empty()
            && before.compiler == record.compiler
        {
            let last_good = std::mem::take(&mut before);
            *record = Record {
                key: None,
                artifacts: 0,
                has_warnings: false,
                origin: record.origin.take(),
                ..last_good
            };
        }
        if record.key.is_some() && record.body.is_empty() {
            let resembles = |file| choose::resemblance(context, candidate, file, reader).is_some();
            record.has_warnings = candidate.files.iter().any(resembles);
            if !before.outputs.is_empty() {
                warn(Problem::new(format!("`{name}` no longer has an entry point")));
            }
        }
        context.out_dir.inspect(|out_dir| out_dir.remove_others(&before, record));

        probes.extend(reader.probes());
        record.inputs = probes
            .into_iter()
            .map(|(path, source)| (path, source.map(|it| context.seen(&it))))
            .collect();
        // An import stays for its other users. Keeping each shader's own text would hold them all.
        if !record.body.is_empty() {
            candidate
                .files
                .iter()
                .for_each(|(_, file)| context.sources.forget(&candidate.roots.resolve(&file.path)));
        }
        report
    }
}

/// A problem with no place of its own is shown at the start of the shader's file.
pub fn diagnose(
    level: Level,
    mut problem: Problem,
    candidate: &Candidate,
    reader: &Reader,
) -> Diagnostic {
    let in_source = !problem.labels.is_empty();
    if !in_source {
        problem = problem.at(candidate.files[0].1.path.at(0..0));
    }
    let mut diagnostic = Diagnostic::render(level, &problem, reader);
    diagnostic.shader = Some(candidate.name.clone());
    diagnostic.in_source = in_source;
    diagnostic
}
