enable clip_distances;
enable dual_source_blending;
enable primitive_index;

struct Colour { @location(0) colour: vec4f }
struct Clipped {
    @location(3) @interpolate(flat) id: vec2i,
    @builtin(clip_distances) clip: array<f32, 6>,
    @builtin(position) @invariant position: vec4f,
    @location(1) @interpolate(linear, centroid) uv: vec2f,
}
struct Blend { @location(0) @blend_src(0) colour: vec4f, @location(0) @blend_src(1) factor: vec4f }
struct Depth { @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32, @location(2) id: vec4u }

@vertex
fn clipped(in: Colour, @builtin(instance_index) instance: u32) -> Clipped {
    var out: Clipped;
    if instance == 0u { return out; }
    out.clip[5] = in.colour.x;
    out.position = in.colour;
    return out;
}

@fragment
fn plain(in: Colour) -> Colour { return Colour(in.colour / fwidthFine(in.colour)); }

@fragment
fn blend(@location(1) @interpolate(linear, centroid) uv: vec2f, @builtin(front_facing) front: bool) -> Blend {
    if front { discard; }
    return Blend(uv.xyxy, vec4(select(0.5, 1.5, front)));
}

@fragment
fn depth(
    @builtin(sample_index) sample: u32,
    @builtin(sample_mask) mask: u32,
    @builtin(primitive_index) primitive: u32,
    @builtin(position) position: vec4f,
    @location(3) @interpolate(flat) id: vec2i,
) -> Depth {
    return Depth(position.z, mask >> sample, vec4(primitive, u32(id.y), 0u, 0u));
}

@fragment @early_depth_test(greater_equal)
fn conservative(@location(0) z: f32) -> @builtin(frag_depth) f32 { return z; }
