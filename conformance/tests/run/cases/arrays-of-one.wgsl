// An array of one struct or one array can be built. DXC crashes on the plain way to write that.
// in: 1.0 2.0
// out: 1.0 2.0 2.0 0.0
struct S { v: vec4f, m: mat2x2f }
const NONE = array<S, 1>(S());
@group(0) @binding(0) var<storage, read_write> result: vec4f;
@group(0) @binding(1) var<storage> given: vec2f;
@compute @workgroup_size(1) fn main() {
    let one = array(S(given.xxxx, mat2x2(given, given)));
    let nested = array(array(one[0], NONE[0]));
    result = vec4(one[0].v.w, one[0].m[1].y, nested[0][0].m[0].y, nested[0][1].v.x);
}
