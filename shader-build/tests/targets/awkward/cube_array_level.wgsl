@group(0) @binding(0) var t: texture_depth_cube_array;
@group(0) @binding(1) var c: sampler_comparison;
@fragment fn main() -> @location(0) f32 { return textureSampleCompareLevel(t, c, vec3(1), 1, 0.5); }
