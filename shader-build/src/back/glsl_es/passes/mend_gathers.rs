//! Removes the gradients that naga gives to a comparing gather from an array or cube texture.

use naga::ImageDimension::{Cube, D2};
use naga::{Expression, TypeInner};

use crate::back::patch::{Outcome, Patch, count, find};

pub fn run(patch: &mut Patch) -> Outcome {
    let gathers = patch.program.count_values(|scope, it| {
        let &Expression::ImageSample { image, gather: Some(_), .. } = it else { return false };
        let TypeInner::Image { dim, arrayed, class } = *scope.ty(image) else { return false };
        class.is_depth() && matches!((dim, arrayed), (Cube, false) | (D2, true))
    });
    // They are naga's way round this extension.
    let expected =
        if count(patch.text, "#extension GL_EXT_texture_shadow_lod") > 0 { 0 } else { gathers };
    let found = find(patch.text, "textureGather$($, .., .., vec$(0.0), vec$(0.0)");
    for [all, _, _, _, reference] in found.exactly(expected)? {
        patch.replace(patch.through(&reference[reference.len()..], all), "");
    }
    Ok(())
}

#[test]
fn only_a_gather_loses_them() {
    let source = "@group(0) @binding(0) var t: texture_depth_cube; @group(0) @binding(1) var s: sampler_comparison;
        @fragment fn main(@location(0) p: vec3f) -> @location(0) vec4f {
            return textureGatherCompare(t, s, p, 0.5) * textureSampleCompareLevel(t, s, p, 0.5);
        }";
    let edited = crate::back::testing::Writer::Glsl.edit(run, source);
    edited
        .turns("(p), 0.5, vec3(0.0)", "vec3(p), 0.5);")
        .keeps("vec4(p, 0.5), vec3(0.0), vec3(0.0));");
}
