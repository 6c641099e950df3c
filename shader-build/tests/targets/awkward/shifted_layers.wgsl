@group(0) @binding(0) var t: texture_depth_2d_array;
@group(0) @binding(1) var c: sampler_comparison;
@fragment fn main() -> @location(0) f32 {
    return textureSampleCompare(t, c, vec2(0), 1, 0.5, vec2(1)); // refused for glsl-es: with an offset
}
