//! Gives the coordinate of a texture atomic a name. naga's Metal writer puts `.x` after it with no
//! brackets.

use naga::{Expression, Statement};

use crate::ir::edit::{functions_mut, statements};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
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

#[test]
fn a_sum_gets_a_name() {
    let source = "@group(0) @binding(0) var t: texture_storage_2d<r32uint, atomic>;
        fn f(p: vec2u) { textureAtomicAdd(t, p + p, 1u); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("let texel = (p + p);"), "{text}");
}
