//! Gives a variable to each operand that naga's writer would otherwise spell out more than once.
//! With such operations nested, the text would grow exponentially.

use naga::BinaryOperator::{And, InclusiveOr, Modulo};
use naga::{Expression, Handle, ScalarKind, TypeInner};

use crate::ir::edit::Scope;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.name_values("operand", repeated_operands)
}

/// The operands that are written more than once, and are more than a name or a number.
fn repeated_operands(scope: Scope) -> Vec<Handle<Expression>> {
    let arena = &scope.function.expressions;
    let operands = arena.iter().filter_map(|(value, expression)| {
        let &Expression::Binary { op, left, right } = expression else { return None };
        let repeats = match (op, scope.ty(value)) {
            (Modulo, ty) => ty.scalar_kind() == Some(ScalarKind::Float),
            (And | InclusiveOr, TypeInner::Vector { scalar, .. }) => {
                scalar.kind == ScalarKind::Bool
            }
            _ => false,
        };
        repeats.then_some([left, right])
    });
    let is_plain = |it: &Expression| it.needs_pre_emit() || matches!(it, Expression::Load { .. });
    operands.flatten().filter(|&it| !is_plain(&arena[it])).collect()
}

#[test]
fn a_remainder_of_a_remainder_gets_a_variable() {
    let source = "fn f(a: f32, b: f32) -> f32 { return (a % b) % 2; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("let operand = (a % b); return (operand % 2f);"), "{text}");
}
