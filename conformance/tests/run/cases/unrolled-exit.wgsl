// Once DXC has unrolled this loop, its validator refuses what is left, below shader model 6.6.
// in: 1.0
// out: 0 8192
@group(0) @binding(0) var<storage, read_write> result: array<u32, 2>;
@group(0) @binding(1) var<storage> given: f32;
fn put(word: u32, value: u32) { result[word] = result[word] * 31 + value; }
fn fold(it: vec2f) -> u32 { return u32(i32(it.x * 256)) + u32(i32(it.y * 256)); }
fn fold_all(it: mat2x2f) -> u32 { return fold(it[0]) + fold(it[1]); }
@compute @workgroup_size(1) fn main() {
    var turn = 0u;
    while turn < 2 {
        turn += 1;
        if given != 1 {
            if true {
                put(0, fold_all(mat2x2f()));
                if true { break; }
            }
        } else {
            put(1, fold(vec2f(0.5)));
        }
    }
}
