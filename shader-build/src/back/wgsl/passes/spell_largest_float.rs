//! Writes the largest `f32` in hexadecimal. naga's decimal for it is a little too large, which a
//! browser refuses.

use naga::{Expression, Literal};

use crate::back::patch::{Outcome, Patch, find, words};

pub fn run(patch: &mut Patch) -> Outcome {
    let is_largest =
        |it: &_| matches!(it, &Expression::Literal(Literal::F32(it)) if it.abs() == f32::MAX);
    let is_in_constant = patch.module.global_expressions.fetch_if(is_largest).is_some();
    if !is_in_constant && patch.program.find_expression(|_, it| is_largest(it)).is_none() {
        return Ok(());
    }
    let floats = words(patch.text).filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let floats = floats.filter_map(|it| it.strip_suffix('f')?.parse::<f64>().ok());
    let too_large = floats.filter(|it| *it > f32::MAX.into()).count();
    for [all] in find(patch.text, "340282350000000000000000000000000000000f").exactly(too_large)? {
        patch.replace(all, "0x1.fffffep+127f");
    }
    Ok(())
}

#[test]
fn it_is_exact() {
    let source = "fn f() -> f32 { return -0x1.fffffep+127f; }";
    crate::back::testing::Writer::Wgsl.edit(run, source).turns("-34028235", "-0x1.fffffep+127f");
}
