@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(8) fn sizes(@builtin(subgroup_size) n: u32, @builtin(subgroup_id) i: u32) { out[i] = n; }
@compute @workgroup_size(8) fn waits() { subgroupBarrier(); }
@compute @workgroup_size(8) fn main(@builtin(subgroup_invocation_id) i: u32) {
    out[i] = subgroupAdd(i) + subgroupExclusiveMul(i) + subgroupBallot(i > 1).x + subgroupBroadcast(i, 1u)
        + subgroupShuffleXor(i, i) + quadSwapX(i) + quadBroadcast(i, 2u) + u32(subgroupAll(i > 2));
}
