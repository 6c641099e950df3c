//! Writes `c ? a : b` as `select(c, a, b)`, which every language version takes on vectors.
//!
//! naga writes `?:` in its own helpers too, and never with an operand that has an effect.

use crate::back::patch::{Outcome, Patch, count, find, operand_after, operand_before};

pub fn run(patch: &mut Patch) -> Outcome {
    for [all, accept] in find(patch.text, "? .. :").exactly(count(patch.text, "?"))? {
        let condition = operand_before(patch.before(all).trim_end());
        let reject = operand_after(patch.after(all), &[',', ';']);
        // A parenthesis that only groups can become the call's.
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        match patch.before(condition).strip_suffix('(') {
            Some(before) if !before.ends_with(is_name) && patch.after(reject).starts_with(')') => {
                patch.append(before, "select");
            }
            _ => {
                patch.prepend(condition, "select(");
                patch.append(reject, ")");
            }
        }
        patch.replace(patch.through(patch.after(condition), &all[..1]), ",");
        patch.replace(patch.through(patch.after(accept), all), ",");
    }
    Ok(())
}

#[test]
fn every_form_becomes_a_call() {
    let source = "fn f(a: bool, b: i32) -> i32 { return select(abs(b), b % b, select(a, !a, a)); }";
    (crate::back::testing::Writer::Hlsl.edit(run, source))
        .turns("?", "select(select(a, !(a), a), naga_mod(b, b), naga_abs(b));")
        .adds("return select(val >= 0, val, asint(-asuint(val)));")
        .adds("| (rhs == 0)), 1, rhs);");
}
