/// What the sliders set.
struct Look {
    color: vec3f,
    /// How many rings there are from the middle to an edge.
    rings: f32,
    /// The part of each ring that has the colour, from 0 to 1.
    width: f32,
    /// The width of the picture over its height.
    aspect: f32,
}

@group(0) @binding(0) var<uniform> look: Look;

const BACKGROUND = vec3f(0.0, 0.0, 0.2);

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
}

/// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let point = vec2f(f32(index & 1), f32(index >> 1)) * 4.0 - 1.0;
    return Corner(vec4f(point, 0.0, 1.0), point);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let radius = length(corner.point * vec2f(look.aspect, 1.0));
    let is_on_ring = fract(radius * look.rings) < look.width;
    return vec4f(select(BACKGROUND, look.color, is_on_ring), 1.0);
}
