// With no bit set, the position is all ones, also where the driver can see the zero.
// in: 0 40
// out: -1 -1 -1 -1 -1 5 3
@group(0) @binding(0) var<storage, read_write> result: array<u32, 8>;
@group(0) @binding(1) var<storage> given: array<u32, 8>;
var<private> zero: vec3u;
@compute @workgroup_size(1)
fn main() {
    let leading = firstLeadingBit(zero);
    result[0] = leading.x;
    result[1] = leading.z;
    result[2] = firstTrailingBit(zero).y;
    result[3] = firstLeadingBit(zero.x);
    result[4] = firstTrailingBit(given[0]);
    result[5] = firstLeadingBit(given[1]);
    result[6] = firstTrailingBit(vec2(given[1])).y;
}
