//! States the alignment of a member whose type is a struct with `@align` inside.
//!
//! A struct is as aligned as its most aligned member. naga forgets an `@align` there once the struct
//! is a member of another, and would put it at an offset that no browser uses.

use super::Walk;
use crate::front::wgsl::restate::edits::Snippet;
use crate::front::wgsl::restate::readings::Rewrite;
use crate::front::wgsl::restate::symbols::{Alignment, SymbolKind};
use crate::front::wgsl::restate::types::Type;
use crate::front::wgsl::syntax::tree::Field;

impl Walk<'_> {
    /// Gives the alignment of a member, which has the `@align` `stated` if it has one.
    pub(super) fn align_member(
        &mut self,
        member: &Field,
        ty: &Type,
        stated: Option<u32>,
    ) -> Alignment {
        let own = self.alignment(ty);
        if own.right > own.nagas && member.attributes.iter().all(|it| it.name != "align") {
            let name = member.name..member.name + 1;
            self.edits
                .replace(name.clone(), Snippet::new(format!("@align({})", own.right)).keep(name));
            let tokens = member.ty.tokens.clone();
            self.rewrites.push(Rewrite { at: member.name, tokens, opens_structs: true });
        }
        Alignment { right: stated.unwrap_or(own.right), ..own }
    }

    fn alignment(&self, ty: &Type) -> Alignment {
        match *ty {
            Type::Lanes(rows, scalar) | Type::Matrix { rows, scalar, .. } => {
                let bytes = rows.next_power_of_two() as u32 * u32::from(scalar.width);
                Alignment { right: bytes, nagas: bytes }
            }
            Type::Array(ref element, _) => self.alignment(element),
            Type::Opaque(_, ref held) => {
                held.first().map(|it| self.alignment(it)).unwrap_or_default()
            }
            Type::Struct(id) => match self.symbols[id].kind {
                SymbolKind::Struct { alignment, .. } => alignment,
                _ => Alignment::default(),
            },
            _ => Alignment::default(),
        }
    }
}
