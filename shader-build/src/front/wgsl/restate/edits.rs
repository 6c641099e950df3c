//! Replacements for runs of tokens, and the text that results from them.
//!
//! A replacement may hold runs of the old tokens, to which other replacements apply in turn. New
//! words keep their meaning wherever they land: a declaration that would hide one is renamed.

use std::collections::HashSet;
use std::ops::Range;

use naga::FastHashMap;

use super::symbols::{SymbolId, Symbols};
use crate::front::wgsl::limits::MAX_LINKED_SIZE;
use crate::front::wgsl::text::{Origin, Text};
use crate::front::wgsl::tokens::{self, Kind, Tokens};

/// Stands for a [`Hole`] in a snippet's source. It has no meaning in WGSL.
const HOLE: u8 = b'$';

/// Which of the copies of a function is being written.
pub type CopyId = usize;

/// New source text. Its words are WGSL's own, or come from [`Edits::new_name`].
#[derive(Clone, Default)]
pub struct Snippet {
    source: String,
    holes: Vec<Hole>,
}

#[derive(Clone)]
pub enum Hole {
    /// The name of a declaration.
    Name(SymbolId),
    /// Old tokens that stay in the scope where they were.
    Kept(Range<usize>),
    /// Old tokens from outside all functions. An error in them is shown at the replacement.
    Borrowed(Range<usize>),
    /// A function, with the replacements of one of its copies.
    Copy(Range<usize>, CopyId),
}

impl Snippet {
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), holes: Vec::new() }
    }

    pub fn text(mut self, source: impl AsRef<str>) -> Self {
        self.source += source.as_ref();
        self
    }

    pub fn hole(mut self, hole: Hole) -> Self {
        self.source.extend([' ', HOLE.into(), ' ']);
        self.holes.push(hole);
        self
    }

    pub fn keep(self, tokens: Range<usize>) -> Self {
        self.hole(Hole::Kept(tokens))
    }

    pub fn join(mut self, other: Self) -> Self {
        self.holes.extend(other.holes);
        self.text(other.source)
    }
}

struct Edit {
    tokens: Range<usize>,
    snippet: Snippet,
}

/// Of edits that start at one token, the greater lies outside: it is longer, or was made later.
type Rank = (usize, usize);

#[derive(Default)]
pub struct Edits<'a> {
    list: Vec<Edit>,
    /// By the copy that they apply to, if only to one, and by their first token.
    starts: FastHashMap<(Option<CopyId>, usize), Vec<Rank>>,
    /// Those of `list` that follow the whole text.
    appended: Vec<usize>,
    /// Declarations that get a new name, even if they hide none of ours.
    renamed: Vec<SymbolId>,
    /// The words of the text, gathered when the first new name is asked for.
    words: Option<HashSet<&'a str>>,
    /// The last number that was put after each stem.
    numbers: FastHashMap<String, u32>,
}

impl<'a> Edits<'a> {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty() && self.renamed.is_empty()
    }

    pub fn rename(&mut self, id: SymbolId) {
        self.renamed.push(id);
    }

    pub fn replace(&mut self, tokens: Range<usize>, snippet: Snippet) {
        self.replace_in(None, tokens, snippet);
    }

    pub fn remove(&mut self, tokens: Range<usize>) {
        self.replace(tokens, Snippet::default());
    }

    pub fn replace_in(&mut self, copy: Option<CopyId>, tokens: Range<usize>, snippet: Snippet) {
        self.starts.entry((copy, tokens.start)).or_default().push((tokens.end, self.list.len()));
        self.list.push(Edit { tokens, snippet });
    }

    pub fn insert_after(&mut self, copy: Option<CopyId>, token: usize, snippet: Snippet) {
        self.replace_in(
            copy,
            token..token + 1,
            Snippet::default().keep(token..token + 1).join(snippet),
        );
    }

    /// Adds declarations to the module.
    pub fn append(&mut self, snippet: Snippet) {
        self.appended.push(self.list.len());
        self.list.push(Edit { tokens: 0..1, snippet });
    }

    /// A name that starts with `stem`, and that nothing else has.
    pub fn new_name(&mut self, tokens: Tokens<'a>, stem: &str) -> String {
        let all = || (0..tokens.list.len()).map(|at| tokens.text_of(at)).collect();
        let words = self.words.get_or_insert_with(all);
        let number = self.numbers.entry(stem.to_owned()).or_default();
        loop {
            *number += 1;
            let name = format!("{stem}_{number}");
            if !words.contains(name.as_str()) {
                return name;
            }
        }
    }

    /// The new text, which is cut short soon after it grows past the limit of a linked shader.
    pub fn apply(mut self, old: &Text, symbols: &Symbols<'a>) -> Text {
        let renamed = self.hiding(symbols).into_iter().chain(std::mem::take(&mut self.renamed));
        let renamed = renamed.map(|id| (id, self.new_name(symbols.tokens, symbols.name(id))));
        let renamed = renamed.collect();
        let count = old.origins.len();
        let mut writer =
            Writer { edits: &self, old, symbols, renamed, text: Text::with_capacity(count) };
        let context = Context { copy: None, origin: None, outer: None };
        writer.tokens(0..count, context);
        self.appended.iter().for_each(|at| writer.edit(&self.list[*at], context));
        writer.text.finish()
    }

    /// The declarations that could take a new word for their own name.
    fn hiding(&self, symbols: &Symbols<'a>) -> Vec<SymbolId> {
        let mut meant = FastHashMap::<&str, HashSet<Option<SymbolId>>>::default();
        let mut borrowed = HashSet::new();
        for Snippet { source, holes } in self.list.iter().map(|edit| &edit.snippet) {
            let list = tokens::scan(source);
            for word in words(Tokens { text: source, list: &list }, 0..list.len()) {
                meant.entry(&source[list[word].span()]).or_default().insert(None);
            }
            for hole in holes {
                match hole {
                    Hole::Name(id) => {
                        _ = meant.entry(symbols.name(*id)).or_default().insert(Some(*id))
                    }
                    Hole::Borrowed(range) if borrowed.insert(range) => {
                        for word in words(symbols.tokens, range.clone()) {
                            let meanings = meant.entry(symbols.tokens.text_of(word)).or_default();
                            meanings.insert(symbols.meaning(word));
                        }
                    }
                    _ => {}
                }
            }
        }
        let hiding = symbols.iter().filter(|(id, symbol)| {
            meant.get(symbols.name(*id)).is_some_and(|meanings| match symbol.is_global {
                true => meanings.contains(&None),
                false => meanings.iter().any(|meaning| *meaning != Some(*id)),
            })
        });
        hiding.map(|(id, _)| id).collect()
    }
}

