// Shared by the shaders that import it.
struct Camera {
    shift: vec2f,
    gain: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;
