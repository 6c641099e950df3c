//! Keeps in a variable each value that a loop's `continuing` block takes from the loop's body.
//!
//! naga's writers for languages with no such block put it at the top of the loop, where the body's
//! values are out of scope. They then compute them a second time, from memory that has changed,
//! or panic. A load from a variable that was stored once is the same however often it is done.

use std::collections::{HashMap, HashSet};

use naga::proc::TypeResolution;
use naga::{Block, Expression, Range, Statement};

use crate::ir::edit::{
    Builder, Rewrite, Scope, Value, expression_operands, rewrite, statement_operands, statements,
};
use crate::ir::{Program, Refusal};

pub fn spill_into_continuing(program: &mut Program) -> Result<(), Refusal> {
    let mut wanted = HashMap::new();
    for (index, scope) in program.scopes().enumerate() {
        for (statement, _) in statements(&scope.function.body) {
            if let Statement::Loop { body, continuing, break_if } = statement {
                let values = carried(scope, body, continuing, *break_if).into_iter();
                wanted.extend(values.map(|value| ((index, value), scope.info[value].ty.clone())));
            }
        }
    }
    if wanted.is_empty() {
        return Ok(());
    }
    program
        .edit(|module, info| rewrite(module, info, &mut Spill { wanted, results: HashMap::new() }))
}

/// The values of `body` that `continuing` uses. A pointer cannot be kept, so its indices are.
fn carried(
    scope: Scope,
    body: &Block,
    continuing: &Block,
    break_if: Option<Value>,
) -> HashSet<Value> {
    let arena = &scope.function.expressions;
    let mut used: Vec<_> = break_if.into_iter().collect();
    for (statement, _) in statements(continuing) {
        match *statement {
            Statement::Emit(ref range) => range.clone().for_each(|value| {
                expression_operands(&mut arena[value].clone(), |operand| used.push(*operand));
            }),
            Statement::If { condition: value, .. } | Statement::Switch { selector: value, .. } => {
                used.push(value)
            }
            Statement::Loop { break_if, .. } => used.extend(break_if),
            Statement::Block(_) => {}
            _ => statement_operands(&mut statement.clone(), |operand| used.push(*operand)),
        }
    }
    let mut defined = HashSet::new();
    for statement in body.iter().filter(|_| !used.is_empty()) {
        match *statement {
            Statement::Emit(ref range) => defined.extend(range.clone()),
            Statement::Call { result, .. } | Statement::Atomic { result, .. } => {
                defined.extend(result)
            }
            Statement::WorkGroupUniformLoad { result, .. }
            | Statement::SubgroupBallot { result, .. }
            | Statement::SubgroupGather { result, .. }
            | Statement::SubgroupCollectiveOperation { result, .. }
            | Statement::SubgroupBallotFindBit { result, .. } => _ = defined.insert(result),
            _ => {}
        }
    }
    let mut carried = HashSet::new();
    while let Some(value) = used.pop() {
        let ty = scope.ty(value);
        if !defined.remove(&value) || is_constant(scope, value) {
            continue;
        } else if ty.pointer_space().is_some() || ty.is_handle() {
            expression_operands(&mut arena[value].clone(), |operand| used.push(*operand));
        } else {
            carried.insert(value);
        }
    }
    carried
}

/// Such a value may be a texel offset or an initializer, which must stay constant.
fn is_constant(scope: Scope, value: Value) -> bool {
    match scope.function.expressions[value] {
        Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
        Expression::Splat { value, .. } => is_constant(scope, value),
        Expression::Compose { ref components, .. } => {
            components.iter().all(|&it| is_constant(scope, it))
        }
        _ => false,
    }
}

struct Spill {
    wanted: HashMap<(usize, Value), TypeResolution>,
    /// By its load: a statement's result and its variable, until that statement is reached.
    results: HashMap<Value, (Value, Value)>,
}

impl Rewrite for Spill {
    fn expression(&mut self, b: &mut Builder, old: &Expression) -> Option<Value> {
        let ty = match self.wanted.remove(&b.replaced())? {
            TypeResolution::Handle(ty) => ty,
            TypeResolution::Value(inner) => b.add_type(inner),
        };
        let (pointer, value) = (b.local(ty), b.add(old.clone()));
        b.push(Statement::Store { pointer, value });
        let load = b.add(Expression::Load { pointer });
        if crate::ir::edit::is_result(old) {
            self.results.insert(load, (value, pointer));
        }
        Some(load)
    }

    fn statement(&mut self, b: &mut Builder, mut old: Statement) {
        let mut found = None;
        statement_operands(&mut old, |operand| {
            if let Some((value, pointer)) = self.results.remove(operand) {
                found = Some((std::mem::replace(operand, value), value, pointer));
            }
        });
        b.push(old);
        if let Some((load, value, pointer)) = found {
            b.push(Statement::Store { pointer, value });
            b.push(Statement::Emit(Range::new_from_bounds(load, load)));
        }
    }
}

#[test]
fn a_load_and_a_call_are_kept() {
    let source = "fn g() -> i32 { return 1; }
        fn f() { var i = 0; loop { let a = i; let b = g(); i = 9; continuing { i = a + b; break if i > 3; } } }";
    let text = crate::ir::edit::apply(&[spill_into_continuing], source).unwrap();
    assert!(text.contains("let a = local;") && text.contains("let b = local_1;"), "{text}");
}
