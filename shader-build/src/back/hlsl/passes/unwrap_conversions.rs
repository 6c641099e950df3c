//! Drops the brackets round a conversion of conversions, where an operator follows them.
//!
//! In `-(float(uint(a))) * b`, the part in brackets is also the type of a function that takes a
//! `uint a`. HLSL follows C++ in reading it so, as a cast of `*b`.

use crate::back::patch::{Outcome, Patch, operand_after, words};

pub fn run(patch: &mut Patch) -> Outcome {
    for word in words(patch.text).filter(|it| is_number_type(it)) {
        let (before, after) = (patch.before(word), patch.after(word));
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let only_groups = before.strip_suffix('(').is_some_and(|it| !it.ends_with(is_name));
        let Some(inside) = after.strip_prefix('(').filter(|_| only_groups) else { continue };
        if !words(inside).next().is_some_and(is_number_type) {
            continue;
        }
        let rest = patch.after(operand_after(inside, &[]));
        if rest.strip_prefix(")) ").is_some_and(|it| it.starts_with(['&', '*', '+', '-'])) {
            patch.replace(&before[before.len() - 1..], "");
            patch.replace(&rest[1..2], "");
        }
    }
    Ok(())
}

/// A scalar, a vector or a matrix. A name of the user's that only starts as one does no harm.
fn is_number_type(word: &str) -> bool {
    ["bool", "int", "uint", "half", "float", "double"].iter().any(|it| word.starts_with(it))
}

#[test]
fn only_what_could_be_a_cast_is_unwrapped() {
    let source = "fn f(a: i32, b: f32) -> f32 { return -f32(u32(a)) * b + -f32(a) * b; }";
    (crate::back::testing::Writer::Hlsl.edit(run, source))
        .turns("-(float(uint(a))) * b", "(-float(uint(a)) * b)")
        .keeps("-(float(a)) * b");
}
