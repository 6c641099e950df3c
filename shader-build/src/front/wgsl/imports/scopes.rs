//! The names in a declaration that reach outside it.

use std::collections::HashMap;
use std::ops::Range;

use crate::front::wgsl::outline::Item;
use crate::front::wgsl::tokens::{ATTRIBUTES_OF_WORDS, Kind, Tokens};

#[derive(Default)]
pub struct Names {
    /// The tokens of each name or path that no parameter or local declaration explains.
    pub outer: Vec<Range<usize>>,
    /// The names of its parameters and local declarations.
    pub locals: Vec<usize>,
    /// Each use of one of those, with the name in the declaration that it means.
    pub local_uses: Vec<(usize, usize)>,
    /// Whether some scope declares a name twice.
    pub has_repeat: bool,
}

#[derive(Default)]
struct Scopes<'a> {
    /// The declarations of each name that are in sight: the token, and the depth of its scope.
    in_sight: HashMap<&'a str, Vec<(usize, usize)>>,
    declared: Vec<&'a str>,
    /// For each open scope: the length of `declared` before it, and whether it is a `for`'s.
    open: Vec<(usize, bool)>,
}

impl<'a> Scopes<'a> {
    fn enter(&mut self, is_for: bool) {
        self.open.push((self.declared.len(), is_for));
    }

    /// Says whether the innermost scope had the name already.
    fn declare(&mut self, name: &'a str, token: usize) -> bool {
        let namesakes = self.in_sight.entry(name).or_default();
        let is_repeat = namesakes.last().is_some_and(|(_, depth)| *depth == self.open.len());
        namesakes.push((token, self.open.len()));
        self.declared.push(name);
        is_repeat
    }

    /// Leaves a block, and the `for` whose body it is.
    fn leave(&mut self) {
        let block = self.open.pop();
        let Some((length, _)) = self.open.pop_if(|scope| scope.1).or(block) else { return };
        for name in self.declared.drain(length..) {
            self.in_sight.entry(name).and_modify(|namesakes| _ = namesakes.pop());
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
                for name in pending.drain(..) {
                    names.has_repeat |= scopes.declare(tokens.text_of(name), name);
                }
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
                pending.push(at);
                names.locals.push(at);
            }
            Kind::Word => {
                while tokens.text_of(index) == "::" && tokens.kind(index + 1) == Some(Kind::Word) {
                    index += 2;
                }
                match scopes.in_sight.get(text).and_then(|namesakes| namesakes.last()) {
                    Some((declared, _)) if index == at + 1 => {
                        names.local_uses.push((at, *declared))
                    }
                    _ => names.outer.push(at..index),
                }
            }
            _ => {}
        }
    }
    names
}
