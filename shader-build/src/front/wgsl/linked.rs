//! A shader as one WGSL module, with the way back to the files that it came from.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::outline::{self, Item};
use super::text::{Origin, Text};
use super::tokens::Tokens;
use crate::model::interface::Declaration;
use crate::model::problem::Problem;
use crate::model::source::{Place, Source, SourcePath};
use crate::reflect::ir::Declarations;

pub struct File {
    pub path: SourcePath,
    pub source: Arc<Source>,
    /// The name or import that first led here. It is in an earlier file.
    pub imported_at: Option<Origin>,
}

pub struct Linked {
    pub text: Text,
    /// None if restating has changed nothing.
    pub before_restating: Option<Text>,
    /// Each name that stands for a define, with that define.
    pub defines: Vec<(Origin, String)>,
    /// The shader's own file is the first.
    pub files: Vec<File>,
    /// The names of the imported bindings whose group is not here in whole.
    pub partial_groups: Vec<Place>,
    pub warnings: Vec<Problem>,
}

impl Linked {
    /// A file that needs no other.
    pub fn plain(file: File, tokens: Tokens) -> Self {
        let mut text = Text::with_capacity(tokens.list.len());
        for &token in tokens.list {
            text.push(token.kind, &tokens.text[token.span()], Origin::new(0, token));
        }
        Self {
            text: text.finish(),
            before_restating: None,
            defines: Vec::new(),
            files: vec![file],
            partial_groups: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn place(&self, origin: Origin) -> Place {
        self.files[origin.file as usize].path.at(origin.span())
    }

    pub fn locate(&self, span: Range<usize>) -> Option<Place> {
        self.text.origin(span).map(|origin| self.place(origin))
    }

    /// A token, as the user wrote it.
    pub fn spelling(&self, origin: Origin) -> &str {
        &self.files[origin.file as usize].source.text()[origin.span()]
    }

    pub fn declaration(&self, name: Origin) -> Declaration {
        Declaration {
            name: self.spelling(name).to_owned(),
            docs: String::new(),
            place: self.place(name),
        }
    }
}

/// The imports that lead to `path`, nearest first.
pub fn imported_by(files: &[File], path: &SourcePath) -> Vec<Place> {
    let first = files.iter().find(|file| file.path == *path).and_then(|file| file.imported_at);
    std::iter::successors(first, |origin| files[origin.file as usize].imported_at)
        .map(|origin| files[origin.file as usize].path.at(origin.span()))
        .collect()
}

/// Adds the imports that lead to the place of the fault.
pub fn with_imports(mut problem: Problem, files: &[File]) -> Problem {
    if let Some((place, _)) = problem.labels.first().filter(|_| problem.imported_by.is_empty()) {
        problem.imported_by = imported_by(files, &place.file);
    }
    problem
}

/// The declarations of a linked module, by the names that they have there.
pub struct Index<'a> {
    pub linked: &'a Linked,
    pub items: Vec<Item>,
    by_name: HashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    pub fn new(linked: &'a Linked) -> Self {
        let tokens = linked.text.tokens();
        let items = outline::items(tokens);
        let names = items.iter().map(|item| item.name.map(|name| tokens.text_of(name)));
        let by_name = names.enumerate().filter_map(|(index, name)| Some((name?, index))).collect();
        Self { linked, items, by_name }
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.by_name.get(name).map(|index| &self.items[*index])
    }

    pub fn declaration_at(&self, token: usize) -> Declaration {
        self.linked.declaration(self.linked.text.origins[token])
    }
}

impl Declarations for Index<'_> {
    fn declaration(&self, name: &str) -> Declaration {
        match self.item(name).and_then(|item| item.name) {
            Some(token) => self.declaration_at(token),
            // One of the language's own, such as `RayDesc`.
            None => Declaration {
                name: name.to_owned(),
                docs: String::new(),
                place: self.linked.files[0].path.at(0..0),
            },
        }
    }

    fn fields(&self, name: &str) -> Vec<Declaration> {
        let fields = self.item(name).map(|item| item.fields(self.linked.text.tokens()));
        fields.into_iter().flatten().map(|token| self.declaration_at(token)).collect()
    }
}
