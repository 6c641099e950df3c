/// What every pass knows about this frame.
struct Frame {
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    /// The view from the sun, in which the shadow map is drawn.
    world_to_sun: mat4x4f,
    eye: vec3f,
    /// Seconds since the last frame.
    elapsed: f32,
    to_sun: vec3f,
    ball: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
