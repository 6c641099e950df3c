import package::bindings::camera::camera;

const LAYERS: u32 = 3;

struct Vertex {
    @location(0) position: vec2f,
    // shader-build: format(unorm8x4)
    @location(1) color: vec4f,
}

// shader-build: instance
struct Instance {
    @location(2) offset: vec2f,
}

struct Material {
    tint: vec3f,
}

@group(2) @binding(1) var albedo: texture_2d<f32>;
@group(2) @binding(4) var albedo_sampler: sampler;
// shader-build: dynamic-offset
@group(2) @binding(7) var<uniform> material: Material;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
    @location(1) @interpolate(flat) id: u32,
}

struct Pixel {
    @location(0) color: vec4f,
    @location(2) id: u32,
}

@vertex
fn vs_main(vertex: Vertex, instance: Instance, @builtin(instance_index) id: u32) -> Varyings {
    let position = vertex.position + instance.offset + camera.shift;
    return Varyings(vec4f(position, 0.5, 1.0), vertex.color, id + 1);
}

@fragment
fn fs_main(in: Varyings) -> Pixel {
    let texel = textureSample(albedo, albedo_sampler, vec2f(0.5));
    return Pixel(in.color * texel * vec4f(material.tint, 1.0), in.id);
}

@vertex
fn outline(@location(0) position: vec2f) -> @builtin(position) vec4f {
    return vec4f(position + camera.shift, 0.25, 1.0);
}
