// The sum of products of bytes is a `u32`, so it picks the unsigned form of what it is given to.
// in: 0x01020304 0xff010101 7
// out: 5 264
@group(0) @binding(0) var<storage, read_write> result: array<u32, 8>;
@group(0) @binding(1) var<storage> given: array<u32, 8>;
@compute @workgroup_size(1)
fn main() {
    result[0] = dot4U8Packed(given[0], given[1]) % given[2];
    result[1] = max(dot4U8Packed(given[0], given[1]), given[2]);
}
