import example_lighting::frame::frame;
import package::lib::mesh::{Instance, Vertex, world_position};

@vertex
fn vs_main(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return frame.world_to_sun * vec4f(world_position(vertex, instance), 1.0);
}
