//! Files that look like shaders, but that no shader is made of.
//!
//! A file with no entry point is taken for something to import. So one slip, such as `@fragmnet` or
//! a name with no stage, would take a shader out of the build without a word.

use std::collections::HashSet;
use std::path::PathBuf;

use super::choose;
use super::context::Context;
use super::discover::Candidate;
use super::file_names::is_other_language;
use super::origin::real;
use super::report::Report;
use crate::front;
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::shader::Language;

/// `all` are the candidates, of which `reports` may cover a shard. `others` are the files that did
/// not become candidates. A warning goes to its file's report if that has one, or else is returned.
pub fn warn(
    context: &Context,
    all: &[Candidate],
    others: &[Candidate],
    reports: &mut [Report],
) -> Vec<Diagnostic> {
    let mut suspects = Vec::new();
    for candidate in all {
        let Ok(index) = reports.binary_search_by(|it| it.name.cmp(&candidate.name)) else {
            continue;
        };
        let report = &reports[index];
        // `sky.wgsl` can hide behind `sky.frag`, while `sky.hlsl` is a header of `sky.frag.hlsl`.
        let languages = || candidate.files.iter().map(|(language, _)| *language);
        let is_mixed = candidate.files.len() > 1
            && languages().any(|it| !matches!(it, Language::Hlsl | Language::Slang));
        let is_suspect = if report.is_shader() { is_mixed } else { report.record.has_warnings };
        if is_suspect {
            suspects.extend(candidate.files.iter().map(|file| (candidate, file, Some(index))));
        }
    }
    for other in others.iter().filter(|_| context.request.shard.is_none_or(|(part, _)| part == 0)) {
        suspects.extend(other.files.iter().map(|file| (other, file, None)));
    }
    if suspects.is_empty() {
        return Vec::new();
    }

    let imported = imported_files(context, all, reports);
    let has_shaders = reports.iter().any(Report::is_shader)
        || (context.request.shard.is_some() && all.iter().any(|it| choose::is_shader(context, it)));
    // Another crate may import any of a library's files, and it needs no shader of its own.
    let is_library = context.project.is_library();
    let has_shaders = has_shaders || is_library;
    let level = if has_shaders { Level::Warning } else { Level::Error };
    let mut unowned = Vec::new();
    for (candidate, file, index) in suspects {
        let (reader, path) = (context.reader(candidate), &file.1.path);
        let source = reader.bytes(path).ok().flatten();
        let text = source.as_ref().map_or("", |it| it.text());
        let is_imported = is_library || imported.contains(&real(&candidate.roots.resolve(path)));
        if (is_imported && !front::has_misspelt_stage(file.0, text))
            || is_other_language(&path.relative, text)
        {
            continue;
        }
        let Some(mut problem) = choose::resemblance(context, candidate, file, &reader) else {
            continue;
        };
        let (shown, cause) = (reader.display(path), &problem.message);
        problem.message = format!("{shown} looks like a shader, but is not built: {cause}");
        if !has_shaders {
            problem = problem.note("no other file is a shader either");
        } else if context.project.manifest.is_some() && !is_imported {
            problem = problem.note(
                "no shader imports it; if it is not meant to be built, list it under `exclude`",
            );
        }
        let diagnostic = Diagnostic::render(level, &problem, &reader);
        index.map_or(&mut unowned, |index| &mut reports[index].diagnostics).push(diagnostic);
    }
    unowned
}

/// All that the shaders read beside their own files, with no links.
fn imported_files(context: &Context, all: &[Candidate], reports: &[Report]) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    for candidate in all {
        let read: Vec<_> = match reports.binary_search_by(|it| it.name.cmp(&candidate.name)) {
            Ok(index) if reports[index].is_shader() => {
                let inputs = reports[index].record.inputs.iter();
                inputs.filter(|(_, seen)| seen.is_some()).map(|(path, _)| path.clone()).collect()
            }
            // It is in another shard.
            Err(_) if choose::is_shader(context, candidate) => {
                let reader = context.reader(candidate);
                for (language, file) in &candidate.files {
                    choose::for_each_variant(
                        context,
                        candidate,
                        *language,
                        file,
                        &reader,
                        |input| {
                            front::read_includes(*language, input);
                            Ok(false)
                        },
                    )
                    .ok();
                }
                reader.probes().into_keys().collect()
            }
            _ => continue,
        };
        let imports =
            read.iter().filter(|it| candidate.files.iter().all(|(_, own)| own.path != **it));
        paths.extend(imports.map(|path| candidate.roots.resolve(path)));
    }
    paths.iter().map(|path| real(path)).collect()
}
