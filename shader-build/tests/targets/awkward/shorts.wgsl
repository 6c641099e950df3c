enable wgpu_int16;
@group(0) @binding(0) var<storage, read_write> out: array<vec2<i16>>; // refused for glsl-es: 16-bit integers
@compute @workgroup_size(1) fn main() { out[0] = abs(out[1]) / vec2<i16>(vec2f(out[2]) * 0.5); }
