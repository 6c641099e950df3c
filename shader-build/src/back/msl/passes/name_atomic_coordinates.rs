//! Gives the coordinate of a texture atomic a name. naga's Metal writer puts `.x` after it with no
//! brackets.

use naga::Expression::{Binary, Select, Unary};
use naga::Statement;

use crate::ir::edit::statements;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.name_values("texel", |scope| {
        let coordinates = statements(&scope.function.body).filter_map(|(it, _)| match *it {
            Statement::ImageAtomic { coordinate, .. } => Some(coordinate),
            _ => None,
        });
        let arena = &scope.function.expressions;
        coordinates
            .filter(|it| matches!(arena[*it], Binary { .. } | Select { .. } | Unary { .. }))
            .collect()
    })
}

#[test]
fn a_sum_gets_a_name() {
    let source = "@group(0) @binding(0) var t: texture_storage_2d<r32uint, atomic>;
        fn f(p: vec2u) { textureAtomicAdd(t, p + p, 1u); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("let texel = (p + p);"), "{text}");
}
