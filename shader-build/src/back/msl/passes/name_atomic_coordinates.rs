//! Gives the coordinate of a texture atomic a name. naga's Metal writer puts `.x` after it with no
//! brackets.

use naga::{Expression, Statement};

use crate::ir::edit::{functions_mut, statements};
use crate::ir::{Program, Refusal};

pub fn name_atomic_coordinates(program: &mut Program) -> Result<(), Refusal> {
    if program.find_statement(|_, it| matches!(it, Statement::ImageAtomic { .. })).is_none() {
        return Ok(());
    }
    program.edit(|module, _| {
        for function in functions_mut(module) {
            for (statement, _) in statements(&function.body) {
                if let Statement::ImageAtomic { coordinate, .. } = *statement
                    && let Expression::Binary { .. }
                    | Expression::Select { .. }
                    | Expression::Unary { .. } = function.expressions[coordinate]
                {
                    function.named_expressions.entry(coordinate).or_insert("texel".to_owned());
                }
            }
        }
    })
}
