//! What in the user's files, beside its own `@if`s, decides the text that a token comes to have.
//!
//! That is a define which it stands for, a rival declaration of its name, and all that a folded
//! constant is made of. Rivals are found in the files as written, where `@if` has dropped nothing.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::imports::Scanned;
use super::linked::{File, Linked};
use super::text::{Origin, Text};
use super::tokens::{Kind, Tokens};
use super::{outline, restate};
use crate::unit::Influence;

#[derive(Clone, PartialEq)]
enum Scope<'a> {
    /// With the name that it has in the other file.
    Import {
        of: &'a str,
        is_published: bool,
    },
    Module,
    /// The bytes of the function.
    Function(Range<usize>),
}

/// Each token of a file that gives a name a meaning, by that name.
type Binders<'a> = HashMap<&'a str, Vec<(Origin, Scope<'a>)>>;

pub struct Influences<'a> {
    linked: &'a Linked,
    /// For each file.
    binders: Vec<Binders<'a>>,
    /// The declarations of each name that some file passes on to others.
    published: Binders<'a>,
    /// These two are by a token's file and first byte.
    defines: HashMap<(u32, u32), &'a str>,
    restated: HashMap<(u32, u32), Vec<Influence>>,
}

impl<'a> Influences<'a> {
    pub fn new(linked: &'a Linked) -> Self {
        let binders: Vec<_> = linked.files.iter().enumerate().map(binders).collect();
        let mut published = Binders::new();
        for (name, all) in binders.iter().flatten() {
            if all.iter().any(|it| matches!(it.1, Scope::Import { is_published: true, .. })) {
                let outer = all.iter().filter(|it| !matches!(it.1, Scope::Function(_)));
                published.entry(*name).or_default().extend(outer.cloned());
            }
        }
        let defines = linked.defines.iter().map(|(at, name)| ((at.file, at.start), name.as_str()));
        let (defines, restated) = (defines.collect(), HashMap::new());
        let mut this = Self { linked, binders, published, defines, restated };
        let written = linked.before_restating.as_ref().unwrap_or(&linked.text);
        restate::for_each_reading(written, &mut |text, reading| {
            let mut influence =
                Influence { is_certain: reading.is_rewritten, ..Default::default() };
            for range in reading.declarations {
                influence.places.extend(
                    text.origin(text.tokens().bytes(range.clone())).map(|it| linked.place(it)),
                );
                range.for_each(|at| this.add_token(text, at, true, &mut influence));
            }
            reading.tokens.for_each(|at| this.add_token(text, at, true, &mut influence));
            let origin = text.origins[reading.at];
            this.restated.entry((origin.file, origin.start)).or_default().push(influence);
        });
        this
    }

    /// Those on a token of the final text. One that `is_free` is a word of the language here, which
    /// a declaration could hide in another variant.
    pub fn on(&self, text: &Text, at: usize, is_free: bool) -> impl Iterator<Item = Influence> {
        let (origin, mut own) = (text.origins[at], Influence::default());
        self.add_token(text, at, is_free, &mut own);
        if text.tokens().text_of(at.wrapping_sub(1)) == "override" {
            own.defines.push(self.linked.spelling(origin).to_owned());
        }
        // The tokens of one replacement share their origin.
        let key = |it: &Origin| (it.file, it.start);
        let is_first = text.origins[..at].last().map(key) != Some(key(&origin));
        let restated = self.restated.get(&key(&origin)).filter(|_| is_first);
        let all = restated.into_iter().flatten().cloned();
        all.chain([Influence { is_certain: true, ..own }])
            .filter(|it| !it.places.is_empty() || !it.defines.is_empty())
    }

    /// Unless its value is read, a name is written alike for all the declarations of one scope.
    fn add_token(&self, text: &Text, at: usize, is_read: bool, to: &mut Influence) {
        let (tokens, origin) = (text.tokens(), text.origins[at]);
        let define = self.defines.get(&(origin.file, origin.start));
        to.defines.extend(define.map(|it| (*it).to_owned()));
        let is_name = tokens.kind(at) == Some(Kind::Word) && !tokens.is(at.wrapping_sub(1), b'.');
        if !is_name && define.is_none() {
            return;
        }
        let path = || self.linked.spelling(origin).split(':').map(str::trim);
        let namesakes = path().next().and_then(|it| self.binders[origin.file as usize].get(it));
        let in_sight = namesakes.into_iter().flatten().filter(|(_, scope)| match scope {
            Scope::Function(bytes) => bytes.contains(&origin.span().start),
            _ => true,
        });
        let mut pairs = in_sight.clone().zip(in_sight.clone().skip(1));
        if is_read || pairs.any(|(a, b)| a.1 != b.1 || matches!(a.1, Scope::Import { .. })) {
            to.places.extend(in_sight.clone().map(|it| self.linked.place(it.0)));
        }
        if self.published.is_empty() {
            return;
        }
        let mut names = Vec::from_iter(in_sight.filter_map(imported).chain(path().next_back()));
        let mut seen = HashSet::new();
        while let Some(name) = names.pop() {
            let passed_on = self.published.get(name).filter(|_| seen.insert(name));
            for binder in passed_on.into_iter().flatten() {
                to.places.push(self.linked.place(binder.0));
                names.extend(imported(binder));
            }
        }
    }
}

fn imported<'a>((_, scope): &(Origin, Scope<'a>)) -> Option<&'a str> {
    if let Scope::Import { of, .. } = scope { Some(of) } else { None }
}

fn binders<'a>((file, File { source, .. }): (usize, &'a File)) -> Binders<'a> {
    let mut found = Binders::new();
    let Ok(scanned) = Scanned::unchecked(source) else { return found };
    let tokens = scanned.tokens(source);
    let mut add = |at: usize, scope: Scope<'a>| {
        if let Some(token) = tokens.list.get(at).filter(|it| it.kind == Kind::Word) {
            let name = &source.text()[token.span()];
            found.entry(name).or_default().push((Origin::new(file, *token), scope));
        }
    };
    let mut start = 0;
    while start < tokens.list.len() {
        let keyword = tokens.skip_attributes(start);
        // The braces of a section hold declarations of the module.
        if keyword == tokens.list.len() || tokens.kind(keyword) != Some(Kind::Word) {
            start = keyword + 1;
            continue;
        }
        let end = outline::item_end(tokens, keyword);
        match tokens.text_of(keyword) {
            "import" => {
                let is_published = (start..keyword).any(|at| tokens.text_of(at) == "publish");
                let ends_path = |at: &usize| b",};".iter().any(|it| tokens.is(at + 1, *it));
                for at in (keyword + 1..end).filter(ends_path) {
                    let of =
                        tokens.text_of(if tokens.text_of(at - 1) == "as" { at - 2 } else { at });
                    add(at, Scope::Import { of, is_published });
                }
            }
            "fn" => {
                add(keyword + 1, Scope::Module);
                let scope = Scope::Function(tokens.bytes(keyword..end));
                for at in keyword + 2..end {
                    if matches!(tokens.text_of(at), "let" | "var" | "const") {
                        add(declared_name(tokens, at), scope.clone());
                    } else if tokens.is(at + 1, b':') {
                        add(at, scope.clone());
                    }
                }
            }
            "var" | "const" | "override" | "alias" | "struct" => {
                add(declared_name(tokens, keyword), Scope::Module);
            }
            _ => {}
        }
        start = end;
    }
    found
}

fn declared_name(tokens: Tokens, keyword: usize) -> usize {
    match tokens.kind(keyword + 1) {
        Some(Kind::TemplateOpen) => tokens.skip(keyword + 1),
        _ => keyword + 1,
    }
}
