//! One stale shader: from its files to its artifacts on disk and its new record.

use std::collections::{HashMap, HashSet};

use shader_cache::Hash;

use super::compile::{Compiled, Task};
use super::discover::Candidate;
use super::naming::{self, Arranged};
use super::plan::{self, Resolved, Stale};
use super::report::{Body, Report};
use super::state::Record;
use super::{Context, keys, pool};
use crate::diagnostic::{Diagnostic, Level};
use crate::front;
use crate::problem::Problem;

use crate::shader::{Language, Shader, ShaderFile};
use crate::source::{Probes, Reader};
use crate::unit::Input;

fn has_entry_point(
    context: &Context,
    candidate: &Candidate,
    language: Language,
    file: &ShaderFile,
    reader: &Reader,
) -> Result<bool, Problem> {
    let Resolved { settings, variants } = &plan::resolve(context, &candidate.name, language)?;
    reader.bytes(&file.path)?;
    for values in variants {
        let defines = &settings.defines.clone().into_iter().chain(values.clone()).collect();
        let input = Input { file, defines, settings, reader, tools: &context.tools };
        if pool::guarded(|| front::has_entry_point(language, &input))? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn is_shader(context: &Context, candidate: &Candidate) -> bool {
    !matches!(choose_files(context, candidate, &context.reader(candidate)), Ok(None))
}

/// The candidate's files that have an entry point, and their language.
fn choose_files(
    context: &Context,
    candidate: &Candidate,
    reader: &Reader,
) -> Result<Option<(Language, Vec<ShaderFile>)>, Problem> {
    let mut chosen: Vec<(Language, &ShaderFile)> = Vec::new();
    for (language, file) in &candidate.files {
        if !has_entry_point(context, candidate, *language, file, reader)? {
            continue;
        }
        let joins = |(other_language, other): &&(Language, &ShaderFile)| {
            other_language == language && other.stage.is_some() && other.stage != file.stage
        };
        let rival = chosen
            .iter()
            .find(|other| !joins(other))
            .map(|(_, other)| reader.roots.resolve(&other.path));
        if let Some(rival) = rival.as_ref().or(candidate.rival.as_ref()) {
            let rival = rival.strip_prefix(&context.project.base).unwrap_or(rival).display();
            let (own, name) = (reader.display(&file.path), &candidate.name);
            return Err(Problem::new(format!("{rival} and {own} would both be the shader `{name}`"))
                .at(file.path.at(0..0))
                .note("names that differ only in case are one name on Windows and macOS, and only the stages of one language join")
                .help("rename one, or leave it out with `exclude`"));
        }
        chosen.push((*language, file));
    }
    Ok(chosen
        .first()
        .map(|(language, _)| (*language, chosen.iter().map(|(_, file)| (*file).clone()).collect())))
}

/// Calls `work` with the candidate's task, unless it is only something to import.
fn with_task<T>(
    context: &Context,
    candidate: &Candidate,
    reader: &Reader,
    work: impl FnOnce(&Task) -> T,
) -> Result<Option<T>, Problem> {
    let Some((language, files)) = choose_files(context, candidate, reader)? else {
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
    let mut job = Job {
        context,
        candidate,
        reader: &reader,
        before: stale.before.unwrap_or_default(),
        report: Report::new(candidate, Record { compiler: *keys::COMPILER, ..Record::default() }),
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
    report: Report,
    probes: Probes,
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
        for warning in &compiled.warnings {
            self.report.diagnostics.push(diagnose(
                Level::Warning,
                warning.clone(),
                self.candidate,
                self.reader,
            ));
        }
        for fault in &compiled.errors {
            let mut diagnostic =
                diagnose(Level::Error, fault.in_context(name, task), self.candidate, self.reader);
            diagnostic.target = fault.target;
            self.report.diagnostics.push(diagnostic);
        }
        let written: usize =
            compiled.variants.iter().map(|module| compiled.modules[*module].len()).sum();
        self.report.failed = task.variants.len() * task.settings.targets.len() - written;
        if self.report.failed == 0 || !self.context.request.keep_last_good {
            self.store(task, compiled);
        }
    }

    fn store(&mut self, task: &Task, mut compiled: Compiled) {
        let Some(interface) = compiled.interface.take() else { return };
        let Arranged { variants, artifacts, contents } =
            naming::arrange(&self.candidate.name, task.variants, &compiled);
        if let Some(out_dir) = self.context.out_dir {
            let before: HashMap<_, _> =
                self.before.outputs.iter().map(|(path, seen)| (path, seen)).collect();
            let written = artifacts.iter().zip(&contents).try_for_each(|(artifact, contents)| {
                let old = before.get(&artifact.path).copied();
                let seen = out_dir.write(&artifact.path, contents.bytes, contents.hash, old)?;
                self.report.record.outputs.push((artifact.path.clone(), seen));
                Ok(())
            });
            if let Err(problem) = written {
                self.report.failed = task.variants.len() * task.settings.targets.len();
                return self.fail(problem);
            }
        }
        self.report.compiled = contents.iter().map(|contents| !contents.cached).collect();
        let record = &mut self.report.record;
        record.artifacts = variants.iter().map(|variant| variant.artifacts.len()).sum();
        record.has_warnings = !compiled.warnings.is_empty();
        let shader = Shader {
            name: self.candidate.name.clone(),
            language: task.language,
            files: task.files.to_vec(),
            settings: task.settings.clone(),
            interface,
            variants,
            artifacts,
        };
        let mut body = Body { warnings: compiled.warnings, shader };
        record.body = keys::encode(&body);
        body.shader.interface.forget_spans();
        record.digest = Hash::of(&keys::encode(&body.shader));
    }

    fn finish(self, key: Hash) -> Report {
        let Self { context, candidate, reader, mut report, mut before, mut probes } = self;
        let record = &mut report.record;
        if report.failed == 0 {
            record.key = Some(key);
        } else if context.request.keep_last_good
            && record.outputs.is_empty()
            && before.compiler == record.compiler
        {
            *record = Record {
                key: None,
                artifacts: 0,
                has_warnings: false,
                ..std::mem::take(&mut before)
            };
        }
        // An HLSL file whose include has gone looks like a header, and would vanish without a word.
        if record.key.is_some() && record.body.is_empty() && !before.outputs.is_empty() {
            let problem =
                Problem::new(format!("`{}` no longer has an entry point", candidate.name));
            report.diagnostics.push(diagnose(Level::Warning, problem, candidate, reader));
        }
        let kept: HashSet<_> = record.outputs.iter().map(|(path, _)| path).collect();
        for (path, seen) in before.outputs.iter().filter(|(path, _)| !kept.contains(path)) {
            context.out_dir.inspect(|out_dir| out_dir.remove(path, seen));
        }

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
