//! Writes 16-bit types in 32 bits, for HLSL in which no 16-bit value is ever used.
//!
//! Such types are then only members of structs, whose layout in HLSL says nothing of the layout in
//! a buffer. Left as they are they would need shader model 6.2. `half` means `float` by itself.

use super::Listing;
use super::text::{Edits, word_at, word_before};

pub fn widen_unused_shorts(listing: &mut Listing) {
    let text = &listing.text;
    let words = text.match_indices("16").filter_map(|(digits, _)| {
        let stem = word_before(text, digits);
        let (start, rest) = (digits - stem.len(), word_at(text, digits));
        let is_narrow = match stem {
            "int" | "uint" => matches!(rest, "16_t" | "16_t2" | "16_t3" | "16_t4"),
            _ => stem == "asfloat" && rest == "16",
        };
        let end = digits + rest.len().min("16_t".len());
        is_narrow.then(|| (start..end, stem.to_owned()))
    });
    let edits: Edits = words.collect();
    listing.apply(edits);
}

#[test]
fn only_types_are_widened() {
    let text = "uint16_t2 naga_uint16_t2_of_a(int16_t int16_t_) { asfloat16(int16_t(1)); }";
    let expected = "uint2 naga_uint16_t2_of_a(int int16_t_) { asfloat(int(1)); }";
    assert_eq!(super::text::edit(widen_unused_shorts, text), expected);
}
