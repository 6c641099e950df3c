// WGSL defines `clamp` of integers and `smoothstep` for bounds in either order.
// in: 0 5 1 3
// out: 1 1 3 1 0.84375 0.15625
@group(0) @binding(0) var<storage, read_write> out: array<u32, 6>;
@group(0) @binding(1) var<storage> given: vec4i;
@compute @workgroup_size(1) fn main() {
    out[0] = u32(clamp(given.x, given.y, given.z));
    let both = clamp(vec2u(given.ww), vec2u(given.yz), vec2u(given.zy));
    out[1] = both.x;
    out[2] = both.y;
    let low = 5;
    let high = 1;
    out[3] = u32(clamp(given.w, low, high));
    let steps = smoothstep(vec2f(given.yz), vec2f(given.zy), vec2(2.0));
    out[4] = bitcast<u32>(steps.x);
    out[5] = bitcast<u32>(steps.y);
}
