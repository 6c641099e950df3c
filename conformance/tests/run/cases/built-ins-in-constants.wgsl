// Built-in functions on constants, in a `const` and with abstract arguments.
// out: 3.0 0x00800000 0.5 -2.0 3.0 12.0 0.625 1 0.25 0x80ff007f 0x3c004000 1.0 -1 0xf0 2147483520 -2147483648 0.75 4 6
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
const TINY = bitcast<f32>(0x00800000u);
const SPLIT = frexp(1.25);
const TURNED = transpose(mat2x2(1, 2, 3, 4));
var<private> picked: array<vec2u, 2> = array(vec2(1u), vec2(array(4, 6)[1]));
fn put(at: u32, value: f32) { result[at] = bitcast<u32>(value); }
@compute @workgroup_size(1) fn main() {
    put(0, mix(2.0, 6.0, 0.25));
    put(1, TINY);
    put(2, smoothstep(0, 2, 1));
    put(3, determinant(TURNED));
    put(4, TURNED[0][1]);
    put(5, ldexp(1.5, 3));
    put(6, SPLIT.fract);
    result[7] = SPLIT.exp;
    put(8, modf(vec2(1.25, 2.5)).fract.x);
    result[9] = pack4xI8Clamp(vec4(300, 0, -1, -300));
    result[10] = pack2x16float(vec2(2, 1));
    put(11, unpack4x8unorm(0xff00u).y);
    result[12] = bitcast<u32>(extractBits(0x70, 4u, 3u));
    result[13] = insertBits(0u, 0xffu, 4u, 4u);
    result[14] = u32(i32(3e9f));
    result[15] = bitcast<u32>(-2147483648);
    var whole = frexp(12.0);
    put(16, whole.fract);
    result[17] = u32(whole.exp);
    result[18] = picked[1].x;
}
