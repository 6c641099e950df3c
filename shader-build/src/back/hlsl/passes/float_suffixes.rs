//! Writes naga's `1.0` as `1.0f`.
//!
//! A literal with no suffix has no type of its own in HLSL. Where nothing around it gives one, as
//! in a choice between two literals, DXC computes in doubles, which many GPUs lack.

use crate::back::patch::{Outcome, Patch, words};

pub fn run(patch: &mut Patch) -> Outcome {
    let is_digit = |c: char| c.is_ascii_digit();
    for number in words(patch.text).filter(|it| it.starts_with(is_digit) && it.ends_with(is_digit))
    {
        if number.contains(['.', 'e']) && !number.starts_with("0x") {
            patch.append(number, "f");
        }
    }
    Ok(())
}

#[test]
fn only_untyped_floats_get_a_suffix() {
    let source = "enable f16; fn f(a_1e2: f32) -> f32 { return vec4(1, 1e-7, 2.5e20, a_1e2 + f32(f16(a_1e2) + 1))[2]; }";
    let edited = crate::back::testing::Writer::Hlsl.edit(run, source);
    edited.turns("(1.0, 1e-7, 2.5e20, ", "(1.0f, 1e-7f, 2.5e20f, ").keeps("(a_1e2_) + 1.0h)");
}
