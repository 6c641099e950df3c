override width: u32 = 8;

struct Step {
    base: u32,
}

var<immediate> step: Step;
@group(1) @binding(0) var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(width)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    counts[id.x] = step.base + id.x;
}
