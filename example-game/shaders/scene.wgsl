import example_lighting::frame::frame;
import example_lighting::lighting::{light, sky_color};
import package::lib::mesh::{Instance, Vertex, rotate, world_position};

@group(2) @binding(0) var materials: texture_2d_array<f32>;
@group(2) @binding(1) var material_sampler: sampler;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat) material: u32,
    @location(4) glow: f32,
}

@vertex
fn vs_main(vertex: Vertex, instance: Instance) -> Surface {
    let position = world_position(vertex, instance);
    let normal = rotate(instance.rotation, vertex.normal);
    let clip = frame.world_to_clip * vec4f(position, 1.0);
    return Surface(clip, position, normal, vertex.uv, instance.material, instance.glow);
}

@if(!TOON)
fn paint(surface: Surface) -> vec3f {
    return textureSample(materials, material_sampler, surface.uv, surface.material).rgb;
}

/// One flat colour, from the smallest mip, inside a line of ink.
@if(TOON)
fn paint(surface: Surface) -> vec3f {
    let color = textureSampleLevel(materials, material_sampler, surface.uv, surface.material, 16.0);
    let from_center = abs(surface.uv - 0.5);
    return color.rgb * 1.3 * (1.0 - smoothstep(0.45, 0.47, max(from_center.x, from_center.y)));
}

@fragment
fn fs_main(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let view = normalize(surface.position - frame.eye);
    let grazing = pow(saturate(1.0 + dot(view, normal)), 5.0);
    let color = paint(surface) * (light(surface.position, normal) + surface.glow);
    return vec4f(color + sky_color(reflect(view, normal)) * grazing * 0.3, 1.0);
}
