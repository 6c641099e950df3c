@group(0) @binding(0) var counts: texture_storage_1d<r32uint, atomic>;
@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
    textureAtomicAdd(counts, i + 1, 1u);
}
