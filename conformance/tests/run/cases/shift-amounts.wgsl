// The amount of a shift counts modulo the width, and a bit may go past the sign.
// in: 33 -3 0x40000001
// out: 66 -2 -6 0x80000002 16 4 6
@group(0) @binding(0) var<storage, read_write> out: array<i32, 7>;
@group(0) @binding(1) var<storage> given: vec3i;
@compute @workgroup_size(1) fn main() {
    let amount = u32(given.x);
    out[0] = i32(amount << amount);
    out[1] = given.y >> amount;
    let both = given.yz << vec2(amount);
    out[2] = both.x;
    out[3] = both.y;
    out[4] = i32((vec2(amount) >> vec2(amount, 1)).x);
    out[5] = given.z << 2;
    let large = 65u;
    out[6] = -given.y << (large + amount - 33);
}
