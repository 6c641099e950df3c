//! Drops the level from a size query of an image that has none. naga gives one to every count of
//! layers.

use std::collections::HashSet;

use super::{Edits, instructions, op};

/// The `Sampled` operand of an image type that is used without a sampler.
const STORAGE: u32 = 2;

pub fn query_size_without_level(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let mut edits = Edits::new(words);
    // Such image types, and their values.
    let mut levelless = HashSet::new();
    for it in instructions(words) {
        match (it.op, it.operands) {
            (op::TYPE_IMAGE, &[id, _, _, _, _, 1, ..] | &[id, _, _, _, _, _, STORAGE, ..]) => {
                levelless.insert(id);
            }
            (op::FUNCTION, _) if levelless.is_empty() => break,
            (op::LOAD | op::FUNCTION_PARAMETER, &[ty, id, ..]) if levelless.contains(&ty) => {
                levelless.insert(id);
            }
            (op::IMAGE_QUERY_SIZE_LOD, &[ty, id, image, _]) if levelless.contains(&image) => {
                edits.replace(&it, op::IMAGE_QUERY_SIZE, &[ty, id, image]);
            }
            _ => {}
        }
    }
    edits.apply(words);
    Ok(())
}

#[test]
fn only_a_sampled_image_keeps_its_level() {
    let mut words = super::assemble(
        "@group(0) @binding(0) var a: texture_storage_2d_array<r32uint, write>;
         @group(0) @binding(1) var b: texture_2d_array<f32>;
         @fragment fn f() -> @location(0) u32 { return textureNumLayers(a) + textureNumLayers(b); }",
    );
    query_size_without_level(&mut words).unwrap();
    let queries = [op::IMAGE_QUERY_SIZE, op::IMAGE_QUERY_SIZE_LOD];
    assert_eq!(queries.map(|op| super::count(&words, op)), [1, 1]);
}
