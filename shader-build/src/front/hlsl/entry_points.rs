//! Which functions are entry points: `main` by the file's name, those that are marked, and those
//! that the settings list.

use std::rc::Rc;

use shader_runtime::Stage;

use super::edits::Edits;
use super::setup;
use crate::front::compiled::{Declarations, Function, Variable};
use crate::front::preprocess::{Token, tokens};
use crate::model::problem::Problem;
use crate::spirv::reflect::MAX_ENTRY_POINTS;
use crate::tools::dxc::is_in_library;
use crate::unit::Input;

/// Each stage with its name in `[shader("…")]`.
const STAGES: &[(Stage, &str)] = &[
    (Stage::Vertex, "vertex"),
    (Stage::Fragment, "pixel"),
    (Stage::Compute, "compute"),
    (Stage::Geometry, "geometry"),
    (Stage::TessellationControl, "hull"),
    (Stage::TessellationEvaluation, "domain"),
    (Stage::Task, "amplification"),
    (Stage::Mesh, "mesh"),
    (Stage::RayGeneration, "raygeneration"),
    (Stage::Intersection, "intersection"),
    (Stage::AnyHit, "anyhit"),
    (Stage::ClosestHit, "closesthit"),
    (Stage::Miss, "miss"),
    (Stage::Callable, "callable"),
    (Stage::Node, "node"),
];

pub struct Entry {
    pub name: String,
    pub stage: Stage,
    /// Its stage as `[shader("…")]` names it.
    mark: &'static str,
}

/// It looks into every branch, since an entry point may exist in only some variants.
pub fn has_entry_point(input: &Input) -> Result<bool, Problem> {
    if input.file.stage.is_some() {
        return Ok(true);
    }
    let listed = &input.settings.entry_points;
    let starts_one = |three: [&str; 3]| match three {
        ["[", "shader", "("] => true,
        // A list with a slip in it should be an error, and not leave the file out.
        ["[", "numthreads", "("] => !listed.is_empty(),
        [")", ":", semantic] => !listed.is_empty() && semantic.starts_with("SV_"),
        [_, name, "("] => listed.contains_key(name),
        _ => false,
    };
    let has_one = |tokens: &mut dyn Iterator<Item = Token>| {
        let mut recent: [Rc<str>; 3] = Default::default();
        tokens.map(|token| token.text).any(|text| {
            recent.rotate_left(1);
            recent[2] = text;
            starts_one(recent.each_ref().map(|text| &**text))
        })
    };
    Ok(match setup::read(input) {
        Ok(flat) => has_one(&mut flat.tokens.into_iter().chain(tokens(&flat.text, 0))),
        // A header need not stand alone, and a shader's fault is reported when it is compiled.
        Err(_) => input
            .reader
            .lossy_text(&input.file.path)?
            .is_some_and(|it| has_one(&mut tokens(it.text(), 0))),
    })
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

    let main = input.file.entry_point.as_deref().unwrap_or("main");
    let mut entries: Vec<Entry> = Vec::new();
    for function in &source.functions {
        let name = name(function);
        let by_file = input.file.stage.filter(|_| name == main);
        let Some(stage) = marked_stage(source, function)?.or(listed.get(name).copied()).or(by_file)
        else {
            continue;
        };
        let is_new = entries.iter().all(|entry| entry.name != name);
        if let Some(&(_, mark)) = STAGES.iter().find(|it| it.0 == stage && is_ours(stage) && is_new)
        {
            entries.push(Entry { name: name.to_owned(), stage, mark });
        }
        // Each is compiled by itself, so reflection never sees them together.
        if entries.len() > MAX_ENTRY_POINTS {
            let message = format!("entry points are past the limit of {MAX_ENTRY_POINTS}");
            let span = source.flat.tokens[function.result.name].span.clone();
            return Err(source.flat.map.problem(message, span));
        }
    }
    if entries.is_empty() {
        let first = match input.file.stage {
            Some(_) => format!("call the entry point `{main}`"),
            None => "name the file as `x.frag.hlsl`".to_owned(),
        };
        return Err(missing(main).help(format!(
            "{first}, mark a function with `[shader(\"pixel\")]`, or list it under `entry-points`"
        )));
    }
    Ok(entries)
}

fn marked_stage(source: &Declarations, function: &Function) -> Result<Option<Stage>, Problem> {
    let Some((at, arguments)) = source.attribute(&function.result.lead, "shader") else {
        return Ok(None);
    };
    let mark = source.text(arguments.start).trim_matches('"');
    let known = STAGES.iter().find(|(_, known)| *known == mark).ok_or_else(|| {
        let problem = source
            .flat
            .map
            .problem(format!("there is no stage `{mark}`"), source.flat.tokens[at].span.clone());
        problem.suggest(mark, STAGES.iter().map(|(_, mark)| *mark))
    })?;
    Ok(Some(known.0))
}

/// Marks those of `entries` that a library would not know otherwise.
pub fn add_marks<'a>(mut edits: Edits<'a>, entries: &[Entry]) -> Edits<'a> {
    let source = edits.source;
    for Function { result: Variable { lead, name, .. }, .. } in &source.functions {
        let entry =
            entries.iter().find(|it| is_in_library(it.stage) && it.name == source.text(*name));
        if let (Some(entry), None) = (entry, source.attribute(lead, "shader")) {
            edits.before(lead.start, &format!("[shader(\"{}\")]", entry.mark));
        }
    }
    edits
}

/// Leaves `entry` as the only function with a mark, where the marks decide what is compiled.
pub fn mark_alone<'a>(mut edits: Edits<'a>, entry: &Entry) -> Edits<'a> {
    let source = edits.source;
    let others = source
        .functions
        .iter()
        .filter(|it| is_in_library(entry.stage) && source.text(it.result.name) != entry.name);
    for (at, arguments) in others.filter_map(|it| source.attribute(&it.result.lead, "shader")) {
        edits.replace(at - 1..arguments.end + 2, "");
    }
    add_marks(edits, std::slice::from_ref(entry))
}
