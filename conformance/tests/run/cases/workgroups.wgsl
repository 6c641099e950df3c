// Each thread reads what another wrote, and each workgroup's memory starts at zero.
// workgroups: 2 1 2
// in: 100 0 0 0 7
// out: 110 109 108 107 114 113 112 111 118 117 116 115 122 121 120 119
// out: 212 1024 24
struct Result { words: array<u32, 18>, total: atomic<u32> }
@group(0) @binding(0) var<storage, read_write> result: Result;
@group(0) @binding(1) var<storage> input: array<u32>;
@group(0) @binding(2) var<uniform> given: array<vec4u, 2>;
var<workgroup> passed: array<u32, 4>;
var<workgroup> count: atomic<u32>;

@compute @workgroup_size(2, 2)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let first = 4 * (group.x + 2 * group.z);
    passed[thread] += first + thread;
    atomicAdd(&count, thread);
    workgroupBarrier();
    result.words[first + thread] = passed[3 - thread] + input[0] + given[1].x;
    if thread == 0 { atomicAdd(&result.total, atomicLoad(&count)); }
    if first + thread == 0 {
        result.words[16] = dot(groups, vec3(100, 10, 1));
        result.words[17] = arrayLength(&input);
    }
}
