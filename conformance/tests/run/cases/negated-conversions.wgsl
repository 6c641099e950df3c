// HLSL would read `(float(uint(x))) * y` as a cast to the type of a function.
// in: 3 4
// out: -6.0 -8.0 -6.0 4
@group(0) @binding(0) var<storage, read_write> result: array<u32, 4>;
@group(0) @binding(1) var<storage> given: vec2i;
@compute @workgroup_size(1) fn main() {
    let a = given.x;
    let b = given.y;
    let pair = -vec2f(f32(a), f32(b)) * 2;
    result = array(bitcast<u32>(pair.x), bitcast<u32>(pair.y), bitcast<u32>(-f32(u32(a)) * 2), ~u32(u32(a)) & 7);
}
