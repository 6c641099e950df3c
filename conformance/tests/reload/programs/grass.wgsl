enable wgpu_mesh_shader;

@group(0) @binding(0) var<uniform> shade: f32;

struct Payload { shade: f32 }
struct Corner { @builtin(position) at: vec4f, @location(0) shade: f32 }
struct Triangle { @builtin(triangle_indices) corners: vec3u }
struct Blade {
    @builtin(vertices) corners: array<Corner, 3>,
    @builtin(primitives) triangles: array<Triangle, 1>,
    @builtin(vertex_count) corner_count: u32,
    @builtin(primitive_count) triangle_count: u32,
}

var<task_payload> payload: Payload;
var<workgroup> blade: Blade;

fn cover(shade: f32) {
    blade.corner_count = 3;
    blade.triangle_count = 1;
    blade.corners[0] = Corner(vec4f(-1, -1, 0, 1), shade);
    blade.corners[1] = Corner(vec4f(3, -1, 0, 1), shade);
    blade.corners[2] = Corner(vec4f(-1, 3, 0, 1), shade);
    blade.triangles[0].corners = vec3u(0, 1, 2);
}

@task @payload(payload) @workgroup_size(1)
fn cull() -> @builtin(mesh_task_size) vec3u {
    payload.shade = shade * 1.0;
    return vec3u(1);
}

@mesh(blade) @payload(payload) @workgroup_size(1)
fn grow() { cover(payload.shade); }

@mesh(blade) @workgroup_size(1)
fn grow_alone() { cover(0.2); }
