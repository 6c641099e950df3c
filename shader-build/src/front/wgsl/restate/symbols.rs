//! The declarations of a module, and which of them each name means.

use std::ops::Range;

use naga::FastHashMap;

use super::operand::Operand;
pub use super::types::SymbolId;
use super::types::Type;
use crate::front::wgsl::syntax::tree::{Expression, Function};
use crate::front::wgsl::tokens::Tokens;

pub struct Symbol<'a> {
    /// The token of its name.
    pub name: usize,
    pub is_global: bool,
    pub kind: SymbolKind<'a>,
    /// What its name gives as a value.
    pub operand: Operand,
}

pub enum SymbolKind<'a> {
    /// A global that has not been reached yet, as happens only in a cycle.
    Pending,
    Variable,
    /// A `const` or an `override`.
    Constant,
    /// By its position.
    Parameter(usize),
    Let(Let<'a>),
    /// The type that it stands for, as written and as understood, and its whole declaration.
    Alias {
        target: Range<usize>,
        ty: Type,
        declaration: Range<usize>,
    },
    Struct {
        members: Vec<Type>,
        positions: FastHashMap<&'a str, usize>,
        alignment: Alignment,
    },
    Function(Signature<'a>),
}

/// In bytes, as the specification has it and as naga works it out.
#[derive(Clone, Copy, Default)]
pub struct Alignment {
    pub right: u32,
    pub nagas: u32,
}

pub struct Let<'a> {
    pub keyword: usize,
    pub value: &'a Expression<'a>,
    /// Its own statement, or the `for` in whose header it stands.
    pub statement: Range<usize>,
    /// Whether its value must be hidden from naga, which would take it for a constant.
    pub must_hide: bool,
    /// Whether the shader assigns to it or takes its address, which is a mistake to keep in sight.
    pub is_misused: bool,
}

impl Symbol<'_> {
    /// Whether it is a `let` that names a pointer or a texture.
    pub fn is_place_let(&self) -> bool {
        matches!(
            (&self.kind, &self.operand.ty),
            (SymbolKind::Let(_), Type::Pointer(..) | Type::Opaque(..))
        )
    }
}

pub struct Signature<'a> {
    pub syntax: &'a Function<'a>,
    /// The whole declaration.
    pub tokens: Range<usize>,
    pub parameters: Vec<Type>,
    pub result: Type,
}

pub struct Symbols<'a> {
    pub tokens: Tokens<'a>,
    list: Vec<Symbol<'a>>,
    /// For each token, the declaration that it names.
    meanings: Vec<Option<SymbolId>>,
    in_sight: FastHashMap<&'a str, SymbolId>,
    /// Each name that an open scope declares, with what it meant before.
    shadowed: Vec<(&'a str, Option<SymbolId>)>,
}

impl<'a> Symbols<'a> {
    pub fn new(tokens: Tokens<'a>) -> Self {
        Self {
            tokens,
            list: Vec::new(),
            meanings: vec![None; tokens.list.len()],
            in_sight: FastHashMap::default(),
            shadowed: Vec::new(),
        }
    }

    pub fn declare(&mut self, symbol: Symbol<'a>) -> SymbolId {
        let (id, name) = (SymbolId(self.list.len() as u32), self.tokens.text_of(symbol.name));
        self.meanings[symbol.name] = Some(id);
        self.shadowed.push((name, self.in_sight.insert(name, id)));
        self.list.push(symbol);
        id
    }

    /// Opens a scope, and gives what [`leave`](Self::leave) takes.
    pub fn enter(&self) -> usize {
        self.shadowed.len()
    }

    pub fn leave(&mut self, scope: usize) {
        for (name, before) in self.shadowed.drain(scope..).rev() {
            match before {
                Some(id) => self.in_sight.insert(name, id),
                None => self.in_sight.remove(name),
            };
        }
    }

    pub fn find(&self, name: &str) -> Option<SymbolId> {
        self.in_sight.get(name).copied()
    }

    /// Looks up the name at `token`, and remembers the answer.
    pub fn resolve(&mut self, token: usize) -> Option<SymbolId> {
        self.meanings[token] = self.find(self.tokens.text_of(token));
        self.meanings[token]
    }

    pub fn meaning(&self, token: usize) -> Option<SymbolId> {
        self.meanings[token]
    }

    pub fn name(&self, id: SymbolId) -> &'a str {
        self.tokens.text_of(self[id].name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SymbolId, &Symbol<'a>)> {
        (0..).map(SymbolId).zip(&self.list)
    }

    /// The types of a struct's members.
    pub fn members(&self, id: SymbolId) -> &[Type] {
        match &self[id].kind {
            SymbolKind::Struct { members, .. } => members,
            _ => &[],
        }
    }
}

impl<'a> std::ops::Index<SymbolId> for Symbols<'a> {
    type Output = Symbol<'a>;

    fn index(&self, id: SymbolId) -> &Symbol<'a> {
        &self.list[id.0 as usize]
    }
}

impl<'a> std::ops::IndexMut<SymbolId> for Symbols<'a> {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol<'a> {
        &mut self.list[id.0 as usize]
    }
}
