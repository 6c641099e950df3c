@group(0) @binding(0) var t: texture_storage_2d<bgra8unorm, write>; // refused for glsl-es: no storage format bgra8unorm
@compute @workgroup_size(1) fn main() { textureStore(t, vec2(0), vec4(1.0)); }
