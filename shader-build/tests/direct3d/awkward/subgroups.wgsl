struct Ids {
    @builtin(num_workgroups) groups: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(local_invocation_index) index: u32,
}

struct Holder { m: mat3x2f, many: array<mat3x2f, 2> }

@group(0) @binding(0) var<storage, read_write> out: array<vec4u>;
var<workgroup> scratch: array<array<u32, 4>, 8>;

fn total(ids: Ids) -> u32 { return ids.groups.x + ids.group.y + ids.lane + ids.subgroup; }
fn double(m: ptr<function, mat3x2f>) { *m *= 2.0; }
fn row(n: u32) -> array<u32, 4> { return scratch[n]; }

@compute @workgroup_size(8)
fn main(ids: Ids, @builtin(num_subgroups) count: u32) {
    scratch[ids.index][0] = subgroupInclusiveAdd(total(ids)) + subgroupShuffleXor(count, 1u);
    var holder: Holder;
    double(&holder.m);
    double(&holder.many[count]);
    let copy = holder;
    scratch[1][1] = u32(copy.many[count][count].x + copy.m[count].y);
    let first = workgroupUniformLoad(&scratch[0]);
    out[ids.index] = subgroupBallot(row(1u)[0] > first[0]) + quadSwapX(ids.lane);
}
