@group(0) @binding(0) var t: texture_storage_2d<rg32float, write>; // refused for glsl-es: no storage format rg32float
@compute @workgroup_size(1) fn main() { textureStore(t, vec2(0), vec4(1.0)); }
