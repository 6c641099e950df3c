//! Moves each `@diagnostic` from a statement to its function, the narrowest place where naga takes one.
//!
//! The filter then covers more code. So it may only relax a rule: a browser must still accept the text.

use std::collections::BTreeSet;

use super::edits::{Edits, Snippet};
use crate::front::wgsl::syntax::tree::{GlobalKind, Tree};
use crate::front::wgsl::tokens::Tokens;

pub fn move_to_functions(tokens: Tokens, tree: &Tree, edits: &mut Edits) {
    for global in &tree.globals {
        let GlobalKind::Function(function) = &global.kind else { continue };
        let mut relaxed = BTreeSet::new();
        for at in (function.name..global.tokens.end).filter(|at| tokens.is(*at, b'@')) {
            let Some((severity, rule)) = filter(tokens, at) else { continue };
            // On a parameter or on the result it is a mistake, which naga reports.
            if tokens.skip_attributes(at) < function.open {
                continue;
            }
            edits.remove(at..tokens.skip(at + 2));
            if severity != "error" {
                relaxed.insert(rule);
            }
        }
        if relaxed.is_empty() {
            continue;
        }
        for own in &global.attributes {
            if filter(tokens, own.tokens.start).is_some_and(|(_, rule)| relaxed.contains(&rule)) {
                edits.remove(own.tokens.clone());
            }
        }
        let filters: String =
            relaxed.iter().map(|rule| format!("@diagnostic(off, {rule}) ")).collect();
        edits.replace(function.name - 1..function.name, Snippet::new(filters).text("fn"));
    }
}

/// The severity and the rule of a well-formed `@diagnostic` at `at`.
fn filter<'a>(tokens: Tokens<'a>, at: usize) -> Option<(&'a str, String)> {
    (tokens.text_of(at + 1) == "diagnostic" && tokens.is(at + 2, b'(')).then_some(())?;
    let words: Vec<_> = (at + 3..tokens.skip(at + 2) - 1).map(|at| tokens.text_of(at)).collect();
    let is_name = |word: &str| word.starts_with(char::is_alphabetic);
    match words.strip_suffix(&[","]).unwrap_or(&words) {
        [severity @ ("off" | "info" | "warning" | "error"), ",", rule @ ..] => match rule {
            [name] if is_name(name) => Some((severity, rule.concat())),
            [first, ".", second] if is_name(first) && is_name(second) => {
                Some((severity, rule.concat()))
            }
            _ => None,
        },
        _ => None,
    }
}
