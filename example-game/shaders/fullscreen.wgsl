struct Screen {
    @builtin(position) clip: vec4f,
    /// From 0 at the top left to 1 at the bottom right.
    @location(0) uv: vec2f,
}

/// One triangle that covers the screen, at the far plane. Draw three vertices.
@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(f32(index & 2u), f32((index & 1u) * 2u));
    return Screen(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0, 1.0), uv);
}
