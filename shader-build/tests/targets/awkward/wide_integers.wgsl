@group(0) @binding(0) var<storage, read_write> out: array<vec2<u64>>; // refused for glsl-es: 64-bit integers
@compute @workgroup_size(1) fn main() { out[0] = ((out[1] / out[2]) << vec2(3)) + vec2<u64>(abs(vec2<i64>(out[3]))); }
