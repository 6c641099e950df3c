//! Which declarations restating looks at when it writes a constant, an alias or an alignment out,
//! or sends a call to a copy of its function.

use std::collections::HashSet;
use std::ops::Range;

use super::symbols::{SymbolKind, Symbols};

/// One place whose new text follows from other declarations. All numbers are indices of tokens.
pub struct Reading {
    /// The token that the new text stands at.
    pub at: usize,
    pub tokens: Range<usize>,
    /// Those that `tokens` lead to, however indirectly, each from its name on.
    pub declarations: Vec<Range<usize>>,
    /// Otherwise it is the name of a constant, which another value could cause to be rewritten.
    pub is_rewritten: bool,
}

/// Text that a walk has replaced because of what the names in `tokens` mean.
pub struct Rewrite {
    pub at: usize,
    pub tokens: Range<usize>,
    /// Whether it matters what a struct holds.
    pub opens_structs: bool,
}

pub fn of(symbols: &Symbols, rewrites: &[Rewrite]) -> Vec<Reading> {
    let reading = |it: &Rewrite, is_rewritten| Reading {
        at: it.at,
        tokens: it.tokens.clone(),
        declarations: declarations(symbols, it),
        is_rewritten,
    };
    let names_constant = |at: &usize| {
        let symbol = symbols.meaning(*at).map(|id| &symbols[id]);
        symbol.is_some_and(|it| it.name != *at && matches!(it.kind, SymbolKind::Constant))
    };
    let kept = (0..symbols.tokens.list.len()).filter(names_constant);
    let kept =
        kept.map(|at| reading(&Rewrite { at, tokens: at..at + 1, opens_structs: true }, false));
    rewrites.iter().map(|it| reading(it, true)).chain(kept).collect()
}

fn declarations(symbols: &Symbols, rewrite: &Rewrite) -> Vec<Range<usize>> {
    let (tokens, mut seen) = (symbols.tokens, HashSet::new());
    let (mut found, mut open) = (Vec::new(), vec![rewrite.tokens.clone()]);
    while let Some(range) = open.pop() {
        for symbol in range.filter_map(|at| symbols.meaning(at)).map(|id| &symbols[id]) {
            let name = symbol.name;
            if !seen.insert(name) {
                continue;
            }
            let end = match symbol.kind {
                SymbolKind::Struct { .. } if rewrite.opens_structs => tokens.skip(name + 1),
                SymbolKind::Constant | SymbolKind::Alias { .. } => {
                    tokens.find(name..tokens.list.len(), b';').unwrap_or(name + 1)
                }
                SymbolKind::Let(ref it) if symbol.is_place_let() => it.value.root_token() + 1,
                _ => continue,
            };
            found.push(name..end);
            open.push(name..end);
        }
    }
    found
}
