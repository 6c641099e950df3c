enable f16;
enable wgpu_f64;
enable wgpu_int16;

struct Mixed { a: f16, b: i16, c: vec2<u16>, d: f64, e: vec2<i64>, plain: f32 }
struct Totals { signed: atomic<i64>, unsigned: atomic<u64> }
struct Varyings { @builtin(position) position: vec4f, @location(0) tint: vec3h, @location(1) @interpolate(flat) id: i16 }

@group(0) @binding(0) var<uniform> mixed: Mixed;
@group(0) @binding(1) var<storage, read_write> copy: Mixed;
@group(0) @binding(2) var<storage, read_write> totals: Totals;
@group(0) @binding(3) var wide_image: texture_storage_2d<r64uint, atomic>;
var<workgroup> most: atomic<u64>;
var<immediate> scale: vec2f;

@compute @workgroup_size(1)
fn whole() { copy = mixed; }

@compute @workgroup_size(1)
fn plain() { copy.plain = mixed.plain * scale.y; }

@compute @workgroup_size(1)
fn small() {
    copy.b = sign(i16(mixed.a)) / mixed.b;
    copy.c = (countOneBits(mixed.c) << vec2(1u)) % firstLeadingBit(mixed.c);
    copy.a = frexp(mixed.a).fract + f16(frexp(mixed.plain).fract);
}

@compute @workgroup_size(1)
fn doubles() { copy.d = clamp(fma(mixed.d, mixed.d, abs(mixed.d)), 0.0lf, f64(mixed.plain)); }

@compute @workgroup_size(1)
fn double_to_integer() { copy.plain = f32(i32(mixed.d)); }

@compute @workgroup_size(1)
fn buffer_atomics() {
    atomicStore(&totals.unsigned, u64(atomicLoad(&totals.signed)));
    atomicSub(&totals.signed, -1li);
}

@compute @workgroup_size(1)
fn workgroup_atomics() { copy.e.x = i64(atomicMax(&most, u64(mixed.e.y))); }

@compute @workgroup_size(1)
fn texture_atomics() { textureAtomicMax(wide_image, vec2(0), u64(mixed.e.x)); }

@vertex
fn vertex(@location(0) tint: vec3h) -> Varyings { return Varyings(vec4(copy.plain), tint, mixed.b); }

@fragment
fn fragment(in: Varyings) -> @location(0) vec4h { return vec4(in.tint, f16(in.id)); }
