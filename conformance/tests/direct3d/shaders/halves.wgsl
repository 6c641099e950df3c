enable f16;

@group(0) @binding(2) var<storage, read_write> halves: array<f16>;

@compute @workgroup_size(1)
fn main() {
    let h = vec4h(f(vec4(1.0, -2.0, -2.75, 0.5)));
    put(bitcast<u32>(h.xy));
    put_f(vec4f(bitcast<vec2h>(0xc0003c00u + zero()).xyxy));

    put_u(bitcast<vec2u>(h).xyxy);
    put_f(vec4(bitcast<f32>(h.zw), bitcast<vec2f>(h), 0.0));
    put_f(vec4f(bitcast<vec4h>(i(vec4(0x3c004000, 0x42004400, 0, 0)).xy)));
    put_f(vec4f(bitcast<vec4h>(h)));
    put_f(vec4f(trunc(h)));
    put_f(vec4f(sign(h)));
    put_f(vec4f(select(h, vec4(3.0h), h < vec4(0.0h))));
    put_f(vec4f(modf(h).fract) + modf(vec4f(h)).whole);
    // A store of the wrong type would overwrite its neighbour.
    halves[1] = 8.0h;
    halves[0] = atanh(h.w);
    put_near(vec4(f32(halves[0]), f32(halves[1]), 0.0, 0.0));
}
