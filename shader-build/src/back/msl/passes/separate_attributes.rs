//! Puts the comma that C++ wants between the two attributes of a dual-source output. naga has none.

use naga::Binding;

use crate::back::patch::{Outcome, Patch, find};
use crate::ir::edit::bindings;

pub fn run(patch: &mut Patch) -> Outcome {
    let all = patch.module.entry_points.iter().flat_map(|it| bindings(patch.module, &it.function));
    let sources =
        all.filter(|it| matches!(it, (Binding::Location { blend_src: Some(_), .. }, _, true)));
    for [all] in find(patch.text, "[[color(0) index(").exactly(sources.count())? {
        patch.replace(all, "[[color(0), index(");
    }
    Ok(())
}

#[test]
fn a_comma_is_added() {
    let source = "enable dual_source_blending;
        struct Out { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
        @fragment fn main() -> Out { return Out(); }";
    crate::back::testing::Writer::Msl.edit(run, source).turns(") index(", "[[color(0), index(1)]]");
}
