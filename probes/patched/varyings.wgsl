// HLSL: gaps between locations are filled. GLSL ES: the sample variables are converted.
struct Between {
    @builtin(position) position: vec4f,
    @location(2) @interpolate(flat, either) id: vec2u,
}
@vertex fn vs() -> Between { return Between(vec4(1), vec2(2)); }
@fragment fn fs(in: Between, @builtin(sample_index) i: u32, @builtin(sample_mask) mask: u32) -> @builtin(sample_mask) u32 {
    return in.id.x + i + mask;
}
