// Metal: workgroup memory, fences and buffer sizes. GLSL ES: the subgroup barrier and its extension.
@group(0) @binding(0) var image: texture_storage_2d<r32float, read_write>;
@group(0) @binding(3) var<storage> points: array<vec3f>;
var<workgroup> turn: mat2x2f;
@compute @workgroup_size(1) fn main() {
    textureStore(image, vec2(arrayLength(&points)), textureLoad(image, vec2(0)) + turn[0].xyxy);
}
@compute @workgroup_size(1) fn wait() { subgroupBarrier(); }
