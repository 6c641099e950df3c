//! One walk over a module, which resolves its names, works out its types and constants, and replaces
//! each alias and each constant expression that naga would get wrong.

mod alignment;
mod calls;
mod expressions;
mod globals;
mod older_wgpu;
mod overrides;
mod statements;
mod type_names;

use std::collections::BTreeMap;
use std::ops::Range;

use naga::Scalar;

use super::constant::{Value, builtins};
use super::edits::{Edits, Snippet};
use super::events::{Check, Event};
use super::operand::{Operand, Phase, Trust};
use super::readings::Rewrite;
use super::spell;
use super::symbols::{SymbolId, SymbolKind, Symbols};
use super::types::{Splitter, Type};
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::syntax::tree::{Expression, Tree};
use crate::front::wgsl::tokens::Tokens;

/// A call to a function of the shader's that takes a pointer or a texture.
pub struct Call<'a> {
    pub caller: SymbolId,
    pub callee: SymbolId,
    pub syntax: &'a Expression<'a>,
    pub arguments: Vec<(&'a Expression<'a>, Type)>,
}

pub struct Walk<'a> {
    pub symbols: Symbols<'a>,
    pub edits: Edits<'a>,
    pub calls: Vec<Call<'a>>,
    pub rewrites: Vec<Rewrite>,
    /// Each call of an atomic function: the function that it is in, and the type that it works on.
    pub atomics: Vec<(SymbolId, &'a Expression<'a>, Scalar)>,
    /// The `--` tokens that stand for two minus signs.
    pub double_minuses: Vec<usize>,
    /// What `check` has found.
    pub flaws: Vec<Flaw>,
    check: Check,
    tokens: Tokens<'a>,
    /// When naga sets overrides it folds every function again, and then takes a `let` for a constant.
    has_overrides: bool,
    function: Option<SymbolId>,
    /// How many loops the walk is inside.
    loops: usize,
    used_aliases: Vec<SymbolId>,
    /// The variable that stands for each override in this function.
    hidden_overrides: BTreeMap<SymbolId, String>,
    /// The name of our `frexp` for `f16`, by the number of lanes.
    half_frexps: BTreeMap<usize, String>,
}

pub fn walk<'a>(tokens: Tokens<'a>, tree: &'a Tree<'a>, check: Check) -> Walk<'a> {
    let mut walk = Walk {
        symbols: Symbols::new(tokens),
        edits: Edits::default(),
        calls: Vec::new(),
        rewrites: Vec::new(),
        double_minuses: Vec::new(),
        flaws: Vec::new(),
        check,
        tokens,
        has_overrides: false,
        function: None,
        loops: 0,
        used_aliases: Vec::new(),
        hidden_overrides: BTreeMap::new(),
        half_frexps: BTreeMap::new(),
        atomics: Vec::new(),
    };
    walk.globals(tree);
    for id in &walk.used_aliases {
        if let SymbolKind::Alias { declaration, .. } = &walk.symbols[*id].kind {
            walk.edits.remove(declaration.clone());
        }
    }
    for (_, symbol) in walk.symbols.iter() {
        if let SymbolKind::Let(it) = &symbol.kind
            && it.must_hide
            && !it.is_misused
        {
            walk.edits.replace(it.keyword..it.keyword + 1, Snippet::new("var"));
        }
    }
    walk
}

impl<'a> Walk<'a> {
    fn show(&mut self, event: Event) {
        if let Some(flaw) = (self.check)(&self.symbols, event) {
            self.flaws.push(flaw);
        }
    }

    /// Walks an expression that is no part of a larger one. `wanted` is the type that it becomes.
    fn whole(&mut self, expression: &'a Expression<'a>, wanted: &Type) -> Operand {
        let mut operand = self.expression(expression);
        self.settle(expression, &mut operand, wanted);
        operand
    }

    /// Writes out a constant that is no part of a larger constant, unless naga can be left with it.
    fn settle(&mut self, expression: &Expression, operand: &mut Operand, wanted: &Type) {
        if operand.phase == Phase::Constant {
            self.show(Event::Constant(expression, operand, wanted));
        }
        let enough = if self.has_overrides { Trust::Full } else { Trust::ToHold };
        if operand.phase != Phase::Constant || operand.trust <= enough {
            return;
        }
        let (value, ty) = match operand.converted(wanted) {
            Some(value) => (Some(value), wanted),
            None => (operand.value.clone(), &operand.ty),
        };
        if let Some(text) = value.and_then(|value| self.spell(&value, ty)) {
            let tokens = expression.tokens.clone();
            self.edits.replace(tokens.clone(), text);
            self.rewrites.push(Rewrite { at: tokens.start, tokens, opens_structs: true });
            let may_hold_zero = matches!(ty, Type::Array(..) | Type::Struct(_));
            operand.trust = if may_hold_zero { Trust::ToHold } else { Trust::Full };
        }
    }

    fn spell(&mut self, value: &Value, ty: &Type) -> Option<Snippet> {
        let &Type::Split(splitter, ..) = ty else {
            return spell::operand(value, ty, &self.symbols);
        };
        // Only a call can make one, and naga makes that call at run time.
        let whole = builtins::unsplit(splitter, &value.convert(ty, &ty.concrete())?)?;
        let name = match splitter {
            Splitter::Frexp => self.frexp_for(&whole.ty()),
            Splitter::Modf => "modf".to_owned(),
        };
        let whole = spell::operand(&Value::Lanes(whole), &whole.ty(), &self.symbols)?;
        Some(Snippet::new(name).text("(").join(whole).text(")"))
    }

    /// Turns the `let`s behind a value into variables. WGSL gives `n / zero` a result if `zero` is a
    /// `let`, but naga, glslang and DXC see through it and refuse.
    fn hide_lets(&mut self, tokens: Range<usize>) {
        for at in tokens {
            let Some(id) = self.symbols.meaning(at) else { continue };
            let symbol = &mut self.symbols[id];
            if let SymbolKind::Let(it) = &mut symbol.kind {
                it.must_hide |= symbol.operand.value.is_some();
            }
        }
    }
}
