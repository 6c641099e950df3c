//! WGSL in few bytes: no white space that is not needed, and short names.

use std::collections::{HashMap, HashSet};

use super::imports::{STAGE_ATTRIBUTES, scopes};
use super::outline::{self, Item};
use super::tokens::{self, Kind, Tokens};

/// The same program. Entry points, overrides and the members of structs keep their names.
pub fn minify(text: &str) -> String {
    let list = tokens::scan(text);
    let tokens = Tokens { text, list: &list };
    let items = outline::items(tokens);
    let words: HashSet<_> = (0..list.len()).map(|at| tokens.text_of(at)).collect();
    // No keyword or built-in name starts with one of these two, and then has only capitals.
    let short_name = |first: char, number: &mut usize| loop {
        let mut name = first.to_string();
        let mut rest = *number;
        *number += 1;
        while rest > 0 {
            name.push(char::from(b'A' + (rest % 26) as u8));
            rest /= 26;
        }
        if !words.contains(name.as_str()) {
            break name;
        }
    };
    let (mut next, mut globals, mut renamed) = (0, HashMap::new(), HashMap::new());
    for name in items.iter().filter(|it| !is_named_outside(tokens, it)).filter_map(|it| it.name) {
        globals.insert(tokens.text_of(name), short_name('g', &mut next));
    }
    for item in &items {
        let (names, mut next) = (scopes::names(tokens, item), 0);
        let is_function = tokens.text_of(item.keyword) == "fn";
        for &local in names.locals.iter().filter(|_| is_function) {
            renamed.insert(local, short_name('l', &mut next));
        }
        for (used, declared) in names.local_uses {
            renamed.extend(renamed.get(&declared).cloned().map(|name| (used, name)));
        }
        let outer = names.outer.iter().map(|range| range.start).chain(item.name);
        for at in outer.filter(|_| item.name.is_some() || is_assertion(tokens, item)) {
            renamed.extend(globals.get(tokens.text_of(at)).map(|name| (at, name.clone())));
        }
    }
    let mut small = String::new();
    for at in 0..list.len() {
        small.extend((at > 0 && needs_space(list[at - 1].kind, list[at].kind)).then_some(' '));
        small += renamed.get(&at).map_or(tokens.text_of(at), String::as_str);
    }
    small + "\n"
}

/// The only item that has no name and still uses others.
pub fn is_assertion(tokens: Tokens, item: &Item) -> bool {
    tokens.text_of(item.keyword) == "const_assert"
}

/// Whether a pipeline asks for it by its name.
pub fn is_named_outside(tokens: Tokens, item: &Item) -> bool {
    let is_stage = |at| tokens.is(at, b'@') && STAGE_ATTRIBUTES.contains(&tokens.text_of(at + 1));
    tokens.text_of(item.keyword) == "override" || (item.tokens.start..item.keyword).any(is_stage)
}

/// Whether two tokens could run together into another.
pub fn needs_space(first: Kind, second: Kind) -> bool {
    let is_word = |kind| matches!(kind, Kind::Word | Kind::Literal);
    let stands_alone =
        |kind| matches!(kind, Kind::Symbol(symbol) if b"(){}[],;:@.".contains(&symbol));
    match (first, second) {
        (Kind::Literal, Kind::Symbol(b'.')) | (Kind::Symbol(b'.'), Kind::Literal) => true,
        _ if stands_alone(first) || stands_alone(second) => false,
        _ => is_word(first) == is_word(second),
    }
}
