import example_lighting::frame::frame;
import package::lib::spark::Spark;

const COUNT = 1024u;

@if(UNIFORM) @group(1) @binding(0) var<uniform> sparks: array<Spark, COUNT>;
@else @group(1) @binding(0) var<storage, read> sparks: array<Spark>;

struct Dot {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) color: vec3f,
}

/// A square that faces the eye. Draw a strip of four vertices for each spark.
@vertex
fn vs_main(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Dot {
    let spark = sparks[instance];
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let view = normalize(spark.position - frame.eye);
    let right = normalize(cross(view, vec3f(0.0, 1.0, 0.0)));
    let offset = (right * corner.x + cross(right, view) * corner.y) * 0.07 * saturate(spark.life);
    return Dot(frame.world_to_clip * vec4f(spark.position + offset, 1.0), corner, spark.color);
}

@fragment
fn fs_main(spot: Dot) -> @location(0) vec4f {
    return vec4f(spot.color * saturate(1.0 - length(spot.corner)), 0.0);
}
