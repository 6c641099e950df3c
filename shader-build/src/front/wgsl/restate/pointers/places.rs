//! Where a pointer or a texture comes from: a variable or a parameter, and the way into it.

use std::ops::Range;
use std::rc::Rc;

use naga::FastHashMap;

use crate::front::wgsl::restate::edits::{Edits, Snippet};
use crate::front::wgsl::restate::symbols::{Let, SymbolId, SymbolKind, Symbols};
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind};

#[derive(Clone)]
pub struct Place<'a> {
    pub root: SymbolId,
    /// The name of each member on the way, and `None` for each index.
    pub path: Vec<Option<&'a str>>,
    pub indices: Vec<Index>,
}

#[derive(Clone)]
pub enum Index {
    /// An expression that has yet to be evaluated.
    Written(Range<usize>),
    /// The name that holds its value.
    Held(Rc<str>),
}

#[derive(Default)]
pub struct Places<'a> {
    of_lets: FastHashMap<SymbolId, Option<Place<'a>>>,
}

impl<'a> Places<'a> {
    pub fn of(
        &mut self,
        expression: &Expression,
        symbols: &Symbols<'a>,
        edits: &mut Edits<'a>,
    ) -> Option<Place<'a>> {
        // Each `let` may name an earlier one, in a chain as long as the function.
        let mut chain = Vec::new();
        let mut root = symbols.meaning(expression.root_token())?;
        while let (SymbolKind::Let(it), false) =
            (&symbols[root].kind, self.of_lets.contains_key(&root))
        {
            chain.push((root, it));
            root = symbols.meaning(it.value.root_token())?;
        }
        for (id, it) in chain.into_iter().rev() {
            let place =
                self.follow(it.value, symbols).map(|place| hold_indices(place, it, symbols, edits));
            self.of_lets.insert(id, place);
        }
        self.follow(expression, symbols)
    }

    fn follow(&self, expression: &Expression, symbols: &Symbols<'a>) -> Option<Place<'a>> {
        match &expression.kind {
            ExpressionKind::Name(_) => {
                let root = symbols.meaning(expression.tokens.start)?;
                match symbols[root].kind {
                    SymbolKind::Let(_) => self.of_lets.get(&root)?.clone(),
                    SymbolKind::Variable | SymbolKind::Parameter(_) => {
                        Some(Place { root, path: Vec::new(), indices: Vec::new() })
                    }
                    _ => None,
                }
            }
            ExpressionKind::Brackets(inner) | ExpressionKind::Unary("&" | "*", inner) => {
                self.follow(inner, symbols)
            }
            ExpressionKind::Member(base) => {
                let mut place = self.follow(base, symbols)?;
                place.path.push(Some(symbols.tokens.text_of(expression.tokens.end - 1)));
                Some(place)
            }
            ExpressionKind::Index(sides) => {
                let mut place = self.follow(&sides[0], symbols)?;
                place.path.push(None);
                place.indices.push(Index::Written(sides[1].tokens.clone()));
                Some(place)
            }
            _ => None,
        }
    }
}

/// `let p = &a[i];` becomes `let index = i; let p = &a[index];`, since `i` may change before a call
/// that takes `p`.
fn hold_indices<'a>(
    mut place: Place<'a>,
    it: &Let,
    symbols: &Symbols<'a>,
    edits: &mut Edits<'a>,
) -> Place<'a> {
    let (mut before, mut rest, mut next) =
        (Snippet::default(), Snippet::default(), it.statement.start);
    for index in &mut place.indices {
        let Index::Written(tokens) = index.clone() else { continue };
        let name = edits.new_name(symbols.tokens, "index");
        before = before.text(format!("let {name} =")).keep(tokens.clone()).text(";");
        rest = rest.keep(next..tokens.start).text(&name);
        (next, *index) = (tokens.end, Index::Held(name.into()));
    }
    if next != it.statement.start {
        edits.replace(it.statement.clone(), before.join(rest).keep(next..it.statement.end));
    }
    place
}
