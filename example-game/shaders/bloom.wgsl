/// What is brighter than this bleeds into its neighbours.
const THRESHOLD = 1.1;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(0) @binding(2) var blurred: texture_storage_2d<rgba16float, write>;

/// Blurs along `axis`, and leaves out the light that is below `cutoff`.
fn blur(texel: vec2u, axis: vec2f, cutoff: f32) {
    let size = textureDimensions(blurred);
    if any(texel >= size) {
        return;
    }
    var sum = vec4f(0.0);
    for (var tap = -6; tap <= 6; tap++) {
        let uv = (vec2f(texel) + 0.5 + axis * f32(tap)) / vec2f(size);
        let color = textureSampleLevel(source, source_sampler, uv, 0.0).rgb;
        sum += vec4f(max(color - cutoff, vec3f(0.0)), 1.0) * exp(f32(tap * tap) * -0.07);
    }
    textureStore(blurred, texel, sum / sum.w);
}

@compute @workgroup_size(8, 8)
fn across(@builtin(global_invocation_id) id: vec3u) {
    blur(id.xy, vec2f(1.0, 0.0), THRESHOLD);
}

@compute @workgroup_size(8, 8)
fn down(@builtin(global_invocation_id) id: vec3u) {
    blur(id.xy, vec2f(0.0, 1.0), 0.0);
}
