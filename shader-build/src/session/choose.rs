//! Telling shaders from the files that are only imported. None of it runs a compiler.

use super::context::Context;
use super::discover::Candidate;
use super::file_names::classify;
use super::plan::{self, Resolved};
use super::{letter_case, pasted, pool};
use crate::front;
use crate::model::problem::Problem;
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::Reader;
use crate::unit::Input;

/// Calls `visit` until it returns true, and says whether it did.
pub fn for_each_variant(
    context: &Context,
    candidate: &Candidate,
    language: Language,
    file: &ShaderFile,
    reader: &Reader,
    mut visit: impl FnMut(&Input) -> Result<bool, Problem>,
) -> Result<bool, Problem> {
    let Resolved { settings, variants } = &plan::resolve(context, &candidate.name, language)?;
    reader.bytes(&file.path)?;
    for values in variants {
        let defines = &settings.defines.clone().into_iter().chain(values.clone()).collect();
        let input = Input { file, defines, settings, reader, tools: &context.tools };
        if pool::guarded(|| visit(&input))? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_entry_point(
    context: &Context,
    candidate: &Candidate,
    language: Language,
    file: &ShaderFile,
    reader: &Reader,
) -> Result<bool, Problem> {
    for_each_variant(context, candidate, language, file, reader, |input| {
        front::has_entry_point(language, input)
    })
}

pub fn is_shader(context: &Context, candidate: &Candidate) -> bool {
    !matches!(files(context, candidate, &context.reader(candidate)), Ok(None))
}

/// The candidate's files that have an entry point, and their language.
pub fn files(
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
    if has_entry_point(context, candidate, *language, file, reader) != Ok(false) {
        return None;
    }
    let mut found = None;
    for_each_variant(context, candidate, *language, file, reader, |input| {
        found = front::lost_entry_point(*language, input);
        Ok(found.is_some())
    })
    .ok()?;
    Some(pasted::explain(letter_case::explain(found?, &reader.probes(), reader), reader))
}
