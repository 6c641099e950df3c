// out: -1 7 -4 4 0 0
enable subgroups;
@group(0) @binding(0) var<storage, read_write> result: array<vec2i, 3>;

@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32) {
    let own = vec2(-4, 4) + i32(lane);
    let all = array(subgroupOr(own), subgroupAnd(own), subgroupXor(own));
    if lane == 0 { result = all; }
}
