enable wgpu_ray_query;
enable wgpu_mesh_shader;

struct Payload { tint: vec4f }
struct Vertex { @builtin(position) position: vec4f, @location(0) uv: vec2f }
struct Primitive { @builtin(triangle_indices) corners: vec3u, @location(1) @per_primitive tint: vec4f }
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 3>,
    @builtin(primitives) primitives: array<Primitive, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) primitive_count: u32,
}

@group(0) @binding(0) var scene: acceleration_structure;
var<task_payload> payload: Payload;
var<workgroup> built: Mesh;

@task @payload(payload) @workgroup_size(1)
fn task() -> @builtin(mesh_task_size) vec3u {
    payload.tint = vec4(1.0);
    return vec3(1u);
}

@mesh(built) @payload(payload) @workgroup_size(1)
fn mesh() {
    built.vertex_count = 3u;
    built.primitive_count = 1u;
    built.primitives[0] = Primitive(vec3(0u, 1u, 2u), payload.tint);
}

@fragment
fn trace(in: Vertex, @location(1) @per_primitive tint: vec4f) -> @location(0) vec4f {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(0u, 0xffu, 0.1, 9.0, in.uv.xyx, tint.xyz));
    while rayQueryProceed(&query) {}
    return vec4(rayQueryGetCommittedIntersection(&query).t);
}
