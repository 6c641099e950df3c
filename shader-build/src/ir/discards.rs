//! Which discards a derivative can follow.

use naga::{Block, Expression, Function, GatherMode, Module, ShaderStage, Statement};

use super::Program;
use super::edit::statements;

/// Whether the pass `demote_discards` would change anything.
pub fn derives_after_discard(program: &Program) -> bool {
    plan(program).is_some()
}

/// What is known of one function or entry point.
#[derive(Clone, Default)]
pub struct Plan {
    /// Whether it takes a derivative, itself or in a call.
    derives: bool,
    /// Whether a derivative can come after it returns.
    is_followed: bool,
    /// For each of its own discards, from the last to the first: whether it must change.
    pub discards: Vec<bool>,
    /// Whether it has such a discard, itself or in a call.
    pub demotes: bool,
    /// Whether a helper can run it.
    pub is_guarded: bool,
}

/// A plan for each of [`Program::scopes`], unless no discard needs to change.
pub fn plan(program: &Program) -> Option<Vec<Plan>> {
    program.find_statement(|_, it| matches!(it, Statement::Kill))?;
    let functions: Vec<_> = program.scopes().map(|scope| scope.function).collect();
    let mut plans = vec![Plan::default(); functions.len()];
    // A function comes after those that it calls.
    for (index, function) in functions.iter().enumerate() {
        plans[index].derives = has_derivative(function, &function.body, &plans);
    }
    for (index, function) in functions.iter().enumerate().rev() {
        let after = plans[index].is_followed;
        let exits = Exits { on_break: after, on_continue: after, may_end: true };
        Walk { function, index, plans: &mut plans }.block(&function.body, after, exits);
    }
    for (index, function) in functions.iter().enumerate() {
        plans[index].demotes =
            plans[index].discards.contains(&true) || callees(function).any(|it| plans[it].demotes);
    }
    let first_entry_point = program.module().functions.len();
    for (index, function) in functions.iter().enumerate().rev() {
        plans[index].is_guarded |= index >= first_entry_point && plans[index].demotes;
        if plans[index].is_guarded {
            callees(function).for_each(|callee| plans[callee].is_guarded = true);
        }
    }
    has_demoting_entry_point(program.module(), &plans).then_some(plans)
}

fn has_demoting_entry_point(module: &Module, plans: &[Plan]) -> bool {
    let mut entry_points = module.entry_points.iter().zip(&plans[module.functions.len()..]);
    entry_points.any(|(entry, plan)| entry.stage == ShaderStage::Fragment && plan.demotes)
}

fn callees(function: &Function) -> impl Iterator<Item = usize> {
    statements(&function.body).filter_map(|(statement, _)| match statement {
        Statement::Call { function, .. } => Some(function.index()),
        _ => None,
    })
}

fn has_derivative(function: &Function, block: &Block, plans: &[Plan]) -> bool {
    statements(block).any(|(statement, _)| is_derivative(function, statement, plans))
}

/// Whether the statement itself reads the values of neighbouring invocations.
fn is_derivative(function: &Function, statement: &Statement, plans: &[Plan]) -> bool {
    match statement {
        Statement::Emit(range) => range.clone().any(|value| match function.expressions[value] {
            Expression::ImageSample { level, .. } => level.implicit_derivatives(),
            ref other => matches!(other, Expression::Derivative { .. }),
        }),
        Statement::SubgroupGather { mode, .. } => {
            matches!(mode, GatherMode::QuadBroadcast(_) | GatherMode::QuadSwap(_))
        }
        Statement::Call { function, .. } => plans[function.index()].derives,
        _ => false,
    }
}

/// Whether a derivative can follow each way out of a block.
#[derive(Clone, Copy)]
struct Exits {
    on_break: bool,
    on_continue: bool,
    /// Whether the invocation may end here at all.
    may_end: bool,
}

/// Goes through a function backwards.
struct Walk<'a> {
    function: &'a Function,
    index: usize,
    plans: &'a mut [Plan],
}

impl Walk<'_> {
    /// Whether a derivative can follow the block's start, given whether one can follow its end.
    fn block(&mut self, block: &Block, after: bool, exits: Exits) -> bool {
        block.iter().rev().fold(after, |after, statement| self.statement(statement, after, exits))
    }

    fn statement(&mut self, statement: &Statement, after: bool, exits: Exits) -> bool {
        match statement {
            Statement::Kill => {
                self.plans[self.index].discards.push(after || !exits.may_end);
                after
            }
            Statement::Return { .. } => self.plans[self.index].is_followed,
            Statement::Break => exits.on_break,
            Statement::Continue => exits.on_continue,
            Statement::Block(inner) => self.block(inner, after, exits),
            Statement::If { accept, reject, .. } => {
                self.block(reject, after, exits) | self.block(accept, after, exits)
            }
            Statement::Switch { cases, .. } => {
                let (exits, mut next) = (Exits { on_break: after, ..exits }, after);
                cases.iter().rev().fold(false, |before, case| {
                    next =
                        self.block(&case.body, if case.fall_through { next } else { after }, exits);
                    before | next
                })
            }
            Statement::Loop { body, continuing, .. } => {
                let derives = |block| has_derivative(self.function, block, self.plans);
                let again = after || derives(body) || derives(continuing);
                let exits = Exits { on_break: after, on_continue: again, ..exits };
                self.block(continuing, again, Exits { may_end: false, ..exits })
                    | self.block(body, again, exits)
            }
            Statement::Call { function, .. } => {
                self.plans[function.index()].is_followed |= after;
                after || self.plans[function.index()].derives
            }
            other => after || is_derivative(self.function, other, self.plans),
        }
    }
}
