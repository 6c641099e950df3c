enable wgpu_per_vertex;

@fragment
fn main(
    @location(2) @interpolate(per_vertex) ids: array<vec2u, 3>,
    @builtin(barycentric) weights: vec3f,
) -> @location(0) vec4f {
    return vec4(weights, f32(ids[1].y));
}
