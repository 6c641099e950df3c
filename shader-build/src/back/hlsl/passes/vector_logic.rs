//! Writes `&&` and `||` on vectors as `&` and `|`. Since 2021 HLSL has them only for scalars.

use naga::{BinaryOperator, Expression, TypeInner};

use crate::ir::{Program, Refusal};

pub fn vector_logic(program: &mut Program) -> Result<(), Refusal> {
    let found = program.find_expression(|scope, it| match *it {
        Expression::Binary { op, left, .. } if bitwise(op).is_some() => {
            matches!(scope.ty(left), TypeInner::Vector { .. })
        }
        _ => false,
    });
    if found.is_none() {
        return Ok(());
    }
    program.replace_expressions(|b, old| {
        let &Expression::Binary { op, left, right } = old else { return None };
        Some(b.binary(bitwise(op)?, left, right))
    })
}

fn bitwise(op: BinaryOperator) -> Option<BinaryOperator> {
    match op {
        BinaryOperator::LogicalAnd => Some(BinaryOperator::And),
        BinaryOperator::LogicalOr => Some(BinaryOperator::InclusiveOr),
        _ => None,
    }
}
