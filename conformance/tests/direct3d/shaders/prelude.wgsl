// Every operand comes from `input`, so no compiler can fold it.
@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

var<private> written = 0u;

fn put(word: u32) { output[written] = word; written++; }
fn put_u(v: vec4u) { put(v.x); put(v.y); put(v.z); put(v.w); }
fn put_i(v: vec4i) { put_u(bitcast<vec4u>(v)); }
fn put_f(v: vec4f) { put_u(bitcast<vec4u>(v)); }
// For results that are only approximate.
fn put_near(v: vec4f) { put_i(vec4i(round(v * 64.0))); }

fn zero() -> u32 { return input[0]; }
fn u(v: vec4u) -> vec4u { return v + zero(); }
fn i(v: vec4i) -> vec4i { return v + i32(zero()); }
fn f(v: vec4f) -> vec4f { return bitcast<vec4f>(u(bitcast<vec4u>(v))); }
