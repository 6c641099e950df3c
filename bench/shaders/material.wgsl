import package::lib::camera::camera;
import package::lib::lighting::shade;
import package::lib::noise::noise;

struct Material {
    tint: vec4f,
    light_and_roughness: vec4f,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var albedo: texture_2d<f32>;
@group(1) @binding(2) var albedo_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let world = in.position + in.normal * sin(camera.position_and_time.w + SEED) * 0.01;
    return Varyings(camera.view_projection * vec4f(world, 1.0), world, in.normal, in.uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let color = textureSample(albedo, albedo_sampler, in.uv) * material.tint;
    let view = normalize(camera.position_and_time.xyz - in.world);
    let roughness = material.light_and_roughness.w * noise(in.uv * SEED);
    return vec4f(shade(color.rgb, normalize(in.normal), view, material.light_and_roughness.xyz, roughness), color.a);
}
