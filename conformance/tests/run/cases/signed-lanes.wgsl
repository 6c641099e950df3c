// A lane may be signed, and one lane is elected.
// out: 12 13 1 46
enable subgroups;
@group(0) @binding(0) var<storage, read_write> result: array<atomic<u32>, 4>;
@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
    atomicStore(&result[0], subgroupBroadcast(lane + 10, 2i));
    atomicStore(&result[1], subgroupShuffle(lane + 10, i32(lane / 4) + 3));
    atomicAdd(&result[3], subgroupShuffleXor(lane + 10, 1));
    if subgroupElect() { atomicAdd(&result[2], 1u); }
}
