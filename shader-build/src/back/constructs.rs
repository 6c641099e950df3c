//! naga's capabilities, in the words of someone who writes shaders.

use naga::valid::Capabilities as C;

const WORDS: &[(C, &str)] = &[
    (C::FLOAT64, "64-bit floats"),
    (C::SHADER_FLOAT16, "16-bit floats"),
    (C::SHADER_INT64, "64-bit integers"),
    (C::SHADER_INT16, "16-bit integers"),
    (C::PRIMITIVE_INDEX, "primitive index"),
    (C::TEXTURE_AND_SAMPLER_BINDING_ARRAY, "binding arrays of textures or samplers"),
    (C::BUFFER_BINDING_ARRAY, "binding arrays of uniform buffers"),
    (C::STORAGE_TEXTURE_BINDING_ARRAY, "binding arrays of storage textures"),
    (C::STORAGE_BUFFER_BINDING_ARRAY, "binding arrays of storage buffers"),
    (C::ACCELERATION_STRUCTURE_BINDING_ARRAY, "binding arrays of acceleration structures"),
    (
        C::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING
            .union(C::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING)
            .union(C::STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING)
            .union(C::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING),
        "non-uniform index into a binding array of this kind",
    ),
    (C::CLIP_DISTANCES, "clip distances"),
    (C::CULL_DISTANCE, "cull distances"),
    (C::STORAGE_TEXTURE_16BIT_NORM_FORMATS, "16-bit normalized storage formats"),
    (C::MULTIVIEW, "view index without a fixed number of views"),
    (C::RAY_QUERY, "ray queries"),
    (C::RAY_HIT_VERTEX_POSITION, "vertex positions in ray hits"),
    (C::RAY_TRACING_PIPELINE, "ray tracing stages"),
    (C::RAY_TRACING_INVOCATION_REORDER, "hit objects or thread reordering"),
    (C::SUBGROUP.union(C::SUBGROUP_BARRIER), "subgroup operations"),
    (C::SUBGROUP_VERTEX_STAGE, "subgroup operations in vertex shaders"),
    (C::SHADER_INT64_ATOMIC_MIN_MAX, "64-bit atomics"),
    (C::SHADER_INT64_ATOMIC_ALL_OPS, "64-bit atomics other than min and max with no result"),
    (C::SHADER_FLOAT32_ATOMIC, "atomic floats"),
    (C::TEXTURE_ATOMIC, "texture atomics"),
    (C::TEXTURE_INT64_ATOMIC, "64-bit texture atomics"),
    (C::TEXTURE_EXTERNAL, "external textures"),
    (C::SHADER_BARYCENTRICS, "barycentric coordinates"),
    (C::MESH_SHADER, "mesh or task shaders"),
    (C::MESH_SHADER_POINT_TOPOLOGY, "mesh shaders that output points"),
    (C::COOPERATIVE_MATRIX, "cooperative matrices"),
    (C::PER_VERTEX, "per-vertex fragment inputs"),
    (C::DRAW_INDEX, "draw index"),
    (C::MEMORY_DECORATION_COHERENT, "coherent buffers"),
    (C::MEMORY_DECORATION_VOLATILE, "volatile buffers"),
    (C::LINEAR_INTERPOLATION, "interpolation without perspective"),
    (C::DEBUG_PRINTF, "debug printing"),
    (C::IMMEDIATES, "immediates"),
    (C::EARLY_DEPTH_TEST, "early depth tests"),
    (C::MULTISAMPLED_SHADING, "shading by sample"),
    (C::DUAL_SOURCE_BLENDING, "dual-source blending"),
    (C::CUBE_ARRAY_TEXTURES, "cube array textures"),
];

/// What follows "has no".
pub fn describe(capability: C) -> &'static str {
    let known = WORDS.iter().find(|(known, _)| known.intersects(capability));
    known.map_or("such construct", |(_, words)| words)
}

#[test]
fn every_capability_has_words() {
    let known = WORDS.iter().fold(C::empty(), |all, (capability, _)| all | *capability);
    assert_eq!(known, C::all());
}
