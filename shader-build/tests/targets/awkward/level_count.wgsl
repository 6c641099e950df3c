@group(0) @binding(0) var t: texture_cube<f32>;
@group(0) @binding(1) var line: texture_1d<f32>;
@fragment fn main() -> @location(0) u32 {
    return textureNumLevels(t) + textureNumLevels(line); // refused for glsl-es: number of levels
}
