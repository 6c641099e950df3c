//! Running the generator of bindings on a finished build, when its input has changed.

use rayon::prelude::*;

use super::derived::Derived;
use super::keys::encode;
use super::report::{Outcome, Report};
use crate::bindings;
use crate::config::Project;
use crate::model::diagnostic::{Diagnostic, Error, Level, distinct};
use crate::model::problem::Problem;
use crate::model::source::{Reader, Sources};

/// The generator's complaints, each with the name of its shader.
type Complaints = Vec<(bool, String, Problem)>;

impl Outcome {
    /// Adds the errors and warnings that generating the Rust bindings would give.
    pub fn check_bindings(&mut self, project: &Project) -> Result<(), Error> {
        let make = |reports: &[Report]| Derived {
            files: Vec::new(),
            ..generate(project, reports, Vec::new())
        };
        self.derive_bindings(project, "checked bindings", &encode(&project.derives), make)
    }

    /// Also writes them beside the artifacts.
    pub(super) fn write_bindings(&mut self, project: &Project) -> Result<(), Error> {
        let errors = error_texts(self.all_diagnostics());
        let context = encode(&(&errors, &project.derives));
        self.derive_bindings(project, "bindings", &context, |it| generate(project, it, errors))
    }

    fn derive_bindings(
        &mut self,
        project: &Project,
        name: &str,
        context: &[u8],
        make: impl FnOnce(&[Report]) -> Derived + Send,
    ) -> Result<(), Error> {
        let memo = self.derive(name, context, make)?;
        let complaints: Complaints = postcard::from_bytes(&memo).unwrap_or_default();
        self.diagnostics.extend(diagnose(project, &self.reports, &complaints));
        Ok(())
    }
}

fn error_texts<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    let errors = distinct(diagnostics).into_iter().filter(|it| it.level == Level::Error);
    errors.map(|error| error.without_level().to_owned()).collect()
}

fn generate(project: &Project, reports: &[Report], mut errors: Vec<String>) -> Derived {
    let shaders: Vec<_> = reports.par_iter().filter_map(Report::shader).collect();
    let generate = |errors: &[String]| {
        bindings::generate(&bindings::Request {
            shaders: &shaders,
            derives: &project.derives,
            errors,
        })
    };
    let mut generated = generate(&errors);
    let found = [(true, &generated.errors), (false, &generated.warnings)].into_iter();
    let complaints: Complaints = found
        .flat_map(|(is_error, list)| {
            list.iter().map(move |(index, problem)| (is_error, *index, problem))
        })
        .map(|(is_error, index, problem)| (is_error, shaders[index].name.clone(), problem.clone()))
        .collect();
    if !generated.errors.is_empty() {
        errors.extend(error_texts(&diagnose(project, reports, &complaints)));
        generated = generate(&errors);
    }
    let files = generated.files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    let memo = if complaints.is_empty() { Vec::new() } else { encode(&complaints) };
    Derived { files, memo }
}

fn diagnose(project: &Project, reports: &[Report], complaints: &Complaints) -> Vec<Diagnostic> {
    let sources = Sources::default();
    let render = |(is_error, shader, problem): &(bool, String, Problem)| {
        let report = &reports[reports.binary_search_by(|report| report.name.cmp(shader)).ok()?];
        let level = if *is_error { Level::Error } else { Level::Warning };
        let mut diagnostic = Diagnostic::render(
            level,
            problem,
            &Reader::new(&sources, &report.roots, &project.base),
        );
        diagnostic.shader = Some(shader.clone());
        diagnostic.in_source = true;
        Some(diagnostic)
    };
    complaints.iter().filter_map(render).collect()
}
