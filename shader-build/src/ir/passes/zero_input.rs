//! Takes a built-in value out of the entry points' arguments, and reads it as zero.

use naga::{Binding, BuiltIn, Expression, Literal};

use crate::ir::{Program, Refusal};

/// `built_in` is a `u32`.
pub fn zero_input(program: &mut Program, built_in: BuiltIn) -> Result<(), Refusal> {
    if program.find_built_in(|it| it == built_in).is_none() {
        return Ok(());
    }
    program.edit(|module, _| {
        for entry in &mut module.entry_points {
            let arguments = &mut entry.function.arguments;
            let wanted = Some(Binding::BuiltIn(built_in));
            let Some(removed) = arguments.iter().position(|it| it.binding == wanted) else {
                continue;
            };
            arguments.remove(removed);
            for (_, expression) in entry.function.expressions.iter_mut() {
                match expression {
                    Expression::FunctionArgument(index) if *index as usize > removed => *index -= 1,
                    Expression::FunctionArgument(index) if *index as usize == removed => {
                        *expression = Expression::Literal(Literal::U32(0));
                    }
                    _ => {}
                }
            }
        }
    })
}
