//! Writes `c ? a : b` as `select(c, a, b)`, which every language version takes on vectors.
//!
//! naga writes `?:` in its own helpers too, and never with an operand that has an effect.

use super::Listing;
use super::text::{Edits, operand_end};

pub fn select_calls(listing: &mut Listing) {
    let text = &listing.text;
    let mut edits = Edits::new();
    for (question, _) in text.match_indices('?') {
        let start = condition_start(text, question);
        let colon = operand_end(text, question, b":");
        let end = operand_end(text, colon, b",;");
        if text[..start].ends_with('(') && text[end..].starts_with(')') && is_group(text, start - 1)
        {
            edits.push((start - 1..start - 1, "select".to_owned()));
        } else {
            edits.extend([(start..start, "select(".to_owned()), (end..end, ")".to_owned())]);
        }
        edits.extend([question, colon].map(|at| (at - 1..at + 1, ",".to_owned())));
    }
    listing.apply(edits);
}

/// Whether the parenthesis at `open` only groups, and is no call's.
fn is_group(text: &str, open: usize) -> bool {
    super::text::word_before(text, open).is_empty()
}

fn condition_start(text: &str, question: usize) -> usize {
    let mut depth = 0;
    for at in (1..question).rev() {
        let before = &text.as_bytes()[..at];
        let opens_operand =
            || [&b", "[..], b" = ", b" return "].iter().any(|boundary| before.ends_with(boundary));
        match before[at - 1] {
            b')' | b']' => depth += 1,
            b'(' | b'[' if depth == 0 => return at,
            b'(' | b'[' => depth -= 1,
            b' ' if depth == 0 && opens_operand() => return at,
            _ => {}
        }
    }
    0
}

#[test]
fn every_form_becomes_a_call() {
    for (text, expected) in [
        (
            " x = ((a ? b : c) ? f(d, e) : (g ? h : i)).y;",
            " x = select(select(a, b, c), f(d, e), select(g, h, i)).y;",
        ),
        (" return v >= 0 ? v : -v;", " return select(v >= 0, v, -v);"),
        (" int d = (l == 1) ? 1 : r;", " int d = select((l == 1), 1, r);"),
        (" f(a ? b : c); g(x, a ? b : c, y);", " f(select(a, b, c)); g(x, select(a, b, c), y);"),
    ] {
        assert_eq!(super::text::edit(select_calls, text), expected);
    }
}
