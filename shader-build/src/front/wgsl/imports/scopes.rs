//! The names in a declaration that reach outside it.

use std::collections::HashMap;
use std::ops::Range;

use crate::front::wgsl::outline::Item;
use crate::front::wgsl::tokens::{Kind, Tokens};

/// Attributes whose arguments are fixed words, and no expressions.
const ATTRIBUTES_OF_WORDS: &[&str] = &["builtin", "interpolate", "diagnostic", "early_depth_test"];

#[derive(Default)]
pub struct Names {
    /// The tokens of each name or path that no parameter or local declaration explains.
    pub outer: Vec<Range<usize>>,
    /// The names of its parameters and local declarations.
    pub locals: Vec<usize>,
}

#[derive(Default)]
struct Scopes<'a> {
    /// How many declarations of each name are in sight.
    in_sight: HashMap<&'a str, u32>,
    declared: Vec<&'a str>,
    /// For each open scope: the length of `declared` before it, and whether it is a `for`'s.
    open: Vec<(usize, bool)>,
}

impl<'a> Scopes<'a> {
    fn enter(&mut self, is_for: bool) {
        self.open.push((self.declared.len(), is_for));
    }

    fn declare(&mut self, name: &'a str) {
        *self.in_sight.entry(name).or_default() += 1;
        self.declared.push(name);
    }

    /// Leaves a block, and the `for` whose body it is.
    fn leave(&mut self) {
        let block = self.open.pop();
        let Some((length, _)) = self.open.pop_if(|scope| scope.1).or(block) else { return };
        for name in self.declared.drain(length..) {
            self.in_sight.entry(name).and_modify(|count| *count -= 1);
        }
    }
}

pub fn names(tokens: Tokens, item: &Item) -> Names {
    let mut names = Names::default();
    let keyword = tokens.text_of(item.keyword);
    let mut scopes = Scopes::default();
    // Names that come into sight at the next `;` or `{`.
    let mut pending = Vec::new();
    let mut declared_next = item.name;
    let mut index = item.tokens.start;
    while index < item.tokens.end {
        let (at, text) = (index, tokens.text_of(index));
        index += 1;
        match tokens.list[at].kind {
            Kind::Symbol(b'@') => {
                let has_words = ATTRIBUTES_OF_WORDS.contains(&tokens.text_of(index));
                let has_words = has_words && tokens.is(index + 1, b'(');
                index = if has_words { tokens.skip(index + 1) } else { index + 1 };
            }
            Kind::Symbol(b'.') => index += 1,
            Kind::Symbol(b'}') => scopes.leave(),
            Kind::Symbol(symbol @ (b'{' | b';')) => {
                if symbol == b'{' {
                    scopes.enter(false);
                }
                pending.drain(..).for_each(|name| scopes.declare(name));
            }
            Kind::Word if at == item.keyword || Some(at) == item.name => {}
            Kind::Word if text == "for" => scopes.enter(true),
            Kind::Word if matches!(text, "let" | "var" | "const") => {
                let has_template = tokens.kind(index) == Some(Kind::TemplateOpen);
                declared_next = Some(if has_template { tokens.skip(index) } else { index });
            }
            Kind::Word if keyword == "struct" && tokens.is(index, b':') => {}
            Kind::Word
                if Some(at) == declared_next
                    || scopes.open.is_empty() && tokens.is(index, b':') =>
            {
                pending.push(text);
                names.locals.push(at);
            }
            Kind::Word => {
                while tokens.text_of(index) == "::" && tokens.kind(index + 1) == Some(Kind::Word) {
                    index += 2;
                }
                if index > at + 1 || scopes.in_sight.get(text).is_none_or(|count| *count == 0) {
                    names.outer.push(at..index);
                }
            }
            _ => {}
        }
    }
    names
}
