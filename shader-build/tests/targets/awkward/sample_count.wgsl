@group(0) @binding(0) var t: texture_depth_multisampled_2d;
@fragment fn main() -> @location(0) u32 {
    return textureNumSamples(t); // refused for glsl-es: number of samples
}
