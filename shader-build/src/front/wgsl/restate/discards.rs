//! Keeps a discarded invocation running to its end, for the derivatives that its neighbours take.
//!
//! WGSL asks for that, but wgpu ends the invocation at once on Vulkan and GL. So in the `wgsl`
//! artifact `discard` only sets a flag, which holds back all writes to buffers and textures, and the
//! entry point discards as it returns.

use std::collections::HashSet;
use std::ops::Range;

use naga::ScalarKind;

use super::edits::{Hole, Snippet};
use super::pointers::Failure;
use super::symbols::{SymbolId, SymbolKind};
use super::types::{Space, Type};
use super::walk::Walk;
use crate::front::wgsl::syntax::tree::{
    Expression, ExpressionKind, Function, Global, GlobalKind, Statement, StatementKind, Tree,
};
use crate::model::problem::Problem;

pub fn defer(tree: &Tree, walk: &mut Walk) -> Result<(), Failure> {
    let flag = walk.edits.new_name(walk.symbols.tokens, "discarded");
    let is_fragment = |global: &Global| global.attributes.iter().any(|it| it.name == "fragment");
    let reached = reached_from(tree.globals.iter().filter(|it| is_fragment(it)), walk);
    walk.edits.append(Snippet::new(format!("var<private> {flag}: bool;")));
    let mut deferrer = Deferrer { walk, flag, guarded: HashSet::new() };
    for global in &tree.globals {
        let GlobalKind::Function(function) = &global.kind else { continue };
        if deferrer.walk.symbols.meaning(function.name).is_some_and(|id| reached.contains(&id)) {
            deferrer.block(&function.body, is_fragment(global).then_some(function))?;
            if is_fragment(global) && function.result.is_none() {
                let ending = deferrer.discard().text("}");
                deferrer.walk.edits.replace(global.tokens.end - 1..global.tokens.end, ending);
            }
        }
    }
    deferrer.atomics(&reached)
}

fn reached_from<'a>(roots: impl Iterator<Item = &'a Global<'a>>, walk: &Walk) -> HashSet<SymbolId> {
    let mut open: Vec<_> = roots.map(|it| it.tokens.clone()).collect();
    let mut reached = HashSet::new();
    while let Some(tokens) = open.pop() {
        for id in tokens.filter_map(|at| walk.symbols.meaning(at)) {
            if let SymbolKind::Function(signature) = &walk.symbols[id].kind
                && reached.insert(id)
            {
                open.push(signature.tokens.clone());
            }
        }
    }
    reached
}

fn unguardable(tokens: &Range<usize>) -> Failure {
    let problem = Problem::new(
        "wgpu cannot hold this write back after a `discard` that a derivative follows",
    );
    let help = "take derivatives and samples before the `discard`, or make this write a statement \
                of its own whose result is not used";
    (problem.help(help), tokens.clone())
}

struct Deferrer<'a, 'b> {
    walk: &'b mut Walk<'a>,
    flag: String,
    /// The first tokens of the calls that are statements, and now stand in an `if`.
    guarded: HashSet<usize>,
}

impl Deferrer<'_, '_> {
    fn discard(&self) -> Snippet {
        Snippet::new(format!("if {} {{ discard; }}", self.flag))
    }

    /// `entry` is the function, if it is an entry point.
    fn block(&mut self, block: &[Statement], entry: Option<&Function>) -> Result<(), Failure> {
        for statement in block {
            let tokens = statement.tokens.clone();
            match &statement.kind {
                StatementKind::Discard => {
                    self.walk.edits.replace(tokens, Snippet::new(format!("{} = true;", self.flag)));
                }
                StatementKind::Return(value) if entry.is_some() => {
                    let result = entry.and_then(|it| it.result.as_ref());
                    let text = match value.as_ref().zip(result) {
                        None => self.discard().text("return;"),
                        Some((value, ty)) => {
                            let name = self.new_name("result");
                            let text = Snippet::new(format!("let {name}:"))
                                .hole(Hole::Borrowed(ty.tokens.clone()));
                            let text = text.text("=").keep(value.tokens.clone()).text(";");
                            text.join(self.discard()).text(format!("return {name};"))
                        }
                    };
                    self.walk.edits.replace(tokens, text);
                }
                StatementKind::Block(inner) | StatementKind::Loop(inner) => {
                    self.block(inner, entry)?
                }
                StatementKind::If { arms, otherwise } => {
                    arms.iter().try_for_each(|(_, inner)| self.block(inner, entry))?;
                    self.block(otherwise, entry)?;
                }
                StatementKind::Switch { clauses, .. } => {
                    clauses.iter().try_for_each(|it| self.block(&it.body, entry))?;
                }
                StatementKind::For { start, update, body, .. } => {
                    if let Some(write) = start.iter().chain(update).find(|it| self.writes(it)) {
                        return Err(unguardable(&write.tokens));
                    }
                    self.block(body, entry)?;
                }
                _ if self.writes(statement) => self.guard(statement),
                _ => {}
            }
        }
        Ok(())
    }

    fn new_name(&mut self, stem: &str) -> String {
        self.walk.edits.new_name(self.walk.symbols.tokens, stem)
    }

    fn writes(&self, statement: &Statement) -> bool {
        let symbols = &self.walk.symbols;
        match &statement.kind {
            StatementKind::Assignment { target, .. } => {
                let root = symbols.meaning(target.root_token()).map(|id| &symbols[id].operand);
                root.is_some_and(|it| {
                    matches!(it.space, Some(Space::Storage { .. }))
                        || matches!(it.ty, Type::Pointer(Space::Storage { .. }, _))
                })
            }
            StatementKind::Call(call) => {
                let name = symbols.tokens.text_of(call.tokens.start);
                symbols.meaning(call.tokens.start).is_none()
                    && ["atomic", "textureStore", "textureAtomic"]
                        .iter()
                        .any(|it| name.starts_with(it))
            }
            _ => false,
        }
    }

