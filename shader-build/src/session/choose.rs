//! Telling shaders from the files that are only imported. None of it runs a compiler.

use super::context::Context;
use super::discover::Candidate;
use super::resolved::{Resolved, Run};
use super::{letter_case, pasted, pool, pragma};
use crate::front;
use crate::model::problem::Problem;
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::Reader;
use crate::sort::Sort;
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
    let resolved = Resolved::new(context.project, candidate, language)?;
    reader.bytes(&file.path)?;
    for run @ Run { settings, targets, .. } in &resolved.runs() {
        for defines in resolved.variants.iter().map(|values| run.defines(values)) {
            let input =
                Input { file, defines: &defines, settings, targets, reader, tools: &context.tools };
            if pool::guarded(|| visit(&input))? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The file with the stage that its text may give it, if it has an entry point.
fn as_shader(
    context: &Context,
    candidate: &Candidate,
    (language, file): &(Language, ShaderFile),
    reader: &Reader,
) -> Result<Option<ShaderFile>, Problem> {
    let mut file = file.clone();
    if file.stage.is_none() && matches!(language, Language::Glsl | Language::Hlsl) {
        let source = reader.bytes(&file.path)?;
        file.stage = pragma::stage(source.as_ref().map_or("", |it| it.text()), &file.path)?;
    }
    let has_one = |input: &Input| front::has_entry_point(*language, input);
    Ok(for_each_variant(context, candidate, *language, &file, reader, has_one)?.then_some(file))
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
    let mut chosen: Vec<(Language, ShaderFile)> = Vec::new();
    let (compiled, sources): (Vec<_>, Vec<_>) =
        candidate.files.iter().partition(|(language, _)| *language == Language::Spirv);
    for both @ (language, named) in sources.into_iter().chain(compiled) {
        // Many projects commit `lit.vert.spv` beside `lit.vert`.
        let is_its_source = |(other_language, other): &(Language, ShaderFile)| {
            *other_language != Language::Spirv
                && named.stage.zip(other.stage).is_none_or(|(a, b)| a == b)
        };
        if *language == Language::Spirv && chosen.iter().any(is_its_source) {
            continue;
        }
        let Some(file) = as_shader(context, candidate, both, reader)? else { continue };
        let joins = |(other_language, other): &&(Language, ShaderFile)| {
            other_language == language && other.stage.zip(file.stage).is_some_and(|(a, b)| a != b)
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
    chosen.order_by_key(|(_, file)| file.stage);
    let language = chosen.first().map(|(language, _)| *language);
    Ok(language.map(|language| (language, chosen.into_iter().map(|(_, file)| file).collect())))
}

/// Why a file of the candidate looks like a shader, if it has no entry point.
pub fn resemblance(
    context: &Context,
    candidate: &Candidate,
    both @ (language, file): &(Language, ShaderFile),
    reader: &Reader,
) -> Option<Problem> {
    if !candidate.is_near_miss && as_shader(context, candidate, both, reader) != Ok(None) {
        return None;
    }
    if candidate.is_near_miss || *language == Language::Glsl {
        let source = reader.bytes(&file.path).ok()??;
        let span = front::sign_of_a_shader(*language, source.text())?;
        return Some(Problem::new("its name is not a shader's").at(file.path.at(span)).help(
            "end it in `.wgsl`, or in a stage as in `x.frag`, `x.frag.glsl` and `x.frag.hlsl`, or say what it is under `files`",
        ));
    }
    let mut found = None;
    for_each_variant(context, candidate, *language, file, reader, |input| {
        found = front::lost_entry_point(*language, input);
        Ok(found.is_some())
    })
    .ok()?;
    Some(pasted::explain(letter_case::explain(found?, &reader.probes(), reader), reader))
}
