//! What a browser would say of WGSL that naga wrote, at the lines of the user's own source.
//!
//! The writer gives no map. But it writes the functions in order and a statement a line, and it
//! names a value `_e12` after its handle.

use naga::{Function, Module, Span, Statement};

use crate::back::lower;
use crate::back::patch::words;
use crate::front;
use crate::ir::edit::statements;
use crate::model::browser::Objection;
use crate::model::problem::Problem;
use crate::unit::Part;

/// `text` was written from `module`, which has the spans of `part`.
pub fn objections(part: &dyn Part, module: &Module, text: &str) -> Vec<Objection> {
    let mut objections =
        front::judge_translation(text, &|bytes| part.locate(span_of(module, text, bytes.start)?));
    for Objection { problem, .. } in &mut objections {
        let first = problem.labels.first().map(|(place, _)| place.clone());
        let blamed = lower::blame(part, Problem::new(""), first);
        problem.imported_by = blamed.imported_by;
        if problem.labels.is_empty() {
            problem.labels = blamed.labels;
        }
    }
    objections
}

/// The span behind the line of `text` that holds the byte `at`.
fn span_of(module: &Module, text: &str, at: usize) -> Option<Span> {
    let end = text[at..].find('\n').map_or(text.len(), |it| at + it);
    let (index, start) = text[..end].match_indices("\nfn ").map(|it| it.0).enumerate().last()?;
    let entry_points = module.entry_points.iter().map(|it| &it.function);
    let function = module.functions.iter().map(|it| it.1).chain(entry_points).nth(index)?;
    let lines: Vec<_> = text[start..end].lines().map(str::trim_start).collect();
    let named = || {
        let number = words(lines.last()?).find_map(|it| it.strip_prefix("_e")?.parse().ok())?;
        let (handle, _) = function.expressions.iter().nth(number)?;
        Some(function.expressions.get_span(handle)).filter(Span::is_defined)
    };
    counted(function, &lines).filter(Span::is_defined).or_else(named)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    If,
    Switch,
    Barrier,
}

/// For the last of `lines`, if it is of a kind of statement that can be counted in both.
fn counted(function: &Function, lines: &[&str]) -> Option<Span> {
    let kind = |line: &str| match line.split(' ').next()? {
        "if" => Some(Kind::If),
        "switch" => Some(Kind::Switch),
        _ => line.ends_with("Barrier();").then_some(Kind::Barrier),
    };
    let (wanted, mut spans) = (kind(lines.last()?)?, Vec::new());
    for (statement, span) in statements(&function.body) {
        match (wanted, statement) {
            (Kind::If, Statement::If { condition: value, .. })
            | (Kind::Switch, Statement::Switch { selector: value, .. }) => {
                spans.push(function.expressions.get_span(*value));
            }
            // There is a line for each kind of memory.
            (Kind::Barrier, Statement::ControlBarrier(memory)) => {
                spans.extend(memory.iter().map(|_| span));
            }
            _ => {}
        }
    }
    spans.get(lines.iter().filter(|it| kind(it) == Some(wanted)).count() - 1).copied()
}
