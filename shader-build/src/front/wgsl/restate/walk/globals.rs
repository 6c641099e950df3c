//! The declarations at the top of a module, each after those that it uses.

use std::ops::Range;

use naga::FastHashMap;

use super::{Event, Operand, Phase, Trust, Walk};
use crate::front::wgsl::restate::symbols::{
    Alignment, Let, Signature, Symbol, SymbolId, SymbolKind,
};
use crate::front::wgsl::restate::types::{Space, Type};
use crate::front::wgsl::syntax::tree::{
    Attribute, Declaration, Field, Function, Global, GlobalKind, Tree,
};
use crate::front::wgsl::tokens::{ATTRIBUTES_OF_WORDS, Kind};

impl<'a> Walk<'a> {
    pub(super) fn globals(&mut self, tree: &'a Tree<'a>) {
        let mut declared = FastHashMap::default();
        for global in &tree.globals {
            let Some(name) = global.name() else { continue };
            self.has_overrides |= self.tokens.text_of(name - 1) == "override";
            let (kind, operand) = (SymbolKind::Pending, Operand::default());
            declared.insert(
                self.symbols.declare(Symbol { name, is_global: true, kind, operand }),
                global,
            );
        }
        for global in self.in_order(tree, declared) {
            self.global(global);
        }
        for global in &tree.globals {
            if let GlobalKind::Function(function) = &global.kind {
                self.body(function);
            }
        }
    }

    /// Without recursion, since a chain of constants may be as long as the shader.
    fn in_order(
        &self,
        tree: &'a Tree<'a>,
        mut unseen: FastHashMap<SymbolId, &'a Global<'a>>,
    ) -> Vec<&'a Global<'a>> {
        let tokens = self.tokens;
        let header = |global: &Global| match &global.kind {
            GlobalKind::Function(function) => global.tokens.start..function.open,
            _ => global.tokens.clone(),
        };
        let is_use = |at: &usize| {
            tokens.kind(*at) == Some(Kind::Word)
                && !tokens.is(at + 1, b':')
                && !matches!(tokens.kind(at.wrapping_sub(1)), Some(Kind::Symbol(b'.' | b'@')))
        };
        let mut order = Vec::with_capacity(tree.globals.len());
        for global in &tree.globals {
            let id = global.name().and_then(|name| self.symbols.meaning(name));
            if id.is_some_and(|id| unseen.remove(&id).is_none()) {
                continue;
            }
            let mut open = vec![(global, header(global))];
            while let Some((global, rest)) = open.last_mut() {
                let mut uses =
                    rest.filter(is_use).filter_map(|at| self.symbols.find(tokens.text_of(at)));
                match uses.find_map(|id| unseen.remove(&id)) {
                    Some(used) => open.push((used, header(used))),
                    None => {
                        order.push(*global);
                        open.pop();
                    }
                }
            }
        }
        order
    }

    fn global(&mut self, global: &'a Global<'a>) {
        self.attributes(&global.attributes);
        let (kind, operand) = match &global.kind {
            GlobalKind::Assertion(condition) => return drop(self.whole(condition, &Type::BOOL)),
            GlobalKind::Declaration(declaration) => {
                let statement = global.tokens.clone();
                self.declaration(declaration, statement)
            }
            GlobalKind::Struct { members, .. } => (self.structure(members), Operand::default()),
            GlobalKind::Function(syntax) => {
                self.attributes(&syntax.result_attributes);
                let signature = Signature {
                    syntax,
                    tokens: global.tokens.clone(),
                    parameters: self.parameters(&syntax.parameters),
                    result: syntax.result.as_ref().map(|it| self.type_name(it)).unwrap_or_default(),
                };
                (SymbolKind::Function(signature), Operand::default())
            }
        };
        if let Some(id) = global.name().and_then(|name| self.symbols.meaning(name)) {
            (self.symbols[id].kind, self.symbols[id].operand) = (kind, operand);
        }
    }

