// A dot product of integers wraps, as their product does.
// in: 2147483647 2 -2147483648 -1
// out: -2 0x80000006 6
@group(0) @binding(0) var<storage, read_write> out: array<i32, 3>;
@group(0) @binding(1) var<storage> given: vec4i;
@compute @workgroup_size(1) fn main() {
    out[0] = dot(vec2(given.x, 0), vec2(given.y, 0));
    out[1] = dot(given.xyz, given.xyw) + 1;
    out[2] = i32(dot(vec4u(given), vec4u(given)));
}
