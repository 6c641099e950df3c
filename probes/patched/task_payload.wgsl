// HLSL: a payload of one member is padded.
enable wgpu_mesh_shader;
struct Payload { count: u32 }
var<task_payload> payload: Payload;
@task @payload(payload) @workgroup_size(1) fn main() -> @builtin(mesh_task_size) vec3u {
    payload.count = 1;
    return vec3(1);
}
