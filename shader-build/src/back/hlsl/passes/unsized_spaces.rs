//! Gives each unsized array of resources a register space of its own, which it can fill.
//!
//! naga's spaces end at 255. It is given the array's rank among its group's unsized arrays as the
//! register, and the group as the space.

use naga::ArraySize::Dynamic;
use naga::TypeInner;

use super::Listing;
use super::text::{Edits, end_of, word_at, word_before};

const CLAUSE: &str = "[] : register(";

/// The space of the unsized array that has `rank` others before it in its group.
pub fn unsized_space(group: u32, rank: u32) -> u32 {
    1000 * (rank + 1) + group
}

pub fn unsized_spaces(listing: &mut Listing) {
    let globals =
        listing.module.global_variables.iter().map(|(_, it)| &listing.module.types[it.ty].inner);
    // An array of buffers is disguised, with a stride of 1.
    let count = globals
        .filter(|ty| {
            matches!(
                ty,
                TypeInner::BindingArray { size: Dynamic, .. }
                    | TypeInner::Array { size: Dynamic, stride: 1, .. }
            )
        })
        .count();
    let text = &listing.text;
    let edits = text.match_indices(CLAUSE).take(count).filter_map(|(at, _)| {
        let start = at + CLAUSE.len() + 1;
        let end = end_of(text, start, ")") - 1;
        let rank = word_at(text, start).parse().ok()?;
        let group = word_before(text, end).strip_prefix("space").unwrap_or("0").parse().ok()?;
        Some((start..end, format!("0, space{}", unsized_space(group, rank))))
    });
    let edits: Edits = edits.collect();
    listing.apply(edits);
}
