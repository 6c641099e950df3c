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
        let make = |reports: &[Report]| generate(project, reports, None);
        // No complaint depends on the value of a constant, which is what is edited most.
        let memo =
            self.derive_by(Report::outline, "checked bindings", &encode(&project.derives), make)?;
        self.add_complaints(project, &memo);
        Ok(())
    }

    /// Also writes them beside the artifacts.
    pub(super) fn write_bindings(&mut self, project: &Project) -> Result<(), Error> {
        let errors = error_texts(self.all_diagnostics());
        let context = encode(&(&errors, &project.derives));
        let memo = self.derive("bindings", &context, |it| generate(project, it, Some(errors)))?;
        self.add_complaints(project, &memo);
        Ok(())
    }

    fn add_complaints(&mut self, project: &Project, memo: &[u8]) {
        let complaints: Complaints = postcard::from_bytes(memo).unwrap_or_default();
        self.diagnostics.extend(diagnose(project, &self.reports, &complaints));
    }
}

fn error_texts<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    let errors = distinct(diagnostics).into_iter().filter(|it| it.level == Level::Error);
    errors.map(|error| error.without_level().to_owned()).collect()
}

/// `errors` go into the files. With none, there are no files.
fn generate(project: &Project, reports: &[Report], errors: Option<Vec<String>>) -> Derived {
    let (wants_files, mut errors) = (errors.is_some(), errors.unwrap_or_default());
    let shaders: Vec<_> = reports.par_iter().filter_map(Report::shader).collect();
    let generate = |errors: &[String]| {
        bindings::generate(&bindings::Request {
            shaders: &shaders,
            derives: &project.derives,
            errors,
            wants_files,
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
    if wants_files && !generated.errors.is_empty() {
        errors.extend(error_texts(&diagnose(project, reports, &complaints)));
        generated = generate(&errors);
    }
    let memo = if complaints.is_empty() { Vec::new() } else { encode(&complaints) };
    Derived { files: generated.files, memo }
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
