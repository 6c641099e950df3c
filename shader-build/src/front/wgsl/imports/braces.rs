//! Whether the declarations in `@if(X) { … }` outlive its braces.
//!
//! WESL removes the braces of a chosen block, so `@if(A) { let x = 1; } @else { let x = 2; }` can be
//! followed by a use of `x`. Older linkers keep them, and then `x` is whatever it was outside. A
//! function is read in whichever way is valid, and is an error if both are and they differ.

use std::collections::{HashMap, HashSet};

use super::module::Module;
use super::scopes;
use crate::front::wgsl::outline::Item;
use crate::front::wgsl::syntax::Fault;
use crate::front::wgsl::tokens::{Kind, Token, Tokens};

/// The module's tokens without those of `braces` that must go, if any must.
pub fn remove(
    text: &str,
    module: &Module,
    braces: &HashSet<u32>,
) -> Result<Option<Vec<Token>>, Fault> {
    if braces.is_empty() {
        return Ok(None);
    }
    let mut removed = HashSet::new();
    for item in &module.items {
        let list = &module.tokens[item.tokens.clone()];
        let own = || list.iter().map(|token| token.start).filter(|at| braces.contains(at));
        if own().next().is_some() && needs_removal(text, module, item, braces)? {
            removed.extend(own());
        }
    }
    let kept = module.tokens.iter().filter(|token| !removed.contains(&token.start));
    Ok((!removed.is_empty()).then(|| kept.copied().collect()))
}

fn needs_removal(
    text: &str,
    module: &Module,
    item: &Item,
    braces: &HashSet<u32>,
) -> Result<bool, Fault> {
    let closed = Tokens { text, list: &module.tokens };
    let locals = scopes::names(closed, item).local_uses.into_iter();
    let locals: HashMap<_, _> =
        locals.map(|(at, declared)| (closed.list[at].start, closed.list[declared].start)).collect();

    let list = module.tokens[item.tokens.clone()].iter().copied();
    let list: Vec<_> = list.filter(|token| !braces.contains(&token.start)).collect();
    let opened = Tokens { text, list: &list };
    let keyword = item.keyword - item.tokens.start;
    let names =
        scopes::names(opened, &Item { tokens: 0..list.len(), keyword, name: Some(keyword + 1) });

    let changed = names
        .local_uses
        .iter()
        .filter(|(at, declared)| locals.get(&list[*at].start) != Some(&list[*declared].start));
    let changed: Vec<_> = changed.map(|(at, _)| *at).collect();
    let is_called =
        |at: &usize| matches!(opened.kind(at + 1), Some(Kind::Symbol(b'(') | Kind::TemplateOpen));
    let has_outer_meaning = |at: &usize| {
        locals.contains_key(&list[*at].start) || module.names.contains_key(opened.text_of(*at))
    };
    if changed.iter().any(|at| !has_outer_meaning(at) && !is_called(at)) {
        return Ok(true);
    }
    match changed.first() {
        Some(&at) if !names.has_repeat && !changed.iter().any(is_called) => {
            let name = opened.text_of(at);
            let message = format!(
                "`{name}` can be read in two ways: WESL removes the braces of the `@if` block that \
                 declares a `{name}`, but with those braces it is the `{name}` from outside"
            );
            Err(Fault::new(list[at].span(), message).help("rename one of the two declarations"))
        }
        _ => Ok(false),
    }
}
