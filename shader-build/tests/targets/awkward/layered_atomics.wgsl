@group(0) @binding(0) var counts: texture_storage_2d_array<r32sint, atomic>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    textureAtomicOr(counts, id.xy, id.z, 1); // refused for msl glsl-es: array texture
}
