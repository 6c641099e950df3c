//! Gives each unsized array of resources a register space of its own, which it can fill.
//!
//! naga's spaces end at 255. It is given the array's rank among its group's unsized arrays as the
//! register, and the group as the space.

use super::Listing;
use super::text::{Edits, end_of, word_at, word_before};

/// The space of the unsized array that has `rank` others before it in its group.
pub fn unsized_space(group: u32, rank: u32) -> u32 {
    1000 * (rank + 1) + group
}

pub fn unsized_spaces(listing: &mut Listing) {
    const CLAUSE: &str = "[] : register(";
    let text = &listing.text;
    let edits = text.match_indices(CLAUSE).filter_map(|(at, _)| {
        let start = at + CLAUSE.len() + 1;
        let end = end_of(text, start, ")") - 1;
        let rank = word_at(text, start).parse().ok()?;
        let group = word_before(text, end).strip_prefix("space").unwrap_or("0").parse().ok()?;
        Some((start..end, format!("0, space{}", unsized_space(group, rank))))
    });
    let edits: Edits = edits.collect();
    listing.apply(edits);
}

#[test]
fn each_array_starts_a_space() {
    let text = "T a[] : register(t0);\nT b[] : register(u1, space2);\nT c[2] : register(t1);";
    let expected = "T a[] : register(t0, space1000);\nT b[] : register(u0, space2002);\nT c[2] : register(t1);";
    assert_eq!(super::text::edit(unsized_spaces, text), expected);
}