    /// Puts a write in an `if`. If its operands call anything, they are evaluated before that, so
    /// that all invocations still reach each derivative and each effect on their own variables.
    fn guard(&mut self, statement: &Statement) {
        let (mut operands, mut compound) = (Vec::new(), None);
        match &statement.kind {
            StatementKind::Assignment { target, operator, value } => {
                indices(target, &mut operands);
                operands.extend(value);
                let operator = operator.strip_suffix('=').filter(|it| !it.is_empty());
                compound =
                    operator.zip(value.as_ref()).map(|(operator, value)| (target, operator, value));
            }
            StatementKind::Call(Expression {
                kind: ExpressionKind::Call { arguments, .. },
                ..
            }) => {
                self.guarded.insert(statement.tokens.start);
                arguments.iter().take(1).for_each(|place| indices(place, &mut operands));
                operands.extend(arguments.iter().skip(1));
            }
            _ => {}
        }
        let symbols = &self.walk.symbols;
        let is_call = |at: usize| match symbols.meaning(at) {
            Some(id) => matches!(symbols[id].kind, SymbolKind::Function(_)),
            None => ["dpd", "fwidth", "textureSample", "subgroup", "quad"]
                .iter()
                .any(|it| symbols.tokens.text_of(at).starts_with(it)),
        };
        // A constant stays where it is: a `let` would settle its type.
        let is_run_time = |at: usize| {
            let kind = symbols.meaning(at).map(|id| &symbols[id].kind);
            is_call(at)
                || kind.is_some_and(|it| {
                    !matches!(it, SymbolKind::Constant | SymbolKind::Struct { .. })
                })
        };
        let has_call = statement.tokens.clone().any(is_call);
        operands.retain(|it| has_call && it.tokens.clone().any(is_run_time));

        let (mut before, mut write, mut next) =
            (Snippet::default(), Snippet::default(), statement.tokens.start);
        for operand in operands {
            let name = self.new_name("operand");
            let mut joint = Snippet::default().keep(next..operand.tokens.start);
            // `a += f()` reads `a` before it calls `f`.
            if let Some((target, operator, _)) = compound.filter(|it| it.2.tokens == operand.tokens)
            {
                let (old, place) =
                    (self.new_name("old"), Snippet::default().keep(next..target.tokens.end));
                before = before
                    .text(format!("let {old} ="))
                    .join(write.clone())
                    .join(place.clone())
                    .text(";");
                joint = place.text(format!("= {old} {operator} "));
            }
            before = before.text(format!("let {name} =")).keep(operand.tokens.clone()).text(";");
            (write, next) = (write.join(joint).text(name), operand.tokens.end);
        }
        let write = write.keep(next..statement.tokens.end);
        let text = before.text(format!("if !{} {{", self.flag)).join(write).text("}");
        self.walk.edits.replace(statement.tokens.clone(), text);
    }

    /// An atomic whose result is used gets an operand with which it changes nothing.
    fn atomics(&mut self, reached: &HashSet<SymbolId>) -> Result<(), Failure> {
        let tokens = self.walk.symbols.tokens;
        for (function, call, scalar) in std::mem::take(&mut self.walk.atomics) {
            let ExpressionKind::Call { arguments, .. } = &call.kind else { continue };
            let [_, first, rest @ ..] = &arguments[..] else { continue };
            if !reached.contains(&function) || self.guarded.contains(&call.tokens.start) {
                continue;
            }
            let is_signed = scalar.kind == ScalarKind::Sint;
            let number = |signed, unsigned| Snippet::new(if is_signed { signed } else { unsigned });
            let has_call = first
                .tokens
                .clone()
                .any(|at| tokens.is(at, b'(') && self.walk.symbols.meaning(at - 1).is_some());
            let (operand, harmless) = match (tokens.text_of(call.tokens.start), rest) {
                _ if scalar.width != 4 || scalar.kind == ScalarKind::Float => {
                    return Err(unguardable(&call.tokens));
                }
                ("atomicAdd" | "atomicSub" | "atomicOr" | "atomicXor", []) => {
                    (first, number("0i", "0u"))
                }
                ("atomicAnd", []) => (first, number("-1i", "0xffffffffu")),
                ("atomicMin", []) => (first, number("0x7fffffffi", "0xffffffffu")),
                ("atomicMax", []) => (first, number("i32(-0x80000000)", "0u")),
                ("atomicCompareExchangeWeak", [new]) if !has_call => {
                    let ty = number("i32(", "u32(");
                    (new, ty.keep(first.tokens.clone()).text(")"))
                }
                _ => return Err(unguardable(&call.tokens)),
            };
            let text =
                Snippet::new("select(").keep(operand.tokens.clone()).text(",").join(harmless);
            self.walk.edits.replace(operand.tokens.clone(), text.text(format!(", {})", self.flag)));
        }
        Ok(())
    }
}

/// The indices on the way to a place, in the order in which they are evaluated.
fn indices<'a>(place: &'a Expression<'a>, found: &mut Vec<&'a Expression<'a>>) {
    match &place.kind {
        ExpressionKind::Brackets(inner)
        | ExpressionKind::Unary(_, inner)
        | ExpressionKind::Member(inner) => indices(inner, found),
        ExpressionKind::Index(sides) => {
            indices(&sides[0], found);
            found.push(&sides[1]);
        }
        _ => {}
    }
}
