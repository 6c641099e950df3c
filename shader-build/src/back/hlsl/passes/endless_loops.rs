//! Finds a loop that may never end once it has started.
//!
//! DXIL has no such loop: where DXC's optimizer sees that no way out can be taken, its validator
//! refuses the shader. The writer can give every loop a counter that ends it after 2^64 turns, and
//! is asked to where this finds one. A wrong guess costs only that counter.

use std::collections::HashSet;

use naga::{
    AddressSpace, BinaryOperator, Block, Expression, Literal, Statement, StorageAccess,
    UnaryOperator,
};

use crate::ir::Program;
use crate::ir::edit::{Scope, Value, expression_operands, is_result, statements};

pub fn may_loop_for_ever(program: &Program) -> bool {
    let found = program.find_statement(|scope, statement| {
        let Statement::Loop { body, continuing, break_if } = statement else { return false };
        let search = Search { scope, changing: changing_values(scope, [body, continuing]) };
        !search.has_exit(body, false, true) && !break_if.is_some_and(|it| search.changes(it))
    });
    found.is_some()
}

/// The values that can differ from one turn of a loop with these blocks to the next.
fn changing_values(scope: Scope, blocks: [&Block; 2]) -> HashSet<Value> {
    let arena = &scope.function.expressions;
    let variable = |mut pointer: Value| loop {
        match arena[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                pointer = base
            }
            ref root => break root,
        }
    };
    let inside = || blocks.into_iter().flat_map(statements).map(|(statement, _)| statement);
    let (mut written, mut has_calls) = (Vec::new(), false);
    // A constant that every turn stores is the same in all of them.
    let is_constant =
        |value: Value| matches!(arena[value], Expression::Literal(_) | Expression::Constant(_));
    let always: HashSet<_> =
        blocks.into_iter().flat_map(|it| it.iter()).map(std::ptr::from_ref).collect();
    for statement in inside() {
        match statement {
            Statement::Store { value, .. }
                if is_constant(*value) && always.contains(&std::ptr::from_ref(statement)) => {}
            Statement::Store { pointer, .. } => written.push(variable(*pointer)),
            Statement::Call { arguments, .. } => {
                has_calls = true;
                written.extend(arguments.iter().map(|it| variable(*it)));
            }
            _ => {}
        }
    }
    let is_written = |pointer| match scope.ty(pointer).pointer_space() {
        _ if written.contains(&variable(pointer)) => true,
        Some(AddressSpace::Private) => has_calls,
        Some(AddressSpace::Storage { access }) => {
            has_calls && access.contains(StorageAccess::STORE)
        }
        _ => false,
    };
    let mut changing = HashSet::new();
    let emitted = inside().filter_map(|it| match it {
        Statement::Emit(range) => Some(range.clone()),
        _ => None,
    });
    for value in emitted.flatten() {
        let mut changes =
            matches!(arena[value], Expression::Load { pointer } if is_written(pointer));
        expression_operands(&mut arena[value].clone(), |operand| {
            changes |= changing.contains(operand) || is_result(&arena[*operand]);
        });
        changing.extend(changes.then_some(value));
    }
    changing
}

struct Search<'a> {
    scope: Scope<'a>,
    changing: HashSet<Value>,
}

impl Search<'_> {
    /// Whether `block` can leave the loop by a choice that changes. `is_chosen` says that reaching
    /// the block is such a choice, and `is_own` that a `break` here is the loop's.
    fn has_exit(&self, block: &Block, is_chosen: bool, is_own: bool) -> bool {
        block.iter().any(|statement| match statement {
            Statement::Return { .. } => is_chosen,
            Statement::Break => is_chosen && is_own,
            Statement::Block(inner) => self.has_exit(inner, is_chosen, is_own),
            Statement::Loop { body, .. } => self.has_exit(body, is_chosen, false),
            Statement::If { condition, accept, reject } => {
                let (known, is_chosen) =
                    (self.known(*condition), is_chosen || self.changes(*condition));
                known != Some(false) && self.has_exit(accept, is_chosen, is_own)
                    || known != Some(true) && self.has_exit(reject, is_chosen, is_own)
            }
            Statement::Switch { selector, cases } => {
                let is_chosen = is_chosen || self.changes(*selector);
                cases.iter().any(|case| self.has_exit(&case.body, is_chosen, false))
            }
            _ => false,
        })
    }

    fn changes(&self, value: Value) -> bool {
        let is_result = is_result(&self.scope.function.expressions[value]);
        (is_result || self.changing.contains(&value)) && self.known(value).is_none()
    }

    /// The value of a condition that is always the same, such as `i >= 0u`.
    fn known(&self, condition: Value) -> Option<bool> {
        use BinaryOperator::{Greater, GreaterEqual, Less, LessEqual, LogicalAnd, LogicalOr};
        let is_zero = |value| self.literal(value) == Some(Literal::U32(0));
        match self.scope.function.expressions[condition] {
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => Some(!self.known(expr)?),
            Expression::Binary { op: op @ (GreaterEqual | Less), right, .. } if is_zero(right) => {
                Some(op == GreaterEqual)
            }
            Expression::Binary { op: op @ (LessEqual | Greater), left, .. } if is_zero(left) => {
                Some(op == LessEqual)
            }
            Expression::Binary { op: op @ (LogicalAnd | LogicalOr), left, right } => {
                let decisive = Some(op == LogicalOr);
                decisive.filter(|_| [left, right].iter().any(|it| self.known(*it) == decisive))
            }
            _ => self.literal(condition).map(|it| it == Literal::Bool(true)),
        }
    }

    fn literal(&self, value: Value) -> Option<Literal> {
        let module = self.scope.module;
        let expression = match self.scope.function.expressions[value] {
            Expression::Constant(it) => &module.global_expressions[module.constants[it].init],
            ref other => other,
        };
        if let Expression::Literal(literal) = *expression { Some(literal) } else { None }
    }
}

#[test]
fn a_loop_needs_a_way_out_that_depends_on_what_it_changes() {
    let is_endless = |body: &str| {
        let source =
            format!("fn g(i: u32) -> u32 {{ return i; }} fn f(n: u32) {{ var i = n; {body} }}");
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let ir = crate::ir::features::validate(module).unwrap();
        may_loop_for_ever(&Program::new(&ir))
    };
    assert!(is_endless("while true { i++; }"));
    assert!(is_endless("var j = 0; while i < 4 { j++; }"));
    assert!(is_endless("for (; i >= 0; i--) {}"));
    assert!(!is_endless("for (; i < 4; i++) {}"));
    assert!(!is_endless("loop { i++; continuing { break if g(i) > n; } }"));
    assert!(!is_endless("loop { i++; switch i { case 7 { return; } default {} } }"));
}
