// Only whole vectors: the peers disagree about a scalar in the gap after a `vec3`.
struct Camera {
    view_projection: mat4x4f,
    position_and_time: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
