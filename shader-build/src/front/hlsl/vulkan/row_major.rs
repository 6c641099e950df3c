//! The names that may stand for a `row_major` matrix, or for something that holds one.
//!
//! It goes by tokens and knows no scopes, so it may find too many.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::front::compiled::Declarations;

#[derive(Default)]
pub struct RowMajorNames<'a> {
    pub types: HashSet<&'a str>,
    /// Variables, members and functions.
    values: HashSet<&'a str>,
}

impl<'a> RowMajorNames<'a> {
    /// A type is declared before it is used, so one walk finds them all.
    pub fn find(source: &Declarations<'a>) -> Self {
        let (mut names, count) = (Self::default(), source.flat.tokens.len());
        if !source.flat.has_token(|it| it == "row_major") {
            return names;
        }
        names.types.insert("row_major");
        // The keyword of the struct that each closing brace ends.
        let mut structs = HashMap::new();
        let (mut last_type, mut is_alias, mut is_declaring) = (0, false, false);
        for at in 0..count {
            let (word, next) = (source.text(at), source.text(at + 1));
            match word {
                "typename" => _ = names.types.insert(next),
                "typedef" => is_alias = true,
                "struct" | "class" => {
                    let mut rest = source.outer(at..count);
                    let end = rest.find(|at| matches!(source.text(*at), "{" | ";"));
                    structs.extend(end.map(|open| (source.inside(open).end, (at, is_alias))));
                }
                "}" if let Some(&(keyword, was_alias)) = structs.get(&at)
                    && last_type > keyword =>
                {
                    let name = Some(keyword + 1).filter(|it| source.flat.tokens[*it].is_name());
                    names.types.extend(name.map(|it| source.text(it)));
                    (is_declaring, is_alias) = (true, was_alias);
                }
                ";" | "{" | "(" | ")" => {
                    (is_declaring, is_alias) = (false, is_alias && word == "{")
                }
                "=" => is_declaring = false,
                _ if names.types.contains(word) => {
                    (last_type, is_declaring) = (at, true);
                    // `using Name = Type;`
                    if at >= 3 && source.text(at - 3) == "using" {
                        names.types.insert(source.text(at - 2));
                    }
                }
                _ if is_declaring
                    && source.flat.tokens[at].is_name()
                    && matches!(next, ";" | "," | "=" | ":" | "[" | "(" | ")") =>
                {
                    if is_alias { &mut names.types } else { &mut names.values }.insert(word);
                }
                _ => {}
            }
        }
        names
    }

    /// Whether such a name gives its type to an expression, and is not just looked into.
    pub fn is_in(&self, source: &Declarations, expression: Range<usize>) -> bool {
        source.outer(expression.clone()).any(|at| {
            let word = source.text(at);
            if word == "(" && !source.flat.tokens[at - 1].is_name() {
                return self.is_in(source, source.inside(at));
            }
            let mut rest = source.outer(at + 1..expression.end).map(|at| source.text(at));
            (self.types.contains(word) || self.values.contains(word))
                && rest.find(|it| !matches!(*it, "[" | "(")) != Some(".")
        })
    }
}
