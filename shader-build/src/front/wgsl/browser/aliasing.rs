//! A function may not reach one variable by two names, if it writes by either.

use naga::{FastHashMap, FastHashSet};

use super::module::{Module, Use};
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::restate::{SymbolId, SymbolKind, Symbols, Type};
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind, Statement, StatementKind};

const READ: u8 = 1;
const WRITE: u8 = 2;

/// How a function, with those that it calls, uses memory that is not its own.
#[derive(Default)]
struct Effects {
    /// By position.
    parameters: Vec<u8>,
    /// Each with a token that names it.
    globals: FastHashMap<SymbolId, (u8, usize)>,
}

pub fn is_possible(symbols: &Symbols) -> bool {
    let takes_pointer = |types: &[Type]| types.iter().any(|it| matches!(it, Type::Pointer(..)));
    let mut globals = symbols.iter().take_while(|(_, it)| it.is_global);
    globals.any(
        |(_, it)| matches!(&it.kind, SymbolKind::Function(it) if takes_pointer(&it.parameters)),
    )
}

struct Walk<'a> {
    module: &'a Module<'a>,
    /// The globals whose address is taken somewhere. No other can have a second name.
    addressed: &'a FastHashSet<SymbolId>,
    callees: &'a FastHashMap<SymbolId, Effects>,
    own: Effects,
    flaws: &'a mut Vec<Flaw>,
}

pub fn check(module: &Module, flaws: &mut Vec<Flaw>) {
    let (symbols, mut addressed) = (module.symbols, FastHashSet::default());
    let mut follows_address = false;
    for at in 0..symbols.tokens.list.len() {
        addressed.extend(symbols.meaning(at).filter(|_| follows_address));
        follows_address =
            symbols.tokens.is(at, b'&') || (follows_address && symbols.tokens.is(at, b'('));
    }
    let mut callees = FastHashMap::default();
    for routine in &module.routines {
        let parameters = vec![0; routine.function.parameters.len()];
        let own = Effects { parameters, ..Effects::default() };
        let mut walk = Walk { module, addressed: &addressed, callees: &callees, own, flaws };
        for callee in FastHashSet::from_iter(&routine.callees) {
            for (&id, &(access, at)) in callees.get(callee).iter().flat_map(|it| &it.globals) {
                walk.touch(id, access, at);
            }
        }
        walk.block(&routine.function.body);
        let own = walk.own;
        callees.insert(routine.id, own);
    }
}

impl Walk<'_> {
    fn touch(&mut self, root: SymbolId, access: u8, at: usize) {
        let symbol = &self.module.symbols[root];
        if let SymbolKind::Parameter(index) = symbol.kind {
            self.own.parameters[index] |= access;
        } else if symbol.is_global && self.addressed.contains(&root) {
            let known = self.own.globals.entry(root).or_insert((access, at));
            *known = (*known).max((access, at));
        }
    }

    fn touch_place(&mut self, place: &Expression, access: u8) {
        if let Some(location) = self.module.location(place).filter(|_| access != 0) {
            self.touch(location.root, access, place.root_token());
        }
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|it| self.statement(it));
    }

    fn value(&mut self, value: Option<&Expression>) {
        value.inspect(|it| self.expression(it, Use::Value));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Block(block) | StatementKind::Loop(block) => self.block(block),
            StatementKind::Declaration(declaration) => self.value(declaration.value.as_ref()),
            StatementKind::Assignment { target, value, .. } => {
                self.expression(target, Use::Address);
                self.touch_place(target, WRITE);
                self.value(value.as_ref());
            }
            StatementKind::Call(value) | StatementKind::BreakIf(value) => self.value(Some(value)),
            StatementKind::Return(value) => self.value(value.as_ref()),
            StatementKind::If { arms, otherwise } => {
                for (condition, block) in arms {
                    self.value(Some(condition));
                    self.block(block);
                }
                self.block(otherwise);
            }
            StatementKind::Switch { selector, clauses } => {
                self.value(Some(selector));
                clauses.iter().for_each(|it| self.block(&it.body));
            }
            StatementKind::For { start, condition, update, body } => {
                start.iter().chain(update).for_each(|it| self.statement(it));
                self.value(condition.as_ref());
                self.block(body);
            }
            _ => {}
        }
    }

    fn expression(&mut self, expression: &Expression, how: Use) {
        match &expression.kind {
            ExpressionKind::Literal => {}
            ExpressionKind::Name(_) => {
                let named = self.module.symbols.meaning(expression.tokens.start);
                let is_pointer = named.is_some_and(|it| self.module.is_pointer(it));
                if how == Use::Contents || (how == Use::Value && !is_pointer) {
                    self.touch_place(expression, READ);
                }
            }
            ExpressionKind::Brackets(inner) => self.expression(inner, how),
            ExpressionKind::Unary(operator, inner) => self.expression(inner, how.inside(operator)),
            ExpressionKind::Member(inner) => self.expression(inner, how.inside("*")),
            ExpressionKind::Index(sides) => {
                self.expression(&sides[0], how.inside("*"));
                self.value(Some(&sides[1]));
            }
            ExpressionKind::Binary(_, sides) => sides.iter().for_each(|it| self.value(Some(it))),
            ExpressionKind::Call { arguments, .. } => {
                arguments.iter().for_each(|it| self.value(Some(it)));
                self.call(expression.tokens.start, arguments);
            }
        }
    }

    fn call(&mut self, name: usize, arguments: &[Expression]) {
        let (module, callees) = (self.module, self.callees);
        let Some(id) = module.symbols.meaning(name) else {
            let access = match module.symbols.tokens.text_of(name) {
                "atomicLoad" | "workgroupUniformLoad" => READ,
                name if name.starts_with("atomic") => WRITE,
                _ => 0,
            };
            return arguments.iter().take(1).for_each(|it| self.touch_place(it, access));
        };
        let Some((effects, types)) = callees.get(&id).zip(module.parameters(id)) else { return };
        let mut passed = FastHashMap::default();
        for ((argument, &access), ty) in arguments.iter().zip(&effects.parameters).zip(types) {
            let is_used = access != 0 && matches!(ty, Type::Pointer(..));
            let Some(location) = module.location(argument).filter(|_| is_used) else { continue };
            self.touch_place(argument, access);
            let earlier = passed.insert(location.root, (access, argument.root_token()));
            let mut others = earlier.iter().chain(effects.globals.get(&location.root));
            if let Some(&(_, at)) = others.find(|it| (it.0 | access) & WRITE != 0) {
                let what = "a pointer to a variable that the function also reaches another way";
                let help = "the function writes to it, so pass a pointer to a copy";
                let flaw = Flaw::new(&argument.tokens, what, help);
                self.flaws.push(flaw.label(&(at..at + 1), "this is the same variable"));
            }
        }
    }
}
