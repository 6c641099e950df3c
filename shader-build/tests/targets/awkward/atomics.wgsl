struct Counters { total: atomic<u32>, signed: array<atomic<i32>, 2>, rest: array<atomic<u32>> }
struct Near { flag: atomic<i32>, cells: array<atomic<u32>, 4>, plain: vec3f, truth: bool }
@group(0) @binding(0) var<storage, read_write> far: Counters;
var<workgroup> near: Near;
var<workgroup> one: atomic<u32>;

@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
    atomicStore(&near.cells[i], atomicSub(&far.total, i) + atomicLoad(&far.rest[i]));
    if i > 0 {
        let r = atomicCompareExchangeWeak(&near.flag, atomicLoad(&far.signed[i]), -1);
        near.truth = r.exchanged && atomicCompareExchangeWeak(&far.total, 1u, 2u).exchanged;
    }
    storageBarrier();
    atomicXor(&far.rest[1], atomicExchange(&one, 3u) + workgroupUniformLoad(&one));
    atomicMin(&far.signed[0], atomicSub(&near.flag, -2));
}
