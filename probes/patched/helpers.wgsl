// HLSL: naga's helpers for `frexp`, for 64-bit `insertBits` and for a ray query are mended.
enable wgpu_ray_query;
@group(0) @binding(0) var<storage, read_write> bits: u64;
@group(0) @binding(1) var scene: acceleration_structure;
@compute @workgroup_size(1) fn main() {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(0, 1, 0, frexp(f32(bits)).fract, vec3(0), vec3(1)));
    bits = insertBits(bits, bits, 1, 40);
}
