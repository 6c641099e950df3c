//! Makes the length of a runtime-sized array of three-component vectors count only whole strides.
//! naga's writer also counts a last element that lacks its padding, which Metal may read or write.

use crate::back::patch::{Outcome, Patch, count, find};

pub fn run(patch: &mut Patch) -> Outcome {
    let lengths = find(patch.text, "(_buffer_sizes.size$ .. - $ - $) / $");
    for [_, _, _, _offset, size, stride] in
        lengths.exactly(count(patch.text, "_buffer_sizes.size$"))?
    {
        if matches!((size, stride), ("6", "8") | ("12", "16") | ("24", "32")) {
            patch.replace(size, stride);
        }
    }
    Ok(())
}

#[test]
fn only_an_element_with_padding_changes() {
    let source = "@group(0) @binding(0) var<storage> a: array<vec3f>;
        @group(0) @binding(1) var<storage> b: array<vec2f>;
        fn f() -> u32 { return arrayLength(&a) + arrayLength(&b); }";
    let edited = crate::back::testing::Writer::Msl.edit(run, source);
    edited.turns("- 12) / 16", "- 16) / 16").keeps("- 8) / 8");
}
