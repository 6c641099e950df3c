// A variable with no initializer is zero again on each turn of a loop.
// in: 3
// out: 2 2 2
@group(0) @binding(0) var<storage, read_write> result: array<u32, 8>;
@group(0) @binding(1) var<storage> given: array<u32, 8>;
@compute @workgroup_size(1)
fn main() {
    for (var turn = 0u; turn < given[0]; turn++) {
        var sum: vec2u;
        sum.y += 2;
        result[turn] = sum.y;
    }
}
