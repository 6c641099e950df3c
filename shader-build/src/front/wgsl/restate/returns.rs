//! Ends with a `return` each function whose end cannot be reached.
//!
//! naga adds a `return` with no value after a last statement such as `loop`, and then refuses it.

use super::edits::{Edits, Hole, Snippet};
use crate::front::wgsl::syntax::tree::{Block, GlobalKind, Statement, StatementKind, Tree};

pub fn close_functions(tree: &Tree, edits: &mut Edits) {
    for global in &tree.globals {
        if let GlobalKind::Function(function) = &global.kind
            && let Some(result) = &function.result
            && !ends_in_jump(&function.body)
            && !exits(&function.body).goes_on
        {
            let ending = Snippet::new("return").hole(Hole::Borrowed(result.tokens.clone()));
            edits.replace(global.tokens.end - 1..global.tokens.end, ending.text("(); }"));
        }
    }
}

/// The test by which naga decides to add nothing.
fn ends_in_jump(block: &Block) -> bool {
    block.last().is_some_and(|last| match &last.kind {
        StatementKind::Block(inner) => ends_in_jump(inner),
        StatementKind::If { arms, otherwise } => {
            ends_in_jump(otherwise) && arms.iter().all(|(_, block)| ends_in_jump(block))
        }
        StatementKind::Switch { clauses, .. } => clauses.iter().all(|it| ends_in_jump(&it.body)),
        kind => matches!(kind, StatementKind::Return(_)),
    })
}

/// Two of the behaviours that the specification gives a statement.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// The next statement can be reached.
    goes_on: bool,
    breaks: bool,
}

impl Exits {
    fn or(self, other: Self) -> Self {
        Self { goes_on: self.goes_on || other.goes_on, breaks: self.breaks || other.breaks }
    }
}

fn exits(block: &Block) -> Exits {
    let mut all = Exits { goes_on: true, breaks: false };
    for statement in block {
        if !all.goes_on {
            break;
        }
        all = of_statement(statement).or(Exits { goes_on: false, ..all });
    }
    all
}

fn of_statement(statement: &Statement) -> Exits {
    let only = |goes_on| Exits { goes_on, breaks: false };
    match &statement.kind {
        StatementKind::Block(inner) => exits(inner),
        StatementKind::If { arms, otherwise } => {
            arms.iter().map(|(_, block)| exits(block)).fold(exits(otherwise), Exits::or)
        }
        StatementKind::Switch { clauses, .. } => {
            let all = clauses.iter().map(|it| exits(&it.body)).fold(Exits::default(), Exits::or);
            only(all.goes_on || all.breaks)
        }
        // A `continue` reaches the `break if` even where the end of the body does not.
        StatementKind::Loop(body) => only(exits(body).breaks || has_break_if(body)),
        StatementKind::For { condition: None, body, .. } => only(exits(body).breaks),
        StatementKind::Return(_) | StatementKind::Continue => only(false),
        StatementKind::Break => Exits { goes_on: false, breaks: true },
        _ => only(true),
    }
}

fn has_break_if(block: &Block) -> bool {
    block.last().is_some_and(|last| match &last.kind {
        StatementKind::Block(continuing) => has_break_if(continuing),
        kind => matches!(kind, StatementKind::BreakIf(_)),
    })
}
