enable f16;

struct Inner { a: f16, b: vec3h, c: f32 }
struct Packed {
    turn: mat3x2f,
    small: f16,
    @align(16) inner: Inner,
    @align(16) turns: array<mat2x2f, 2>,
    tiny: mat3x3h,
    last: u32,
}
struct Lone { a: f32 }
struct Plain {
    a: f32,
    b: vec2u,
    @align(16) lone: Lone,
    @align(16) c: vec3f,
    d: u32,
    m: mat3x4f,
    e: array<vec4u, 2>,
    f: u32,
}

@group(0) @binding(2) var<uniform> packed: Packed;
@group(0) @binding(3) var<uniform> plain: Plain;
@group(0) @binding(4) var<uniform> bare: array<mat4x2f, 2>;

fn put_columns(m: mat2x2f) { put_f(vec4(m[0], m[1])); }

@compute @workgroup_size(1)
fn main() {
    let one = zero() + 1u;
    put_f(vec4(packed.turn[one], packed.turn[2]));
    put_f(vec4(vec3f(packed.inner.b), f32(packed.small)));
    put_columns(packed.turns[one]);
    put_f(vec4(vec3f(packed.tiny[one + 1u]), f32(packed.tiny[one][one])));
    let whole = packed;
    put_f(vec4(whole.turn[0], whole.inner.c, f32(whole.inner.a)));
    put_columns(whole.turns[0]);
    put(whole.last);
    put_f(vec4(bare[one][3], bare[0][one]));
    put_f(vec4(plain.c, plain.lone.a));
    put_f(plain.m[one] + plain.a);
    put_u(vec4(plain.b, plain.d, plain.f));
    put_u(plain.e[one]);
}
