struct Tint {
    color: vec4f,
}

@group(0) @binding(0) var<uniform> tint: Tint;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(5) var picture_sampler: sampler;

@vertex
fn place(@location(0) position: vec2f) -> @builtin(position) vec4f {
    return vec4f(position, 0.0, 1.0);
}

@fragment
fn shade() -> @location(0) vec4f {
    return tint.color * textureSample(picture, picture_sampler, vec2f(0.5));
}