/// The names in `range` that are looked up in a scope.
fn words(tokens: Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(move |at| {
        tokens.kind(*at) == Some(Kind::Word) && !tokens.is(at.wrapping_sub(1), b'.')
    })
}

#[derive(Clone, Copy)]
struct Context {
    copy: Option<CopyId>,
    /// Where all tokens are said to come from, if not from their own places.
    origin: Option<Origin>,
    /// The first token and the rank of the edit that is being written.
    outer: Option<(usize, Rank)>,
}

struct Writer<'a> {
    edits: &'a Edits<'a>,
    old: &'a Text,
    symbols: &'a Symbols<'a>,
    renamed: FastHashMap<SymbolId, String>,
    text: Text,
}

impl Writer<'_> {
    fn tokens(&mut self, range: Range<usize>, context: Context) {
        let (old, mut at) = (self.old.tokens(), range.start);
        while at < range.end && self.text.text.len() <= MAX_LINKED_SIZE {
            let copies = [None].into_iter().chain(context.copy.map(Some));
            let ranks = copies.filter_map(|copy| self.edits.starts.get(&(copy, at))).flatten();
            let is_inside = |rank: &&Rank| {
                rank.0 <= range.end && context.outer.is_none_or(|it| it.0 != at || **rank < it.1)
            };
            if let Some(&rank) = ranks.filter(is_inside).max() {
                self.edit(&self.edits.list[rank.1], Context { outer: Some((at, rank)), ..context });
                at = rank.0;
                continue;
            }
            let origin = context.origin.unwrap_or(self.old.origins[at]);
            match self.symbols.meaning(at) {
                Some(id) => self.name(id, origin),
                None => self.text.push(old.list[at].kind, old.text_of(at), origin),
            }
            at += 1;
        }
    }

    fn name(&mut self, id: SymbolId, origin: Origin) {
        let name = self.renamed.get(&id).map_or(self.symbols.name(id), String::as_str);
        self.text.push(Kind::Word, name, origin);
    }

    fn edit(&mut self, Edit { tokens, snippet }: &Edit, context: Context) {
        let own = || self.old.origin(self.old.tokens().bytes(tokens.clone()));
        let origin = context.origin.or_else(own).unwrap_or(self.old.origins[tokens.start]);
        let mut holes = snippet.holes.iter().cloned();
        for token in tokens::scan(&snippet.source) {
            match (token.kind == Kind::Symbol(HOLE)).then(|| holes.next()).flatten() {
                None => self.text.push(token.kind, &snippet.source[token.span()], origin),
                Some(Hole::Name(id)) => self.name(id, origin),
                Some(Hole::Kept(range)) => self.tokens(range, context),
                Some(Hole::Borrowed(range)) => {
                    self.tokens(range, Context { origin: Some(origin), ..context });
                }
                Some(Hole::Copy(range, copy)) => {
                    self.tokens(range, Context { copy: Some(copy), ..context });
                }
            }
        }
    }
}
