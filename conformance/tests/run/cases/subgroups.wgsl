// Lanes meet in a branch, and again after it. The results hold for any size of subgroup from 4.
// out: 4 0 6 0 0 1 3 6 1 0 3 2 5 5 5 5
enable subgroups;
diagnostic(off, subgroup_uniformity);
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
    var sum = 0u;
    if lane % 2 == 0 { sum = lane + subgroupAdd(lane + 1); }
    out[lane] = sum;
    out[4 + lane] = subgroupInclusiveAdd(lane);
    out[8 + lane] = subgroupShuffleXor(lane, 1u);
    out[12 + lane] = subgroupBallot(sum != 0).x;
}
