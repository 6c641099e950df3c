enable wgpu_mesh_shader;
struct Payload { scale: f32 }
struct Vertex { @builtin(position) position: vec4f }
struct Face { @builtin(triangle_indices) indices: vec3u }
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 3>,
    @builtin(primitives) faces: array<Face, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) face_count: u32,
}
var<task_payload> payload: Payload; // refused for glsl-es: mesh or task
var<workgroup> mesh: Mesh;
var<workgroup> scratch: array<f32, 2>;
@group(0) @binding(0) var<storage> scales: array<f32>;

@task @payload(payload) @workgroup_size(1) fn plan() -> @builtin(mesh_task_size) vec3u {
    scratch[0] = scales[1];
    payload.scale = scratch[0];
    return vec3(1);
}
@mesh(mesh) @payload(payload) @workgroup_size(1) fn build() {
    mesh.vertex_count = 3;
    mesh.face_count = 1;
    mesh.vertices[0] = Vertex(vec4(payload.scale * scales[2]));
    mesh.faces[0].indices = vec3(0, 1, 2);
}
