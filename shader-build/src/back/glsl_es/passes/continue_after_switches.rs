//! Takes each `continue` out of its `switch`: it sets a flag and breaks, and the flag is tested
//! after the `switch`.
//!
//! naga's GLSL writer and Mesa both make a loop of a `switch`, and both lose a `continue` that
//! has to leave two of them.

use naga::{Block, Expression, Literal, Scalar, Statement, TypeInner};

use crate::ir::edit::{Builder, blocks, blocks_mut};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = |it: &Statement| matches!(it, Statement::Switch { .. }) && continues(it);
    // An inner `switch` comes first, and leaves its `continue` to the outer one.
    program.replace_statements(|_, it| applies(it), take_out)
}

fn take_out(b: &mut Builder, mut statement: Statement) {
    let ty = b.add_type(TypeInner::Scalar(Scalar::BOOL));
    let pointer = b.local(ty);
    let [clear, set] =
        [false, true].map(|it| Statement::Store { pointer, value: b.literal(Literal::Bool(it)) });
    replace_continues(&mut statement, &Block::from_vec(vec![set, Statement::Break]));
    b.push(clear);
    b.push(statement);
    let condition = b.add(Expression::Load { pointer });
    let accept = b.block(|b| b.push(Statement::Continue));
    b.push(Statement::If { condition, accept, reject: Block::new() });
}

/// Whether it holds a `continue` of a loop around it.
fn continues(statement: &Statement) -> bool {
    match statement {
        Statement::Continue => true,
        Statement::Loop { .. } => false,
        _ => blocks(statement).into_iter().flatten().any(continues),
    }
}

fn replace_continues(statement: &mut Statement, new: &Block) {
    let blocks = match statement {
        Statement::Continue => return *statement = Statement::Block(new.clone()),
        Statement::Loop { .. } => return,
        _ => blocks_mut(statement),
    };
    blocks.into_iter().flat_map(|it| it.iter_mut()).for_each(|it| replace_continues(it, new));
}

#[test]
fn it_leaves_one_switch_after_another() {
    let source = "fn f(a: i32) { loop {
        switch a { default { switch a { case 0 { continue; } default {} } } }
        break;
    } }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("case 0: { { local = true; break; } }"), "{text}");
    assert!(text.contains("{ local_1 = true; break; }"), "{text}");
    assert!(
        text.contains("{ continue; } break; }") && text.matches("continue").count() == 1,
        "{text}"
    );
}
