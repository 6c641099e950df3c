//! Takes each `continue` out of its `switch`: it sets a flag and breaks, and the flag is tested
//! after the `switch`.
//!
//! naga's GLSL writer and Mesa both make a loop of a `switch`, and both lose a `continue` that
//! has to leave two of them.

use naga::{Block, Expression, Literal, Scalar, Statement, TypeInner};

use crate::ir::edit::Builder;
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
        Statement::Block(block) => block.iter().any(continues),
        Statement::If { accept, reject, .. } => accept.iter().chain(reject).any(continues),
        Statement::Switch { cases, .. } => cases.iter().flat_map(|it| &it.body).any(continues),
        _ => false,
    }
}

fn replace_continues(statement: &mut Statement, new: &Block) {
    let blocks = match statement {
        Statement::Continue => return *statement = Statement::Block(new.clone()),
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|it| &mut it.body).collect(),
        _ => Vec::new(),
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
