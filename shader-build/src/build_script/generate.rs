//! Running the generator of bindings on a finished build, when its input has changed.

use rayon::prelude::*;

use crate::bindings;
use crate::config::Project;
use crate::driver::{self, Derived, Outcome, Report};
use crate::model::diagnostic::{Diagnostic, Error, Level, distinct};
use crate::model::problem::Problem;
use crate::model::source::{Reader, Sources};

/// The generator's complaints, each with the name of its shader.
type Complaints = Vec<(bool, String, Problem)>;

/// Generates the bindings beside the artifacts, and adds what the generator finds to `outcome`.
pub fn write_bindings(project: &Project, outcome: &mut Outcome) -> Result<(), Error> {
    let errors = outcome.all_diagnostics().filter(|diagnostic| diagnostic.level == Level::Error);
    let errors: Vec<_> = distinct(errors).into_iter().map(error_text).collect();
    let context = driver::encode(&(&errors, &project.derives));
    derive(project, outcome, "bindings", &context, |reports| generate(project, reports, errors))
}

/// Only adds what the generator finds to `outcome`.
pub fn check_bindings(project: &Project, outcome: &mut Outcome) -> Result<(), Error> {
    let make = |reports: &[Report]| Derived {
        files: Vec::new(),
        ..generate(project, reports, Vec::new())
    };
    derive(project, outcome, "checked bindings", &driver::encode(&project.derives), make)
}

fn derive(
    project: &Project,
    outcome: &mut Outcome,
    name: &str,
    context: &[u8],
    make: impl FnOnce(&[Report]) -> Derived + Send,
) -> Result<(), Error> {
    let memo = outcome.derive(name, context, make)?;
    let complaints: Complaints = postcard::from_bytes(&memo).unwrap_or_default();
    let found = diagnose(project, &outcome.reports, &complaints);
    outcome.diagnostics.extend(found);
    Ok(())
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
        let diagnostics = diagnose(project, reports, &complaints);
        errors.extend(diagnostics.iter().filter(|it| it.level == Level::Error).map(error_text));
        generated = generate(&errors);
    }
    let files = generated.files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    let memo = if complaints.is_empty() { Vec::new() } else { driver::encode(&complaints) };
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

/// rustc and cargo each put their own "error" in front.
pub fn error_text(diagnostic: &Diagnostic) -> String {
    let text = diagnostic.to_string();
    text.split_once(": ").map_or(text.clone(), |(_, rest)| rest.to_owned())
}
