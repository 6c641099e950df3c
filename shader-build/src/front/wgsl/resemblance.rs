//! What makes a file with no entry point look as if it was meant to have one.

use std::ops::Range;

use super::imports::STAGE_ATTRIBUTES;
use super::tokens::{self, Kind, Tokens};
use crate::model::problem::Problem;

/// What any function may carry.
const PLAIN_ATTRIBUTES: &[&str] =
    &["must_use", "diagnostic", "const", "if", "elif", "else", "publish"];
/// What only the parameters and results of an entry point carry.
const STAGE_IO: &[&str] = &["location", "builtin"];
const ADD_A_STAGE: &str = "put `@vertex`, `@fragment` or `@compute` before the function";

/// The first sign of an entry point, with its bytes and what keeps it from being one.
pub fn find(text: &str) -> Option<(Problem, Range<usize>)> {
    let list = tokens::scan(text);
    let tokens = Tokens { text, list: &list };
    let mut index = 0;
    while index < list.len() {
        let after_attributes = tokens.skip_attributes(index);
        let found = match tokens.text_of(after_attributes) {
            "fn" => in_function(tokens, index, after_attributes),
            "[" => old_stage(tokens, after_attributes),
            _ => (index..after_attributes).find_map(|at| run_on_stage(tokens, at)),
        };
        if let Some((problem, at)) = found {
            return Some((problem, tokens.bytes(at)));
        }
        index = after_attributes + 1;
    }
    let open = list.iter().find(|token| token.kind == Kind::OpenComment)?;
    Some((Problem::new("this comment never ends"), open.span()))
}

/// Whether an attribute is nearly a stage. That is a slip even in a file that is meant to be imported.
pub fn has_misspelt_stage(text: &str) -> bool {
    let list = tokens::scan(text);
    let tokens = Tokens { text, list: &list };
    let names = (0..list.len()).filter(|at| tokens.is(*at, b'@')).map(|at| tokens.text_of(at + 1));
    names.filter(|name| !STAGE_ATTRIBUTES.contains(name)).any(|name| {
        let is_near = |stage: &&str| strsim::osa_distance(&name.to_lowercase(), stage) <= 2;
        name == "stage" || STAGE_ATTRIBUTES[..3].iter().any(is_near)
    })
}

/// `[[stage(fragment)]]`, as WGSL was written before 2022.
fn old_stage(tokens: Tokens, at: usize) -> Option<(Problem, Range<usize>)> {
    let inside =
        (at + 2..tokens.list.len()).take_while(|it| !matches!(tokens.text_of(*it), "[" | "]"));
    let stage =
        inside.filter(|_| tokens.is(at + 1, b'[')).find(|it| tokens.text_of(*it) == "stage")?;
    let problem = Problem::new("`[[stage(…)]]` is the syntax of an early draft of WGSL")
        .help("write `@fragment` for `[[stage(fragment)]]`, `@location(0)` for `[[location(0)]]`, and so on");
    Some((problem, stage..stage + 1))
}

/// A stage that runs into what follows, as in `@fragmentfn` or before a no-break space.
fn run_on_stage(tokens: Tokens, at: usize) -> Option<(Problem, Range<usize>)> {
    let name = tokens.is(at, b'@').then(|| tokens.text_of(at + 1))?;
    let stage = STAGE_ATTRIBUTES[..3].iter().find(|stage| name.starts_with(**stage))?;
    let problem = Problem::new(format!("`@{name}` is no stage"));
    Some((problem.help(format!("did you mean `{stage}`?")), at..at + 2))
}

/// The function's attributes start at `first`, and its `fn` is at `keyword`.
fn in_function(tokens: Tokens, first: usize, keyword: usize) -> Option<(Problem, Range<usize>)> {
    let attribute = |at: &usize| tokens.is(*at, b'@');
    let lacks_stage = |cause: String| Problem::new(cause).help(ADD_A_STAGE);
    let mut attributes = (first..keyword).filter(attribute);
    if let Some(at) = attributes.find(|at| !PLAIN_ATTRIBUTES.contains(&tokens.text_of(at + 1))) {
        let problem = match tokens.text_of(at + 1) {
            known @ ("workgroup_size" | "early_depth_test") => {
                lacks_stage(format!("a function has `@{known}` and no stage"))
            }
            other => Problem::new(format!("`@{other}` is no stage"))
                .suggest(other, STAGE_ATTRIBUTES[..3].iter().copied()),
        };
        return Some((problem, at..at + 2));
    }
    let name = tokens.text_of(keyword + 1);
    let is_in_signature = |at: &usize| !tokens.is(*at, b'{') && tokens.text_of(*at) != "fn";
    let mut signature = (keyword + 1..tokens.list.len()).take_while(is_in_signature);
    let has_stage_io =
        signature.any(|at| attribute(&at) && STAGE_IO.contains(&tokens.text_of(at + 1)));
    let is_main = ["main", "vs_main", "fs_main", "cs_main"].contains(&name);
    (has_stage_io || is_main)
        .then(|| (lacks_stage(format!("`{name}` has no stage")), keyword + 1..keyword + 2))
}
