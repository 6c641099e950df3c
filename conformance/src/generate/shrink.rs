//! Reduces a program to a small one that still shows a fault.

use super::draft::Draft;

/// Simplifies `draft` for as long as `shows_fault` holds for its source.
pub fn shrink(mut draft: Draft, mut shows_fault: impl FnMut(&str) -> bool) -> Draft {
    let mut accept = |draft: &mut Draft, candidate: Draft| {
        let source = candidate.to_string();
        let is_better = source == draft.to_string() || shows_fault(&source);
        if is_better {
            *draft = candidate;
        }
        is_better
    };
    loop {
        let before = draft.to_string();
        // Whole lines go first, since each takes many values with it.
        simplify(&mut draft, |kind| kind == "lines", &mut accept);
        hoist(&mut draft, &mut accept);
        simplify(&mut draft, |kind| kind != "lines", &mut accept);
        if draft.to_string() == before {
            return draft;
        }
    }
}

/// Works backwards, so that uses go before what they use. It takes more pieces at once while that
/// succeeds, as each try costs a compile.
fn simplify(
    draft: &mut Draft,
    is_wanted: impl Fn(&str) -> bool,
    accept: &mut impl FnMut(&mut Draft, Draft) -> bool,
) {
    // The pieces that end at or after `limit` have been tried.
    let (mut limit, mut count) = (usize::MAX, 4);
    loop {
        let pieces = draft.pieces().filter(|&it| is_wanted(draft.kind(it)));
        let mut untried: Vec<_> = pieces.map(|it| (draft.end(it), it)).collect();
        untried.retain(|(end, _)| *end < limit);
        untried.sort();
        let mut chosen = Vec::new();
        for &(end, piece) in untried.iter().rev() {
            if chosen.len() < count && chosen.first().is_none_or(|next| end <= *next) {
                chosen.insert(0, piece);
            }
        }
        let Some(&first) = chosen.first() else { return };
        if accept(draft, draft.simplified(&chosen)) {
            (limit, count) = (first + 1, count * 2);
        } else if chosen.len() > 1 {
            count = chosen.len() / 2;
        } else {
            limit = draft.end(first);
        }
    }
}

/// Puts in the place of a piece one of the outermost pieces of its kind inside it.
fn hoist(draft: &mut Draft, accept: &mut impl FnMut(&mut Draft, Draft) -> bool) {
    let mut from = 0;
    loop {
        let Some(outer) = draft.pieces().find(|&it| it >= from) else { return };
        let mut inners: Vec<usize> = Vec::new();
        for inner in draft.pieces().filter(|it| (outer + 1..draft.end(outer)).contains(it)) {
            let is_outermost = inners.last().is_none_or(|last| draft.end(*last) <= inner);
            if is_outermost && draft.kind(inner) == draft.kind(outer) {
                inners.push(inner);
            }
        }
        if !inners.into_iter().any(|inner| accept(draft, draft.hoisted(outer, inner))) {
            from = outer + 1;
        }
    }
}

#[test]
fn only_what_shows_the_fault_is_left() {
    use super::draft::{lines, piece};

    let number = |text: &str| piece("number", "0", text);
    let sum = number(&format!("({} + {})", number("1"), number(&format!("bad({})", number("2")))));
    let body = [lines("a();"), lines(&format!("b({sum}, {});", number("3"))), lines("c();")];
    let marked = format!("keep();\n{}", lines(&format!("if x {{\n{}}}", body.concat())));
    let small = shrink(Draft::new(&marked), |source| source.contains("bad("));
    assert_eq!(small.to_string(), "keep();\nb(bad(0), 0);\n");
}
