//! Includes and imports that differ from their file only in letter case.
//!
//! Windows and macOS find such a file and Linux does not. Neither message is cached, since no key
//! covers the spelling of a file on disk.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::report::Report;
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::problem::Problem;
use crate::model::source::{Probes, Reader, Roots, SourcePath};
use crate::sort;

const HELP: &str = "spell it as it is on disk: on Linux, letter case matters";

/// Names the file that was meant, if `problem` is about one that `probes` did not find.
pub fn explain(mut problem: Problem, probes: &Probes, reader: &Reader) -> Problem {
    let is_blamed = |path: &&SourcePath| {
        let name = path.relative.rsplit('/').next().unwrap_or_default();
        problem.message.contains(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    };
    let missing = probes.iter().filter(|(_, found)| found.is_none()).map(|(path, _)| path);
    let mut listings = Listings::default();
    let Some(meant) = missing.filter(is_blamed).find_map(|it| listings.respell(it, reader.roots))
    else {
        return problem;
    };
    problem.message += &format!("; {} differs only in letter case", reader.display(&meant));
    problem.notes.retain(|note| !note.starts_with("help: "));
    problem.help(HELP)
}

/// Warns of the files that were found only because this disk ignores case.
pub fn warnings(reports: &[Report], base: &Path) -> Vec<Diagnostic> {
    let ignores_case = |report: &Report| {
        let (path, _) = report.record.inputs.iter().find(|(_, seen)| seen.is_some())?;
        let path = report.roots.resolve(path);
        let name = path.file_name()?.to_str()?;
        let cases = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
        Some(cases.iter().all(|name| path.with_file_name(name).exists()))
    };
    if reports.iter().find_map(ignores_case) != Some(true) {
        return Vec::new();
    }
    let (mut listings, mut messages) = (Listings::default(), Vec::new());
    for Report { record, roots, .. } in reports.iter().filter(|it| it.record.inputs.len() > 1) {
        for (path, _) in record.inputs.iter().filter(|(_, seen)| seen.is_some()) {
            let Some(meant) = listings.respell(path, roots) else { continue };
            let meant = roots.resolve(&meant);
            let meant = meant.strip_prefix(base).unwrap_or(&meant).display();
            let written = &path.relative;
            messages.push(format!("`{written}` differs in letter case from its file, {meant}"));
        }
    }
    let warn = |message| Diagnostic::unplaced(Level::Warning, Problem::new(message).help(HELP));
    sort::distinct(messages).into_iter().map(warn).collect()
}

/// The names in each folder, by their lower case.
#[derive(Default)]
struct Listings(HashMap<PathBuf, HashMap<String, Vec<String>>>);

impl Listings {
    /// The path as the disk spells it, if there is such a file and that is not as `path` spells it.
    fn respell(&mut self, path: &SourcePath, roots: &Roots) -> Option<SourcePath> {
        let mut at = roots.resolve(&SourcePath::new(path.root.clone(), ""));
        let mut parts = Vec::new();
        for part in path.relative.split('/') {
            let names = self.0.entry(at.clone()).or_insert_with(|| list(&at));
            let spelt = match names.get(&part.to_lowercase()) {
                Some(names) if names.iter().all(|name| name != part) => names.iter().min()?,
                _ => part,
            };
            at.push(spelt);
            parts.push(spelt.to_owned());
        }
        let relative = parts.join("/");
        (relative != path.relative && at.is_file())
            .then(|| SourcePath::new(path.root.clone(), relative))
    }
}

fn list(folder: &Path) -> HashMap<String, Vec<String>> {
    let mut names: HashMap<_, Vec<_>> = HashMap::new();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for name in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
        names.entry(name.to_lowercase()).or_default().push(name);
    }
    names
}
