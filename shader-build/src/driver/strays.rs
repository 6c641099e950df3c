//! Files that look like shaders, but that no shader is made of.
//!
//! A file with no entry point is taken for something to import. So one slip, such as `@fragmnet` or
//! a name with no stage, would take a shader out of the build without a word.

use std::collections::HashSet;
use std::path::PathBuf;

use super::discover::{Candidate, classify};
use super::origin::real;
use super::{Context, Report, job, letter_case, pasted};
use crate::front;
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::problem::Problem;
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::Reader;

/// Headers, and what other tools call their shaders.
const OTHER_EXTENSIONS: &[&str] = &[
    "glsl", "glsli", "hlsli", "fx", "slang", "shader", "vs", "fs", "gs", "ps", "vsh", "fsh", "gsh",
    "psh", "vrt", "frg", "vertex", "fragment", "pixel", "compute", "geometry", "tcs", "tes",
];
const MISTYPED_EXTENSIONS: &[&str] = &["wgsl", "wesl", "hlsl", "glsl", "vert", "frag", "comp"];

/// The likely language of a file whose name is nearly a shader's.
pub fn language_of_near_miss(file_name: &str) -> Option<Language> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    let extension = extension.to_ascii_lowercase();
    // `sky.wgsl~` is an editor's backup.
    let is_word = extension.len() >= 3 && extension.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_slip = |known: &&&str| is_word && strsim::osa_distance(known, &extension) == 1;
    let language = match extension.as_str() {
        // Notepad adds this.
        "txt" => classify(stem)?.1,
        known if OTHER_EXTENSIONS.contains(&known) => Language::Glsl,
        _ => classify(&format!("x.vert.{}", MISTYPED_EXTENSIONS.iter().find(is_slip)?))?.1,
    };
    (language != Language::Spirv).then_some(language)
}

/// Why a file of the candidate looks like a shader, if it has no entry point.
pub fn resemblance(
    context: &Context,
    candidate: &Candidate,
    (language, file): &(Language, ShaderFile),
    reader: &Reader,
) -> Option<Problem> {
    if classify(&file.path.relative).is_none() {
        let source = reader.bytes(&file.path).ok()??;
        let span = front::sign_of_a_shader(*language, source.text())?;
        return Some(Problem::new("its name is not a shader's").at(file.path.at(span)).help(
            "end it in `.wgsl`, or in a stage as in `x.frag`, `x.frag.glsl` and `x.frag.hlsl`",
        ));
    }
    if job::has_entry_point(context, candidate, *language, file, reader) != Ok(false) {
        return None;
    }
    let mut found = None;
    job::for_each_variant(context, candidate, *language, file, reader, |input| {
        found = front::lost_entry_point(*language, input);
        Ok(found.is_some())
    })
    .ok()?;
    Some(pasted::explain(letter_case::explain(found?, &reader.probes(), reader), reader))
}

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
        let is_mixed = candidate.files.len() > 1 && languages().any(|it| it != Language::Hlsl);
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
        || (context.request.shard.is_some() && all.iter().any(|it| job::is_shader(context, it)));
    let level = if has_shaders { Level::Warning } else { Level::Error };
    let mut unowned = Vec::new();
    for (candidate, file, index) in suspects {
        let (reader, path) = (context.reader(candidate), &file.1.path);
        if imported.contains(&real(&candidate.roots.resolve(path))) {
            continue;
        }
        let Some(mut problem) = resemblance(context, candidate, file, &reader) else { continue };
        let (shown, cause) = (reader.display(path), &problem.message);
        problem.message = format!("{shown} looks like a shader, but is not built: {cause}");
        if !has_shaders {
            problem = problem.note("no other file is a shader either");
        } else if context.project.manifest.is_some() {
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
            Err(_) if job::is_shader(context, candidate) => {
                let reader = context.reader(candidate);
                for (language, file) in &candidate.files {
                    job::for_each_variant(context, candidate, *language, file, &reader, |input| {
                        front::read_includes(*language, input);
                        Ok(false)
                    })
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
