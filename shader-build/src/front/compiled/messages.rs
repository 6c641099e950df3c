//! A compiler's messages, as problems at the user's lines.

use std::ops::Range;

use crate::front::preprocess::{Snapshot, tokens};
use crate::model::problem::Problem;
use crate::tools::{Message, Position};

/// More than this from one compile are echoes of the first.
pub const MAX_MESSAGES: usize = 32;
/// DXC lists every overload that did not fit.
pub const MAX_NOTES: usize = 4;

pub fn problems(messages: &[Message], source: &Snapshot) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Message { text, position, subject, notes } in messages.iter().take(MAX_MESSAGES) {
        let mut problem = match position {
            Some(position) => source.problem(text, span(source, *position, subject)),
            None => Problem::new(text),
        };
        for (position, note) in notes.iter().take(MAX_NOTES) {
            problem = problem.label(source.place(span(source, *position, "")), note);
        }
        problems.extend((!problems.contains(&problem)).then_some(problem));
    }
    problems
}

/// The column is where the compiler noticed the fault, which may be well after the word that it names.
fn span(source: &Snapshot, Position { line, column }: Position, word: &str) -> Range<usize> {
    let whole = source.line(line);
    let noticed = column.map(|column| source.token_at(line, column));
    let matches = || {
        tokens(&source.text[whole.clone()], whole.start).filter(|it| it.is(word)).map(|it| it.span)
    };
    let before = noticed
        .as_ref()
        .and_then(|noticed| matches().take_while(|it| it.start <= noticed.start).last());
    before.or(matches().next()).or(noticed).unwrap_or(whole.clone())
}
