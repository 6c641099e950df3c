//! The statements of a function.

use std::ops::Range;

use super::{Event, Walk};
use crate::front::wgsl::restate::symbols::Symbol;
use crate::front::wgsl::restate::types::Type;
use crate::front::wgsl::syntax::tree::{Block, ExpressionKind, Statement, StatementKind};

impl<'a> Walk<'a> {
    pub(super) fn block(&mut self, block: &'a Block<'a>) {
        let scope = self.symbols.enter();
        block.iter().for_each(|statement| self.statement(statement, &statement.tokens));
        self.symbols.leave(scope);
    }

    fn loop_body(&mut self, body: &'a Block<'a>) {
        self.loops += 1;
        self.block(body);
        self.loops -= 1;
    }

    /// `whole` is the statement itself, or the `for` in whose header it stands.
    fn statement(&mut self, statement: &'a Statement<'a>, whole: &Range<usize>) {
        match &statement.kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::Loop(body) => {
                self.loop_body(body);
                self.rename_in_continuing(body);
            }
            StatementKind::Declaration(declaration) => {
                let (kind, operand) = self.declaration(declaration, whole.clone());
                if self.loops > 0 {
                    self.zero_in_each_turn(declaration, &operand.ty);
                }
                self.symbols.declare(Symbol {
                    name: declaration.name,
                    is_global: false,
                    kind,
                    operand,
                });
            }
            StatementKind::Assignment { target, operator, value } => {
                let ty = self.expression(target).ty;
                self.show(Event::Assignment(target, &ty));
                self.note_misuse(target);
                if let Some(value) = value {
                    let operand =
                        self.whole(value, if *operator == "=" { &ty } else { &Type::Unknown });
                    self.guard_right_side(operator.trim_end_matches('='), &ty, value, &operand);
                }
            }
            StatementKind::Call(call) => {
                self.expression(call);
                if let ExpressionKind::Call { arguments, .. } = &call.kind
                    && statement.tokens == *whole
                {
                    self.name_hit_distance(call, arguments);
                }
            }
            StatementKind::If { arms, otherwise } => {
                for (condition, block) in arms {
                    self.whole(condition, &Type::BOOL);
                    self.block(block);
                }
                self.block(otherwise);
            }
            StatementKind::Switch { selector, clauses } => {
                self.whole(selector, &Type::Unknown);
                for clause in clauses {
                    clause.values.iter().for_each(|it| _ = self.whole(it, &Type::Unknown));
                    self.block(&clause.body);
                }
            }
            StatementKind::For { start, condition, update, body } => {
                let scope = self.symbols.enter();
                start.iter().for_each(|it| self.statement(it, whole));
                condition.iter().for_each(|it| _ = self.whole(it, &Type::BOOL));
                update.iter().for_each(|it| self.statement(it, whole));
                self.loop_body(body);
                self.symbols.leave(scope);
            }
            StatementKind::Return(Some(value)) => {
                let result = self.signature().map(|it| it.result.clone()).unwrap_or_default();
                self.whole(value, &result);
            }
            StatementKind::BreakIf(condition) | StatementKind::Assertion(condition) => {
                self.whole(condition, &Type::BOOL);
            }
            StatementKind::Return(None)
            | StatementKind::Break
            | StatementKind::Continue
            | StatementKind::Discard => {}
        }
    }
}
