//! Warnings about a project as a whole: settings and paths that come to nothing.

use super::discover::Candidate;
use super::report::Report;
use super::request::Request;
use crate::config::Project;
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::problem::Problem;

pub fn missing_folders(project: &Project) -> Vec<Diagnostic> {
    let missing = project.include.iter().chain(project.packages.values()).filter(|it| !it.is_dir());
    missing
        .map(|it| {
            Diagnostic::plain(
                Level::Warning,
                format!("there is no folder {} to import from", it.display()),
            )
        })
        .collect()
}

pub fn unused_rules(project: &Project, candidates: &[Candidate]) -> Vec<Diagnostic> {
    let names: Vec<_> = candidates.iter().map(|candidate| candidate.name.as_str()).collect();
    let unused = project.rules.unused(&names).into_iter();
    let warnings = unused.filter_map(|rule| {
        let name = rule.scope.shaders.as_deref().filter(|name| !project.excludes(name))?;
        let problem = Problem::new(format!("{} matches no shader", rule.title));
        let problem = problem.note("a shader's name is its path under `dir`, less extensions");
        Some(Diagnostic::unplaced(
            Level::Warning,
            problem.suggest(name, names.iter().copied().take(1000)),
        ))
    });
    warnings.collect()
}

/// A file that was asked for by name must be a shader, and a folder ought to hold one.
pub fn empty_inputs(project: &Project, request: &Request, reports: &[Report]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for report in reports.iter().filter(|it| !it.is_shader() && it.diagnostics.is_empty()) {
        for path in report
            .probed_paths()
            .filter(|path| project.inputs.contains(path) || request.only.as_ref() == Some(path))
        {
            let problem = Problem::new(format!(
                "{} has no entry point, so it can only be imported",
                path.display()
            ));
            let mut diagnostic = Diagnostic::unplaced(Level::Warning, problem);
            diagnostic.file = Some(path);
            diagnostics.push(diagnostic);
        }
    }
    let needs_one = request.shard.is_none() && !project.is_library();
    if diagnostics.is_empty() && needs_one && !reports.iter().any(Report::is_shader) {
        let places: Vec<_> =
            project.inputs.iter().map(|input| input.display().to_string()).collect();
        diagnostics.push(Diagnostic::plain(
            Level::Warning,
            format!(
                "no file in {} has an entry point, apart from any that are excluded",
                places.join(", ")
            ),
        ));
    }
    diagnostics
}
