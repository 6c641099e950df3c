struct Camera {
    view_projection: mat4x4f,
    position: vec3f,
    time: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;
