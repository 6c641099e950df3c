//! Which functions are entry points: those that are marked, those that the settings list, and
//! `main` in a file that has a stage.

use shader_runtime::Stage;

use super::files::{Files, read};
use crate::front::compiled::{Declarations, Function};
use crate::front::preprocess::{Token, sign_of_a_shader, tokens};
use crate::model::problem::Problem;
use crate::tools::slangc::STAGES;
use crate::unit::Input;

pub fn has_entry_point(input: &Input) -> Result<bool, Problem> {
    if is_part_of_a_module(input)? {
        return Ok(false);
    }
    let listed = &input.settings.entry_points;
    let has_one = |tokens: &[Token]| {
        tokens.array_windows().any(|[name, open, argument]| {
            let is_mark =
                name.text.eq_ignore_ascii_case("shader") && argument.text.starts_with('"');
            open.is("(") && (is_mark || listed.contains_key(&*name.text))
        })
    };
    Ok(match read(input) {
        _ if input.file.stage.is_some() => true,
        Ok(files) => files.list.iter().any(|it| it.is_own && has_one(&it.flat.tokens)),
        // A header need not stand alone, and a shader's fault is reported when it is compiled.
        Err(_) => (input.reader.lossy_text(&input.file.path)?)
            .is_some_and(|it| has_one(&Vec::from_iter(tokens(it.text(), 0)))),
    })
}

/// The entry points of such a file are those of the module that has an `__include` of it.
fn is_part_of_a_module(input: &Input) -> Result<bool, Problem> {
    let source = input.reader.lossy_text(&input.file.path)?;
    let says_so = |line: &str| line.trim().starts_with("implementing ") && line.contains(';');
    Ok(source.is_some_and(|it| it.text().lines().any(says_so)))
}

pub fn lost_entry_point(input: &Input, text: &str) -> Option<Problem> {
    let span = sign_of_a_shader(text).filter(|_| is_part_of_a_module(input) == Ok(false))?;
    let problem = Problem::new("nothing gives the stage of its entry point");
    Some(problem.at(input.file.path.at(span)).help(
        "mark the function with `[shader(\"fragment\")]`, name the file as `x.frag.slang`, or list it under `entry-points`",
    ))
}

/// slangc finds the marked ones by itself, unless it is told of any.
pub fn options(
    files: &Files,
    sources: &[Declarations],
    input: &Input,
) -> Result<Vec<String>, Problem> {
    let (listed, file_stage) = (&input.settings.entry_points, input.file.stage);
    if listed.is_empty() && file_stage.is_none() {
        return Ok(Vec::new());
    }
    let own = files.list.iter().zip(sources).filter(|(file, _)| file.is_own);
    let functions = own.flat_map(|(_, source)| {
        source.functions.iter().map(|it| (source.text(it.result.name), marked_stage(source, it)))
    });
    let functions: Vec<_> = functions.collect();
    let missing = |wanted: &str| {
        let problem = Problem::new(format!("there is no function `{wanted}` to be an entry point"));
        problem.at(input.file.path.at(0..0)).suggest(wanted, functions.iter().map(|it| it.0))
    };
    let is_ours = |stage: &Stage| file_stage.is_none_or(|own| own == *stage);
    let is_absent = |name: &str| functions.iter().all(|it| it.0 != name);
    if let Some((name, _)) = listed.iter().find(|(name, stage)| is_ours(stage) && is_absent(name)) {
        return Err(missing(name));
    }

    let (main, mut options) = (input.file.entry_point.as_deref().unwrap_or("main"), Vec::new());
    for &(name, marked) in &functions {
        let stage = marked.or(listed.get(name).copied()).or(file_stage.filter(|_| name == main));
        if let Some((_, stage)) = STAGES.iter().find(|it| Some(it.0) == stage && is_ours(&it.0)) {
            options.extend(["-entry", name, "-stage", stage].map(String::from));
        }
    }
    if options.is_empty() { Err(missing(main)) } else { Ok(options) }
}

fn marked_stage(source: &Declarations, function: &Function) -> Option<Stage> {
    let marks = ["shader", "Shader"].map(|it| source.attribute(&function.result.lead, it));
    let (_, arguments) = marks.into_iter().flatten().next()?;
    let mark = source.text(arguments.start).trim_matches('"');
    STAGES.iter().find(|(_, name)| *name == mark).map(|(stage, _)| *stage)
}
