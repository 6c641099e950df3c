//! Mends the count of a texture's layers. naga asks an image for the size of a level, and forgets
//! that it has made a 1D array a 2D one.

use crate::back::patch::{Outcome, Patch, count, find};

pub fn run(patch: &mut Patch) -> Outcome {
    for function in ["imageSize", "textureSize"] {
        let queries = find(patch.text, &format!("{function}($ ..).$"));
        // A size starts with `x`.
        for [_, _, level, component] in queries.exactly(count(patch.text, function))? {
            if matches!(component, "y" | "z") {
                patch.replace(component, "z");
                patch.replace(level, if function == "imageSize" { "" } else { level });
            }
        }
    }
    Ok(())
}

#[test]
fn layers_are_always_the_third_component() {
    use crate::back::testing::{Writer, make_arrays};
    let source = "@group(0) @binding(0) var a: texture_storage_2d_array<r32float, write>;
        @group(0) @binding(1) var b: texture_1d<f32>;
        @fragment fn main() -> @location(0) vec2u {
            return textureDimensions(a) * textureNumLayers(a) * textureNumLevels(b);
        }";
    let edited = Writer::Glsl.edit_after(&[make_arrays], run, source);
    edited.turns("0_fs, 0).z", "0_fs).z").turns("1_fs, 0).y", "1_fs, 0).z").keeps("0_fs).xy");
}
