@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var s: sampler;
const STEP = vec2(1);
@fragment fn main(@location(0) p: vec2f) -> @location(0) vec4f {
    return textureSample(t, s, p, STEP) + textureSample(t, s, p, vec2i());
}
