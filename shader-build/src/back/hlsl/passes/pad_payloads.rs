//! Adds a word to a task payload that has one member. DXC cannot pass such a struct to a function:
//! it fails its own validation, or crashes.

use naga::{AddressSpace, TypeInner};

use super::Listing;
use super::text::{Edits, end_of, word_at, word_starts};

pub fn pad_payloads(listing: &mut Listing) {
    let (text, module) = (&listing.text, listing.module);
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let shared = globals
        .filter(|it| matches!(it.space, AddressSpace::WorkGroup | AddressSpace::TaskPayload));

    let starts = word_starts(text, "groupshared ").map(|at| end_of(text, at, " "));
    let mut edits = Edits::new();
    for (global, start) in shared.zip(starts) {
        let TypeInner::Struct { members, .. } = &module.types[global.ty].inner else { continue };
        if global.space == AddressSpace::TaskPayload && members.len() == 1 {
            let body = end_of(text, 0, &format!("struct {} {{", word_at(text, start)));
            let end = end_of(text, body, "\n};") - "};".len();
            edits.push((end..end, "    uint naga_padding;\n".to_owned()));
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup();
    listing.apply(edits);
}
