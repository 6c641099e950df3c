const GAIN = 2.0;
@id(3) override exposure: f32 = 1.5;

struct Scene {
    view: mat4x4f,
    lights: array<vec3f, constants::LIGHTS>,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) color: vec4f,
}

// shader-build: dynamic-offset
@group(0) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var<storage, read_write> hits: array<atomic<u32>>;
@group(1) @binding(3) var trace: texture_storage_2d<r32float, write>;
@if(SHADOWS) @group(1) @binding(4) var shadow: texture_depth_2d;
var<immediate> layer: u32;

@vertex
fn vertex(in: Vertex) -> @builtin(position) vec4f {
    return scene.view * vec4f(in.position + scene.lights[0], in.color.a);
}

@fragment
fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    atomicAdd(&hits[layer], 1u);
    textureStore(trace, vec2u(at.xy), at);
    return textureSample(albedo, bilinear, at.xy) * GAIN * exposure;
}