    /// Gives the number in an `@align` among them.
    fn attributes(&mut self, attributes: &'a [Attribute<'a>]) -> Option<u32> {
        let mut alignment = None;
        attributes.iter().for_each(|it| self.drop_last_comma(it));
        for attribute in attributes.iter().filter(|it| !ATTRIBUTES_OF_WORDS.contains(&it.name)) {
            let mut types = Vec::new();
            for argument in &attribute.arguments {
                let operand = self.whole(argument, &Type::Unknown);
                alignment = alignment.or(operand.count().filter(|_| attribute.name == "align"));
                types.push(operand.ty);
            }
            self.show(Event::Attribute(attribute, &types));
        }
        alignment
    }

    fn parameters(&mut self, fields: &'a [Field<'a>]) -> Vec<Type> {
        let types = fields.iter().map(|field| {
            self.attributes(&field.attributes);
            self.type_name(&field.ty)
        });
        types.collect()
    }

    fn structure(&mut self, fields: &'a [Field<'a>]) -> SymbolKind<'a> {
        let (mut members, mut alignment) = (Vec::new(), Alignment::default());
        for field in fields {
            let (stated, ty) = (self.attributes(&field.attributes), self.type_name(&field.ty));
            let own = self.align_member(field, &ty, stated);
            alignment.right = alignment.right.max(own.right);
            alignment.nagas = alignment.nagas.max(own.nagas);
            members.push(ty);
        }
        let positions = fields.iter().map(|it| self.tokens.text_of(it.name)).zip(0..).collect();
        SymbolKind::Struct { members, positions, alignment }
    }

    fn body(&mut self, function: &'a Function<'a>) {
        self.function = self.symbols.meaning(function.name);
        let types = self.signature().map(|it| it.parameters.clone()).unwrap_or_default();
        let scope = self.symbols.enter();
        for (index, (field, ty)) in function.parameters.iter().zip(types).enumerate() {
            let (kind, operand) = (SymbolKind::Parameter(index), Operand::of_type(ty));
            self.symbols.declare(Symbol { name: field.name, is_global: false, kind, operand });
        }
        self.block(&function.body);
        self.declare_hidden_overrides(function);
        self.symbols.leave(scope);
    }

    /// Of the function whose body is being walked.
    pub(super) fn signature(&self) -> Option<&Signature<'a>> {
        match &self.symbols[self.function?].kind {
            SymbolKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// A declaration at the top of the module or in a function, which is part of `statement`.
    pub(super) fn declaration(
        &mut self,
        declaration: &'a Declaration<'a>,
        statement: Range<usize>,
    ) -> (SymbolKind<'a>, Operand) {
        let (keyword, value) =
            (self.tokens.text_of(declaration.keyword), declaration.value.as_ref());
        if let ("alias", Some(target)) = (keyword, value) {
            let (ty, target) = (self.type_name(target), target.tokens.clone());
            return (SymbolKind::Alias { target, ty, declaration: statement }, Operand::default());
        }
        let stated = declaration.ty.as_ref().map(|ty| self.type_name(ty));
        let mut start = value.map(|it| self.expression(it)).unwrap_or_default();
        let ty = stated.unwrap_or_else(|| match keyword {
            "const" => start.ty.clone(),
            _ => start.ty.concrete(),
        });
        if keyword == "const"
            && start.phase == Phase::Constant
            && start.value.is_some()
            && !ty.has_name()
            && ty == start.ty
        {
            // naga has no constant for what `frexp` or `modf` gives, so each use is written out.
            self.edits.remove(declaration.keyword..self.end_of(declaration, &statement));
            return (SymbolKind::Constant, Operand { trust: Trust::None, ..start });
        }
        if let Some(value) = value {
            // naga would give the `let` the constant's own expression, which then is none.
            let mut names = value.tokens.clone().filter_map(|at| self.symbols.meaning(at));
            if keyword == "let"
                && start.phase == Phase::Constant
                && names.any(|id| self.is_typed_local(id))
            {
                start.trust = Trust::None;
            }
            self.settle(value, &mut start, &ty);
        }
        let known =
            Operand { value: start.converted(&ty), trust: start.trust, ..Operand::of_type(ty) };
        match (keyword, value) {
            ("const", _) => (SymbolKind::Constant, Operand { phase: Phase::Constant, ..known }),
            ("override", _) => (
                SymbolKind::Constant,
                Operand { phase: Phase::Override, ..Operand::of_type(known.ty) },
            ),
            ("let", Some(value)) => {
                let must_hide = self.has_overrides && start.phase != Phase::RunTime;
                let keyword = declaration.keyword;
                let it = Let { keyword, value, statement, must_hide, is_misused: false };
                (SymbolKind::Let(it), known)
            }
            _ => {
                let mut words =
                    declaration.template.iter().map(|it| self.tokens.text_of(it.tokens.start));
                let space = words.next().or(self.function.map(|_| "function"));
                let space = space.map(|space| Space::named(space, words.next()));
                (SymbolKind::Variable, Operand { space, ..Operand::of_type(known.ty) })
            }
        }
    }

    fn is_typed_local(&self, id: SymbolId) -> bool {
        !self.symbols[id].is_global && !self.symbols[id].operand.ty.is_abstract()
    }

    /// In the header of a `for`, the `;` after a declaration is the loop's.
    fn end_of(&self, declaration: &Declaration, statement: &Range<usize>) -> usize {
        match &declaration.value {
            Some(value) if statement.start != declaration.keyword => value.tokens.end,
            _ => statement.end,
        }
    }
}
