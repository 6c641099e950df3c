@group(0) @binding(0) var t: texture_storage_2d<rgba8unorm, read_write>; // refused for glsl-es: both read and write
@compute @workgroup_size(1) fn main() { textureStore(t, vec2(0), textureLoad(t, vec2(1))); }
