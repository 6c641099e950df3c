//! One stale shader: from its files to its artifacts on disk and its new record.

use std::path::PathBuf;

use shader_cache::Hash;
use shader_runtime::Target;

use super::compile::Compiled;
use super::context::Context;
use super::discover::Candidate;
use super::link::{Failure, Findings, Linked, Task};
use super::naming::{self, Arranged};
use super::out_dir::{NewFile, OutDir};
use super::plan::Stale;
use super::report::{Body, Report};
use super::resolved::Resolved;
use super::state::Record;
use super::{choose, keys, letter_case, pasted, pipelines, variants};
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::problem::Problem;
use crate::model::shader::{Language, Shader};
use crate::model::source::{Probes, Reader, aliases};

/// Calls `work` with the candidate's task, unless it is only something to import.
pub fn with_task<T>(
    context: &Context,
    candidate: &Candidate,
    reader: &Reader,
    work: impl FnOnce(Task) -> T,
) -> Result<Option<T>, Problem> {
    let Some((language, files)) = choose::files(context, candidate, reader)? else {
        return Ok(None);
    };
    let resolved = &Resolved::new(context.project, candidate, language)?;
    let (store, tools, runs) = (context.store, &context.tools, &resolved.runs());
    Ok(Some(work(Task { files: &files, resolved, runs, reader, store, tools, found: None })))
}

/// Compiles the shader into the cache alone.
pub fn refill_cache(context: &Context, candidate: &Candidate) {
    let compile = |task: Task| {
        pipelines::link(&task, |task, linked, mut findings, _| {
            linked.map(|it| task.compile(it, &mut findings))
        })
    };
    with_task(context, candidate, &context.reader(candidate), compile).ok();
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
    let compile = |task: Task| {
        pipelines::link(&task, |task, linked, findings, left_out| {
            job.report.left_out =
                Some((task.resolved.language, left_out)).filter(|it| !it.1.is_empty());
            job.compile(task, linked, findings);
        })
    };
    if let Err(problem) = with_task(context, candidate, &reader, compile) {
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

    fn compile(&mut self, task: &Task, linked: Option<Linked>, mut findings: Findings) {
        let compiled = linked.map(|linked| task.compile(linked, &mut findings));
        let Findings { errors, warnings, probes } = findings;
        self.probes = probes;
        self.probes.extend(self.reader.probes());
        let warn = |it: &Problem| diagnose(Level::Warning, it.clone(), self.candidate, self.reader);
        self.report.diagnostics.extend(warnings.iter().map(warn));
        errors.into_iter().for_each(|failure| self.report_failure(failure, task.resolved));
        self.report.failed = task.resolved.variants.len() * task.resolved.settings.targets.len();
        if let Some(compiled) = compiled {
            self.store(task, compiled, warnings);
        }
    }

    /// Adds the shader, the variant and the way out.
    fn report_failure(
        &mut self,
        Failure { mut problem, variant, target }: Failure,
        resolved: &Resolved,
    ) {
        if let Some(values) = variant.map(|it| &resolved.variants[it]).filter(|it| !it.is_empty()) {
            problem = problem.note(format!("in the variant {}", variants::describe(values)));
        }
        if let Some(target) = target {
            let Candidate { name, parted_from, .. } = self.candidate;
            let table = self.context.project.rules.table_of(parted_from.as_ref().unwrap_or(name));
            problem.message = format!("`{name}` cannot be built for {target}: {}", problem.message);
            problem = problem.help(format!(
                "leave `{target}` out of `targets` under {table}, or out of `--targets`"
            ));
        } else {
            problem = pasted::explain(
                letter_case::explain(problem, &self.probes, self.reader),
                self.reader,
            );
        }
        let mut diagnostic = diagnose(Level::Error, problem, self.candidate, self.reader);
        diagnostic.target = target;
        self.report.diagnostics.push(diagnostic);
    }

    fn store(&mut self, task: &Task, mut compiled: Compiled, warnings: Vec<Problem>) {
        let Resolved { language, settings, target_settings, variants } = task.resolved;
        let modules = compiled.variants.iter().flat_map(|variant| &variant.runs);
        let written: usize = modules.map(|(module, _)| compiled.modules[*module].len()).sum();
        let total = variants.len() * settings.targets.len();
        self.report.failed = total - written;
        if written < total && self.context.request.keep_last_good {
            return;
        }
        let arranged = naming::arrange(&self.candidate.name, variants, &compiled);
        match self.context.out_dir.map(|out_dir| self.write(out_dir, &arranged)) {
            None | Some(Ok(())) => {}
            Some(Err(Unwritten::Blocked(targets))) => {
                compiled
                    .modules
                    .iter_mut()
                    .for_each(|it| it.retain(|it| !targets.contains(&it.target)));
                return self.store(task, compiled, warnings);
            }
            Some(Err(Unwritten::Failed(problem))) => {
                self.report.failed = total;
                return self.fail(problem);
            }
        }
        let Arranged { variants, artifacts, contents } = arranged;
        self.report.compiled = contents.iter().map(|contents| !contents.cached).collect();
        let record = &mut self.report.record;
        record.artifacts = variants.iter().map(|variant| variant.artifacts.len()).sum();
        record.has_warnings = !warnings.is_empty();
        let shader = Shader {
            name: self.candidate.name.clone(),
            language: *language,
            files: task.files.to_vec(),
            settings: settings.clone(),
            target_settings: target_settings.clone(),
            interface: compiled.interface,
            interfaces: compiled.interfaces,
            shapes: compiled.shapes,
            variants,
            artifacts,
        };
        let aliases = aliases(&self.probes.values().cloned().collect::<Vec<_>>());
        let mut body = Body { warnings, shader, aliases, left_out: self.report.left_out.clone() };
        record.body = keys::encode(&body);
        body.shader.forget_spans();
        let values = body.shader.take_constant_values();
        let outline = Hash::of(&keys::encode(&body.shader));
        record.digest = Hash::of(&keys::encode(&(outline, values)));
        record.body.extend(outline.as_bytes());
        record.body.shrink_to_fit();
    }

    fn write(&mut self, out_dir: &OutDir, arranged: &Arranged) -> Result<(), Unwritten> {
        let files = arranged.artifacts.iter().zip(&arranged.contents);
        let files = files.map(|(artifact, it)| NewFile {
            path: &artifact.path,
            pieces: vec![it.bytes],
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
        // A file with no stage beside one that has a stage is a header.
        // A `.spv` file beside a source was made of it.
        let files = candidate.files.iter();
        let own = files.min_by_key(|(it, file)| (*it == Language::Spirv, file.stage.is_none()));
        let (_, own) = own.unwrap_or(&candidate.files[0]);
        problem = problem.at(own.path.at(0..0));
    }
    let mut diagnostic = Diagnostic::render(level, &problem, reader);
    diagnostic.shader = Some(candidate.name.clone());
    diagnostic.in_source = in_source;
    diagnostic
}
