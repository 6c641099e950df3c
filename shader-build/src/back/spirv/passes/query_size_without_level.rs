//! Drops the level from a size query of an image that has none. naga gives one to every count of
//! layers.

use rspirv::spirv::Op;

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Module};

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    for it in module.all(Op::ImageQuerySizeLod) {
        let image = module.get(module.operand(it, 0)?.ty)?;
        let is_multisampled = matches!(image.args[..], [_, _, _, _, 1, ..]);
        if is_multisampled || image.is_storage_image() {
            edits.replace(it, Op::ImageQuerySize, &it.args[..1]);
        }
    }
    Ok(())
}

#[test]
fn only_a_sampled_image_keeps_its_level() {
    use super::testing::{count, facts};
    let source = "@group(0) @binding(0) var a: texture_storage_2d_array<r32uint, write>;
        @group(0) @binding(1) var b: texture_2d_array<f32>;
        @fragment fn f() -> @location(0) u32 { return textureNumLayers(a) + textureNumLayers(b); }";
    assert_eq!(facts(run, source, count(Op::ImageQuerySize)), [0, 1]);
}
