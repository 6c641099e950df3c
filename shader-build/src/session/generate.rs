//! Running the generator of bindings on a finished build, when its input has changed.

use serde::{Deserialize, Serialize};

use super::derived::Derived;
use super::keys::encode;
use super::report::{Outcome, Report};
use super::request::Request;
use super::{importable, pool, run};
use crate::bindings::{self, Dependency, Exports, FileDeclarations};
use crate::config::Project;
use crate::model::diagnostic::{Diagnostic, Error, Level, distinct};
use crate::model::problem::Problem;
use crate::model::source::{Reader, Sources};
use crate::parallel;
use crate::tools::Tools;

/// What the generator says beside its files.
#[derive(Default, Serialize, Deserialize)]
struct Memo {
    /// Each with whether it is an error, and with the name of its shader.
    complaints: Vec<(bool, String, Problem)>,
    exports: Exports,
}

/// All that the generator reads beside the shaders.
#[derive(Serialize)]
struct Surroundings<'a> {
    files: Vec<FileDeclarations>,
    libraries: Vec<Dependency>,
    is_library: bool,
    derives: &'a [String],
}

impl Outcome {
    /// Adds the errors and warnings that generating the Rust bindings would give.
    pub fn check_bindings(&mut self, project: &Project) -> Result<(), Error> {
        let around = self.surroundings(project)?;
        let make = |reports: &[Report]| generate(project, reports, &around, None);
        // No complaint depends on the value of a constant, which is what is edited most.
        let memo = self.derive_by(Report::outline, "checked bindings", &encode(&around), make)?;
        self.take_memo(project, &memo);
        Ok(())
    }

    /// Also writes them beside the artifacts.
    pub(super) fn write_bindings(&mut self, project: &Project) -> Result<(), Error> {
        let around = self.surroundings(project)?;
        let errors = error_texts(self.all_diagnostics());
        let context = encode(&(&errors, &around));
        let make = |reports: &[Report]| generate(project, reports, &around, Some(errors));
        let memo = self.derive("bindings", &context, make)?;
        self.take_memo(project, &memo);
        Ok(())
    }

    fn surroundings<'a>(&mut self, project: &'a Project) -> Result<Surroundings<'a>, Error> {
        self.find_types_of_libraries(project)?;
        let mut found = importable::Found::default();
        if !self.importable.is_empty() {
            let (files, reports, store) = (&self.importable, &self.reports, &self.store);
            let tools = &Tools::new(store.clone(), self.farm.clone());
            found = pool::run(self.threads, || {
                importable::read_all(project, files, reports, store, tools)
            })?;
        }
        self.diagnostics.append(&mut found.diagnostics);
        self.also_probed = found.probed;
        Ok(Surroundings {
            files: found.files,
            libraries: project.dependencies(),
            is_library: project.is_library(),
            derives: &project.derives,
        })
    }

    /// Builds those that neither a build script nor the command line has. Their errors would stop
    /// cargo, so they are this project's too.
    fn find_types_of_libraries(&mut self, project: &Project) -> Result<(), Error> {
        for library in &project.library_projects {
            if library.library.as_ref().is_some_and(|it| it.exports.get().is_none()) {
                let request =
                    Request { threads: self.threads.try_into().ok(), ..Request::default() };
                let mut outcome =
                    run::build(library, &request, &self.store, self.farm.clone(), &())?;
                outcome.check_bindings(library)?;
                let errors = outcome.all_diagnostics().filter(|it| it.level == Level::Error);
                self.diagnostics.extend(errors.cloned());
            }
        }
        Ok(())
    }

    fn take_memo(&mut self, project: &Project, memo: &[u8]) {
        let memo: Memo = postcard::from_bytes(memo).unwrap_or_default();
        self.diagnostics.extend(diagnose(project, &self.reports, &memo));
        if let Some(library) = project.library.as_ref().filter(|_| self.is_whole) {
            library.exports.set(memo.exports);
        }
    }
}

fn error_texts<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    let errors = distinct(diagnostics).into_iter().filter(|it| it.level == Level::Error);
    errors.map(|error| error.without_level().to_owned()).collect()
}

/// `errors` go into the files. With none, there are no files.
fn generate(
    project: &Project,
    reports: &[Report],
    Surroundings { files, libraries, is_library, derives }: &Surroundings,
    errors: Option<Vec<String>>,
) -> Derived {
    let describe = |report: &Report| {
        let mut shader = report.shader()?;
        // Slots are much of a description, and only the text of the files has them.
        shader
            .artifacts
            .iter_mut()
            .filter(|_| errors.is_none())
            .for_each(|it| it.usage.slots = Vec::new());
        Some(shader)
    };
    let shaders: &Vec<_> = &parallel::map(reports, describe).into_iter().flatten().collect();
    let is_library = *is_library;
    let (wants_files, mut errors) = (errors.is_some(), errors.unwrap_or_default());
    let generate = |errors: &[String]| {
        bindings::generate(&bindings::Request {
            shaders,
            files,
            libraries,
            is_library,
            derives,
            errors,
            wants_files,
        })
    };
    let mut generated = generate(&errors);
    let name = |index: usize| match shaders.get(index) {
        Some(shader) => shader.name.clone(),
        None => files[index - shaders.len()].shader.name.clone(),
    };
    let found = [(true, &generated.errors), (false, &generated.warnings)].into_iter();
    let complaints = found.flat_map(|(is_error, list)| {
        list.iter().map(move |(index, problem)| (is_error, name(*index), problem.clone()))
    });
    let memo =
        Memo { complaints: complaints.collect(), exports: std::mem::take(&mut generated.exports) };
    if wants_files && !generated.errors.is_empty() {
        errors.extend(error_texts(&diagnose(project, reports, &memo)));
        generated = generate(&errors);
    }
    let memo = if memo.complaints.is_empty() && !is_library { Vec::new() } else { encode(&memo) };
    Derived { files: generated.files, memo }
}

fn diagnose(project: &Project, reports: &[Report], memo: &Memo) -> Vec<Diagnostic> {
    let sources = Sources::default();
    let render = |(is_error, shader, problem): &(bool, String, Problem)| {
        // A library's header has no report.
        let roots = match reports.binary_search_by(|report| report.name.cmp(shader)) {
            Ok(index) => reports[index].roots.clone(),
            Err(_) => project.roots(&project.inputs[0]).into(),
        };
        let level = if *is_error { Level::Error } else { Level::Warning };
        let reader = Reader::new(&sources, &roots, &project.base);
        let mut diagnostic = Diagnostic::render(level, problem, &reader);
        diagnostic.shader = Some(shader.clone());
        diagnostic.in_source = true;
        diagnostic
    };
    memo.complaints.iter().map(render).collect()
}
