// Every file here that has an entry point is a shader. In Rust, this one is `shaders::triangle`.

const TINT = vec3f(1.0, 0.5, 0.1);

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corners = array(vec2f(0.0, 0.7), vec2f(-0.7, -0.7), vec2f(0.7, -0.7));
    return vec4f(corners[index], 0.0, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(TINT, 1.0);
}
