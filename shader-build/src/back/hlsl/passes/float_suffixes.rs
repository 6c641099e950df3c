//! Writes `1.0` as `1.0f`.
//!
//! A literal with no suffix has no type of its own in HLSL. Where nothing around it gives one, as
//! in a choice between two literals, DXC computes in doubles, which many GPUs lack.

use super::Listing;
use super::text::{Edits, is_word_byte};

pub fn float_suffixes(listing: &mut Listing) {
    let bytes = listing.text.as_bytes();
    let (mut edits, mut at) = (Edits::new(), 0);
    while at < bytes.len() {
        match bytes[at] {
            b'0'..=b'9' => {
                let (end, is_float) = number_end(bytes, at);
                if is_float && !bytes.get(end).is_some_and(|next| is_word_byte(*next)) {
                    edits.push((end..end, "f".to_owned()));
                }
                at = end;
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                while let [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'0'..=b'9', ..] = bytes[at..] {
                    at += 1;
                }
            }
            _ => at += 1,
        }
    }
    listing.apply(edits);
}

/// Where the digits, point and exponent end, and whether there was more than digits.
fn number_end(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut is_float = false;
    loop {
        let step = match bytes[at..] {
            [b'0'..=b'9', ..] => 1,
            [b'.' | b'e', b'0'..=b'9', ..] => 2,
            [b'e', b'-', b'0'..=b'9', ..] => 3,
            _ => return (at, is_float),
        };
        is_float |= step > 1;
        at += step;
    }
}

#[test]
fn only_untyped_floats_get_a_suffix() {
    let text = "f(1.0, 1e-7, 2.5e20, 1.0h, 1.0L, 0.5f, 7, 7u, 0xFF, _e1.x, a_1e2)";
    let expected = "f(1.0f, 1e-7f, 2.5e20f, 1.0h, 1.0L, 0.5f, 7, 7u, 0xFF, _e1.x, a_1e2)";
    assert_eq!(super::text::edit(float_suffixes, text), expected);
}
