//! One file, ready to be linked.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use super::scopes;
use crate::front::wgsl::outline::{self, Item};
use crate::front::wgsl::syntax::Fault;
use crate::front::wgsl::syntax::cursor::Cursor;
use crate::front::wgsl::syntax::path::{self, Import, ModulePath, Start};
use crate::front::wgsl::tokens::{Token, Tokens};

/// A file as `@if` leaves it.
#[derive(Default)]
pub struct Module {
    pub tokens: Vec<Token>,
    /// Declarations and assertions.
    pub items: Vec<Item>,
    pub directives: Vec<Item>,
    pub imports: Vec<Import>,
    pub names: HashMap<String, Name>,
    /// Each item that has a `@group`, with the tokens of its number.
    pub bindings: Vec<(usize, Range<usize>)>,
    /// The items that come along with any other.
    pub assertions: Vec<usize>,
    uses: Vec<OnceLock<Uses>>,
}

/// An index into [`Module::items`] or [`Module::imports`].
#[derive(Clone, Copy)]
pub enum Name {
    Item(usize),
    Import(usize),
}

/// What one item refers to.
#[derive(Default)]
pub struct Uses {
    /// In the order of the text.
    pub references: Vec<Reference>,
    /// The words that the file does not explain: keywords, the language's own names, and slips.
    pub free: HashSet<String>,
    pub locals: HashSet<String>,
}

pub struct Reference {
    pub tokens: Range<usize>,
    pub to: Referent,
}

pub enum Referent {
    Name(Name),
    /// A path in the code, with the import that it starts from, if it does.
    Path(ModulePath, Option<usize>),
}

impl Module {
    pub fn new(text: &str, list: Vec<Token>) -> Result<Self, Fault> {
        let tokens = Tokens { text, list: &list };
        let mut module = Self::default();
        for item in outline::items(tokens) {
            match (tokens.text_of(item.keyword), item.name) {
                ("import", _) => {
                    let mut attributes = item.tokens.start..item.keyword;
                    let public = attributes.any(|at| tokens.text_of(at) == "publish");
                    let mut cursor = Cursor { tokens, at: item.keyword + 1 };
                    for import in path::imports(&mut cursor, public)? {
                        module.add_import(import)?;
                    }
                }
                ("enable" | "requires" | "diagnostic", _) => module.directives.push(item),
                (_, name) => {
                    let index = module.items.len();
                    match name {
                        Some(name) => {
                            module.declare(tokens.text_of(name), Name::Item(index), list[name])?;
                        }
                        None => module.assertions.push(index),
                    }
                    module.bindings.extend(item.attribute(tokens, "group").map(|at| (index, at)));
                    module.items.push(item);
                }
            }
        }
        module.uses.resize_with(module.items.len(), OnceLock::new);
        Ok(Self { tokens: list, ..module })
    }

    fn add_import(&mut self, import: Import) -> Result<(), Fault> {
        let is_repeat = matches!(self.names.get(&import.local_name),
            Some(Name::Import(earlier)) if self.imports[*earlier].path == import.path);
        if !is_repeat {
            self.declare(&import.local_name, Name::Import(self.imports.len()), import.token)?;
            self.imports.push(import);
        }
        Ok(())
    }

    fn declare(&mut self, name: &str, meaning: Name, token: Token) -> Result<(), Fault> {
        let message = match self.names.insert(name.to_owned(), meaning) {
            None => return Ok(()),
            Some(Name::Item(_)) => format!("`{name}` is already declared in this file"),
            Some(Name::Import(_)) => format!("`{name}` is already imported into this file"),
        };
        Err(Fault::new(token.span(), message))
    }

    pub fn uses(&self, text: &str, item: usize) -> &Uses {
        self.uses[item].get_or_init(|| {
            let tokens = Tokens { text, list: &self.tokens };
            let names = scopes::names(tokens, &self.items[item]);
            let locals = names.locals.iter().map(|at| tokens.text_of(*at).to_owned()).collect();
            let mut uses = Uses { locals, ..Uses::default() };
            for range in names.outer {
                let word = tokens.text_of(range.start);
                let to = match self.names.get(word) {
                    _ if range.len() > 1 => {
                        let words = range.clone().step_by(2).map(|at| tokens.text_of(at));
                        self.path(ModulePath::from_words(&words.collect::<Vec<_>>()))
                    }
                    Some(name) => Referent::Name(*name),
                    None => {
                        if !uses.free.contains(word) {
                            uses.free.insert(word.to_owned());
                        }
                        continue;
                    }
                };
                uses.references.push(Reference { tokens: range, to });
            }
            uses
        })
    }

    /// An imported module hides a package of the same name.
    fn path(&self, path: ModulePath) -> Referent {
        match &path.start {
            Start::Package(first) if let Some(&Name::Import(via)) = self.names.get(first) => {
                Referent::Path(self.imports[via].path.join(&path.components), Some(via))
            }
            _ => Referent::Path(path, None),
        }
    }
}
