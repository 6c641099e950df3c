// The exponent of an `f16` is an `i32`.
// in: 12.0
// out: 4 0.75 1 100004
// refused: glsl-es
enable f16;
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
@group(0) @binding(1) var<storage> given: f32;
@compute @workgroup_size(1) fn main() {
    var split = frexp(vec2(f16(given)));
    result[0] = u32(split.exp.x);
    result[1] = bitcast<u32>(f32(split.fract.y));
    split = frexp(vec2(1.5));
    result[2] = u32(split.exp.y);
    result[3] = u32(frexp(f16(given)).exp + 100000);
}
