//! The notes that there are, and their syntax.

use std::ops::Range;

use shader_runtime::{Stage, Stages};

use crate::model::problem::Problem;

const MARKER: &str = "shader-build";

const NAMES: &[&str] = &[
    "unfilterable",
    "non-filtering",
    "dynamic-offset",
    "visibility",
    "instance",
    "format",
    "depth",
    "comparison",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Unfilterable,
    NonFiltering,
    DynamicOffset,
    Visibility(Stages),
    Instance,
    Format(String),
    Depth,
    Comparison,
}

impl Note {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unfilterable => "unfilterable",
            Self::NonFiltering => "non-filtering",
            Self::DynamicOffset => "dynamic-offset",
            Self::Visibility(_) => "visibility",
            Self::Instance => "instance",
            Self::Format(_) => "format",
            Self::Depth => "depth",
            Self::Comparison => "comparison",
        }
    }

    /// What it may stand above.
    pub fn subject(&self) -> &'static str {
        match self {
            Self::Unfilterable => "a sampled texture of floats",
            Self::NonFiltering => "a sampler that does not compare",
            Self::DynamicOffset => "a uniform or storage buffer that is no binding array",
            Self::Visibility(_) => "a binding or immediates",
            Self::Instance => "a struct of vertex inputs, or a vertex input that is in no struct",
            Self::Format(_) => "a vertex input, or a storage texture that declares no format",
            Self::Depth => "a sampled texture of floats in GLSL, HLSL or SPIR-V",
            Self::Comparison => "a sampler in GLSL, HLSL or SPIR-V",
        }
    }

    pub fn is_for_vertex_inputs(&self) -> bool {
        matches!(self, Self::Instance | Self::Format(_))
    }
}

pub fn is_mentioned(text: &str) -> bool {
    text.contains(MARKER)
}

/// What follows `shader-build:` on a line of a comment.
pub fn after_marker(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(MARKER)?.trim_start().strip_prefix(':')
}

/// The notes of one line, which commas or blanks part, each with its bytes there.
pub fn parse(line: &str) -> Vec<(Result<Note, Problem>, Range<usize>)> {
    let is_gap = |letter: char| letter == ',' || letter.is_whitespace();
    let mut notes = Vec::new();
    let mut rest = line.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let start = line.len() - rest.len();
        let (name, after) =
            rest.split_at(rest.find(|it| is_gap(it) || it == '(').unwrap_or(rest.len()));
        let note;
        (note, rest) = match after.trim_start().strip_prefix('(').map(|it| it.split_once(')')) {
            None => (one(name, None), after),
            Some(Some((argument, after))) => (one(name, Some(argument.trim())), after),
            Some(None) => (Err(Problem::new(format!("the note `{name}` lacks its `)`"))), ""),
        };
        let is_fault = note.is_err();
        notes.push((note, start..line.len() - rest.len()));
        rest = if is_fault { "" } else { rest.trim_start_matches(is_gap) };
    }
    if notes.is_empty() {
        notes.push((
            Err(Problem::new("the note is empty").suggest("", NAMES.iter().copied())),
            0..0,
        ));
    }
    notes
}

fn one(name: &str, argument: Option<&str>) -> Result<Note, Problem> {
    let lacks =
        |example| Problem::new(format!("the note `{name}` needs a value, as in `{example}`"));
    Ok(match (name, argument) {
        ("unfilterable", None) => Note::Unfilterable,
        ("non-filtering", None) => Note::NonFiltering,
        ("dynamic-offset", None) => Note::DynamicOffset,
        ("instance", None) => Note::Instance,
        ("depth", None) => Note::Depth,
        ("comparison", None) => Note::Comparison,
        ("visibility", None | Some("")) => return Err(lacks("visibility(vertex, fragment)")),
        ("visibility", Some(stages)) => Note::Visibility(parse_stages(stages)?),
        ("format", None | Some("")) => return Err(lacks("format(unorm8x4)")),
        ("format", Some(format)) => Note::Format(super::formats::known(format)?),
        _ if NAMES.contains(&name) => {
            return Err(Problem::new(format!("the note `{name}` takes no value")));
        }
        _ => {
            let problem = Problem::new(format!("unknown note `{name}`"));
            return Err(problem.suggest(name, NAMES.iter().copied()));
        }
    })
}

fn parse_stages(list: &str) -> Result<Stages, Problem> {
    let words = list.split([',', '|', ' ']).filter(|word| !word.is_empty());
    let stages = words.map(|word| {
        Stage::from_name(word).ok_or_else(|| {
            Problem::new(format!("unknown stage `{word}` in the note `visibility`"))
                .suggest(word, Stage::ALL.iter().map(|stage| stage.name()))
        })
    });
    stages.collect()
}
