//! What naga 31 reads rightly, and the naga of wgpu 29 or 30 does not.
//!
//! The `wgsl` artifact goes to whichever wgpu the game has. Where no other text says the same, the
//! back end reports the version that is needed instead.

use std::collections::HashSet;

use naga::Scalar;

use super::Walk;
use crate::front::wgsl::restate::edits::Snippet;
use crate::front::wgsl::restate::types::Type;
use crate::front::wgsl::syntax::tree::{Attribute, Block, Declaration, Expression, StatementKind};

/// naga 29 has no constant `&` or `|` of booleans.
pub(super) fn folds_operator(operator: &str, left: &Type) -> bool {
    !matches!(operator, "&" | "|") || left.scalar() != Some(Scalar::BOOL)
}

/// naga 29 makes an `f32` of these where they should stay abstract.
pub(super) fn folds_builtin(name: &str, argument: Option<&Type>) -> bool {
    !matches!(name, "length" | "normalize") || !argument.is_some_and(Type::is_abstract)
}

impl Walk<'_> {
    /// In naga 29, a variable with no initializer keeps its value from the turn before.
    pub(super) fn zero_in_each_turn(&mut self, declaration: &Declaration, ty: &Type) {
        if let (Some(name), None) = (&declaration.ty, &declaration.value)
            && self.tokens.text_of(declaration.keyword) == "var"
            && matches!(
                ty,
                Type::Lanes(..) | Type::Matrix { .. } | Type::Array(_, Some(_)) | Type::Struct(_)
            )
        {
            let name = &name.tokens;
            let zeroed = Snippet::default().keep(name.clone()).text("=").keep(name.clone());
            self.edits.replace(name.clone(), zeroed.text("()"));
        }
    }

    /// Before naga 31, `continuing` has no scope of its own, so it cannot hide a name of its loop.
    pub(super) fn rename_in_continuing(&mut self, body: &Block) {
        let Some(last) = body.last() else { return };
        let ("continuing", StatementKind::Block(continuing)) =
            (self.tokens.text_of(last.tokens.start), &last.kind)
        else {
            return;
        };
        let taken: HashSet<_> = declared(body).map(|it| self.tokens.text_of(it)).collect();
        for name in declared(continuing).filter(|it| taken.contains(self.tokens.text_of(*it))) {
            self.symbols.meaning(name).into_iter().for_each(|id| self.edits.rename(id));
        }
    }

    /// Before naga 31, the distance that this call is given must have been worked out already.
    pub(super) fn name_hit_distance(&mut self, call: &Expression, arguments: &[Expression]) {
        let callee = call.tokens.start;
        if let ("rayQueryGenerateIntersection", None, [query, distance]) =
            (self.tokens.text_of(callee), self.symbols.meaning(callee), arguments)
        {
            let name = self.edits.new_name(self.tokens, "distance");
            let block = Snippet::new(format!("{{ let {name}: f32 ="))
                .keep(distance.tokens.clone())
                .text("; rayQueryGenerateIntersection(")
                .keep(query.tokens.clone())
                .text(format!(", {name}); }}"));
            self.edits.replace(call.tokens.clone(), block);
        }
    }

    /// naga 29 refuses `@interpolate(flat,)`.
    pub(super) fn drop_last_comma(&mut self, attribute: &Attribute) {
        let comma = attribute.tokens.end.saturating_sub(2);
        if attribute.name == "interpolate" && self.tokens.is(comma, b',') {
            self.edits.remove(comma..comma + 1);
        }
    }
}

/// The token of each name that a block itself declares.
fn declared(block: &Block) -> impl Iterator<Item = usize> {
    block.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Declaration(declaration) => Some(declaration.name),
        _ => None,
    })
}
