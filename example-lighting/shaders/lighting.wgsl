import package::frame::frame;

const SUN_COLOR = vec3f(2.6, 1.75, 1.1);
const BALL_LIGHT = vec3f(0.6, 3.0, 4.0);

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(1) @binding(2) var skybox: texture_cube<f32>;
@group(1) @binding(3) var sky_sampler: sampler;

fn sky_color(direction: vec3f) -> vec3f {
    return textureSample(skybox, sky_sampler, direction).rgb;
}

/// From 0 in full shadow to 1 in full sun.
fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    // A step along the normal keeps a surface out of its own shadow.
    let seen = (frame.world_to_sun * vec4f(position + normal * 0.05, 1.0)).xyz;
    let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
    return textureSampleCompare(shadow_map, shadow_sampler, uv, seen.z);
}

/// The light that falls on a surface: from the sun, the sky and the ball.
fn light(position: vec3f, normal: vec3f) -> vec3f {
    let sun = max(dot(normal, frame.to_sun), 0.0) * sunlit(position, normal);
    let to_ball = frame.ball - position;
    let ball = max(dot(normal, normalize(to_ball)), 0.0) / (0.4 + dot(to_ball, to_ball));
    return SUN_COLOR * sun + BALL_LIGHT * ball + sky_color(normal) * 0.7 + 0.1;
}
