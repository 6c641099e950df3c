//! Expressions whose values wait only for overrides.
//!
//! naga folds them when the overrides are set, with all the faults of its constants, and inside a
//! function it can also lose track of the results. It can be trusted with scalars, and with
//! constructors of them.

use super::{Operand, Phase, Walk};
use crate::front::wgsl::restate::edits::{Hole, Snippet};
use crate::front::wgsl::restate::types::Type;
use crate::front::wgsl::syntax::tree::{Expression, Function};

impl Walk<'_> {
    /// Has an expression in a function read its overrides from variables, so that naga leaves it alone.
    pub(super) fn hide_overrides(&mut self, expression: &Expression) {
        for at in expression.tokens.clone() {
            let id = self.symbols.meaning(at);
            let Some(id) = id.filter(|id| self.symbols[*id].operand.phase == Phase::Override)
            else {
                continue;
            };
            let new_name = || self.edits.new_name(self.tokens, self.symbols.name(id));
            let variable = self.hidden_overrides.entry(id).or_insert_with(new_name);
            self.edits.replace(at..at + 1, Snippet::new(&*variable));
        }
    }

    /// Declares those variables at the start of the function.
    pub(super) fn declare_hidden_overrides(&mut self, function: &Function) {
        let hidden = std::mem::take(&mut self.hidden_overrides);
        if !hidden.is_empty() {
            let start = hidden.into_iter().fold(Snippet::default(), |text, (id, variable)| {
                text.text(format!("var {variable} =")).hole(Hole::Name(id)).text(";")
            });
            self.edits.insert_after(None, function.open, start);
        }
    }

    /// Outside a function, `mix(a, b, t)` of scalars becomes the sum that defines it.
    pub(super) fn spell_out_mix(&mut self, whole: &Expression, [a, b, t]: &[Expression; 3]) {
        let pieces = [(a, ") * (1 - ("), (t, ")) + ("), (b, ") * ("), (t, "))")];
        let sum = pieces.into_iter().fold(Snippet::new("(("), |text, (argument, after)| {
            text.keep(argument.tokens.clone()).text(after)
        });
        self.edits.replace(whole.tokens.clone(), sum);
    }

    /// Outside a function, `vec3(v, 1)` becomes `vec3(v.x, v.y, 1)`.
    pub(super) fn spell_out_lanes(&mut self, arguments: &[Expression], operands: &[Operand]) {
        for (argument, operand) in arguments.iter().zip(operands) {
            let Type::Lanes(count @ 2.., _) = operand.ty else { continue };
            let lanes = [").x", ").y", ").z", ").w"][..count].iter().zip(["(", ",(", ",(", ",("]);
            let lanes = lanes.fold(Snippet::default(), |text, (close, open)| {
                text.text(open).keep(argument.tokens.clone()).text(close)
            });
            self.edits.replace(argument.tokens.clone(), lanes);
        }
    }
}
