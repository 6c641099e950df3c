//! What the analyses across functions share: the order of the functions, and where pointers lead.

use naga::FastHashMap;

use crate::front::wgsl::restate::{SymbolId, SymbolKind, Symbols, Type};
use crate::front::wgsl::syntax::tree::{
    Expression, ExpressionKind, Function, Global, GlobalKind, Tree,
};

pub struct Module<'a> {
    pub symbols: &'a Symbols<'a>,
    /// Each after those that it calls.
    pub routines: Vec<Routine<'a>>,
    globals: FastHashMap<SymbolId, &'a Global<'a>>,
    /// For each symbol: where it leads if it is a `let` of a pointer, and otherwise itself.
    places: Vec<Location>,
}

pub struct Routine<'a> {
    pub id: SymbolId,
    pub global: &'a Global<'a>,
    pub function: &'a Function<'a>,
    pub callees: Vec<SymbolId>,
}

/// The memory that an expression names.
#[derive(Clone, Copy)]
pub struct Location {
    /// A variable or a parameter.
    pub root: SymbolId,
    pub is_part: bool,
}

/// What is taken from a name.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// The contents of a variable, but only the address in a pointer.
    Value,
    /// The contents, of a pointer's target too.
    Contents,
    Address,
}

impl Use {
    /// For the operand of a unary operator. An index or a member counts as `*`.
    pub fn inside(self, operator: &str) -> Self {
        match (self, operator) {
            (Self::Value, "*") => Self::Contents,
            (Self::Value, "&") => Self::Address,
            _ => self,
        }
    }
}

impl<'a> Module<'a> {
    pub fn new(symbols: &'a Symbols<'a>, tree: &'a Tree<'a>) -> Self {
        let globals = tree.globals.iter().filter_map(|it| Some((symbols.meaning(it.name()?)?, it)));
        let (routines, places) = (Vec::new(), Vec::new());
        let mut module = Self { symbols, routines, globals: globals.collect(), places };
        for (id, symbol) in symbols.iter() {
            let target = match &symbol.kind {
                SymbolKind::Let(it) if module.is_pointer(id) => module.location(it.value),
                _ => None,
            };
            module.places.push(target.unwrap_or(Location { root: id, is_part: false }));
        }
        module.sort_functions();
        module
    }

    /// Without recursion, since a chain of calls may be as long as the shader.
    fn sort_functions(&mut self) {
        let mut is_seen = vec![false; self.places.len()];
        let mut open: Vec<(Routine, usize)> = Vec::new();
        for (first, _) in self.symbols.iter().take_while(|(_, it)| it.is_global) {
            let mut next = Some(first);
            loop {
                if let Some(id) = next.filter(|id| !is_seen[id.index()]) {
                    is_seen[id.index()] = true;
                    open.extend(self.routine(id).map(|it| (it, 0)));
                }
                let Some((routine, done)) = open.last_mut() else { break };
                next = routine.callees.get(*done).copied();
                *done += 1;
                if next.is_none() {
                    self.routines.extend(open.pop().map(|it| it.0));
                }
            }
        }
    }

    fn routine(&self, id: SymbolId) -> Option<Routine<'a>> {
        let global = self.global(id)?;
        let GlobalKind::Function(function) = &global.kind else { return None };
        let named = (function.open..global.tokens.end).filter_map(|at| self.symbols.meaning(at));
        let callees = named.filter(|it| matches!(self.symbols[*it].kind, SymbolKind::Function(_)));
        Some(Routine { id, global, function, callees: callees.collect() })
    }

    pub fn global(&self, id: SymbolId) -> Option<&'a Global<'a>> {
        self.globals.get(&id).copied()
    }

    pub fn symbol_count(&self) -> usize {
        self.places.len()
    }

    pub fn is_pointer(&self, id: SymbolId) -> bool {
        matches!(self.symbols[id].operand.ty, Type::Pointer(..))
    }

    pub fn root(&self, id: SymbolId) -> SymbolId {
        self.places[id.index()].root
    }

    pub fn location(&self, mut place: &Expression) -> Option<Location> {
        let mut is_part = false;
        loop {
            place = match &place.kind {
                ExpressionKind::Brackets(inner) | ExpressionKind::Unary(_, inner) => inner,
                ExpressionKind::Member(inner) => {
                    is_part = true;
                    inner
                }
                ExpressionKind::Index(sides) => {
                    is_part = true;
                    &sides[0]
                }
                _ => {
                    let named =
                        self.places.get(self.symbols.meaning(place.tokens.start)?.index())?;
                    return Some(Location { root: named.root, is_part: is_part || named.is_part });
                }
            };
        }
    }

    /// The types of the parameters, if it is a function.
    pub fn parameters(&self, id: SymbolId) -> Option<&'a [Type]> {
        match &self.symbols[id].kind {
            SymbolKind::Function(signature) => Some(&signature.parameters),
            _ => None,
        }
    }
}
