// Overrides get their values after the text is read, and what depends on them is folded then.
// out: 3 5 9 2 11 4 0
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
override SIZE = 3u;
override PICKED = select(vec3(vec2(SIZE), 1u), vec3(vec2u(), 2u), vec3(true)).z;
@compute @workgroup_size(1) fn main() {
    result[0] = array<vec3u, 1>(vec3(SIZE))[0].y;
    result[1] = vec4(vec2u(), SIZE + 2, 7).z;
    let pair = vec2(8u, 9u);
    result[2] = select(vec3(pair, 1u), vec3u(), false).y;
    result[3] = PICKED;
    result[4] = u32((mat2x3f(vec3(vec2(1.0), f32(SIZE)), vec3(vec2f(), 8.0)) * vec2(1.0)).z);
    result[5] = select(2u, SIZE + 1, SIZE > 1);
    let zero = SIZE - 3;
    result[6] = SIZE % zero;
}
