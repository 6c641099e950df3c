//! Which functions are entry points: `main` by the file's name, those that are marked, and those
//! that the settings list.

use shader_runtime::Stage;

use super::edits::Edits;
use crate::front::compiled::{Declarations, Function};
use crate::front::preprocess::{flatten, tokens};
use crate::problem::Problem;
use crate::unit::Input;

/// Each stage with its name in `[shader("…")]` and in a profile.
const STAGES: &[(Stage, &str, &str)] = &[
    (Stage::Vertex, "vertex", "vs"),
    (Stage::Fragment, "pixel", "ps"),
    (Stage::Compute, "compute", "cs"),
    (Stage::Geometry, "geometry", "gs"),
    (Stage::TessellationControl, "hull", "hs"),
    (Stage::TessellationEvaluation, "domain", "ds"),
    (Stage::Task, "amplification", "as"),
    (Stage::Mesh, "mesh", "ms"),
    (Stage::RayGeneration, "raygeneration", "lib"),
    (Stage::Intersection, "intersection", "lib"),
    (Stage::AnyHit, "anyhit", "lib"),
    (Stage::ClosestHit, "closesthit", "lib"),
    (Stage::Miss, "miss", "lib"),
    (Stage::Callable, "callable", "lib"),
];

pub struct Entry {
    pub name: String,
    pub stage: Stage,
    /// Its stage as `[shader("…")]` names it.
    pub mark: &'static str,
    /// How its profile starts.
    pub profile: &'static str,
}

impl Entry {
    /// Ray tracing stages are compiled as libraries, which know entry points only by their marks.
    pub fn is_in_library(&self) -> bool {
        self.profile == "lib"
    }
}

/// It looks into every branch, since an entry point may exist in only some variants.
pub fn has_entry_point(input: &Input) -> Result<bool, Problem> {
    if input.file.stage.is_some() {
        return Ok(true);
    }
    let text = match flatten(input, &super::FOR_SPIRV) {
        Ok(flat)
            if flat
                .tokens
                .windows(3)
                .any(|it| it[0].is("[") && it[1].is("shader") && it[2].is("(")) =>
        {
            return Ok(true);
        }
        Ok(flat) => flat.text,
        // A header need not stand alone, and a shader's fault is reported when it is compiled.
        Err(_) => {
            input.reader.text(&input.file.path)?.map(|it| it.text().to_owned()).unwrap_or_default()
        }
    };
    let listed = &input.settings.entry_points;
    let (mut second_last, mut last) = Default::default();
    Ok(tokens(&text, 0).any(|token| {
        let before = (
            std::mem::replace(&mut second_last, std::mem::replace(&mut last, token.text.clone())),
            &*second_last,
        );
        let (earlier, previous): (&str, &str) = (&before.0, before.1);
        // A list with a slip in it should be an error, and not leave the file out.
        let is_plainly_one = previous == "numthreads"
            || (earlier, previous) == (")", ":") && token.text.starts_with("SV_");
        token.is("(") && ((earlier, previous) == ("[", "shader") || listed.contains_key(previous))
            || is_plainly_one && !listed.is_empty()
    }))
}

/// In the order of the source.
pub fn find(source: &Declarations, input: &Input) -> Result<Vec<Entry>, Problem> {
    let name = |function: &Function| source.text(function.result.name);
    let missing = |wanted: &str| {
        let problem = Problem::new(format!("there is no function `{wanted}` to be an entry point"));
        problem.at(input.file.path.at(0..0)).suggest(wanted, source.functions.iter().map(name))
    };
    let listed = &input.settings.entry_points;
    let is_ours = |stage: Stage| input.file.stage.is_none_or(|own| own == stage);
    if let Some((wanted, _)) =
        listed.iter().find(|(it, stage)| is_ours(**stage) && source.function(it).is_none())
    {
        return Err(missing(wanted));
    }

    let mut entries: Vec<Entry> = Vec::new();
    for function in &source.functions {
        let name = name(function);
        let by_file = input.file.stage.filter(|_| name == "main");
        let Some(stage) = marked_stage(source, function)?.or(listed.get(name).copied()).or(by_file)
        else {
            continue;
        };
        let is_new = entries.iter().all(|entry| entry.name != name);
        if let Some(&(_, mark, profile)) =
            STAGES.iter().find(|it| it.0 == stage && is_ours(stage) && is_new)
        {
            entries.push(Entry { name: name.to_owned(), stage, mark, profile });
        }
    }
    if entries.is_empty() {
        return Err(missing("main").help("name the file as `x.frag.hlsl`, mark a function with `[shader(\"pixel\")]`, or list it under `entry-points`"));
    }
    Ok(entries)
}

fn marked_stage(source: &Declarations, function: &Function) -> Result<Option<Stage>, Problem> {
    let Some((at, arguments)) = source.attribute(&function.result.lead, "shader") else {
        return Ok(None);
    };
    let mark = source.text(arguments.start).trim_matches('"');
    let known = STAGES.iter().find(|(_, known, _)| *known == mark).ok_or_else(|| {
        let problem = source
            .flat
            .map
            .problem(format!("there is no stage `{mark}`"), source.flat.tokens[at].span.clone());
        problem.suggest(mark, STAGES.iter().map(|(_, mark, _)| *mark))
    })?;
    Ok(Some(known.0))
}

/// Leaves `entry` as the only function with a mark, where the marks decide what is compiled.
pub fn alone<'a>(mut edits: Edits<'a>, entry: &Entry) -> Edits<'a> {
    let source = edits.source;
    let others = source
        .functions
        .iter()
        .filter(|it| entry.is_in_library() && source.text(it.result.name) != entry.name);
    for (at, arguments) in
        others.filter_map(|function| source.attribute(&function.result.lead, "shader"))
    {
        edits.replace(at - 1..arguments.end + 2, "");
    }
    edits
}
