// Conversions saturate, and built-in functions keep 32 bits.
// out: 0 0x80000000 0xffff 0x300000 65504000 1000 100
@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
    let one = f32(zero + 1);
    out[0] = u32(-5 * one);
    out[1] = u32(i32(-1e20 * one));
    out[2] = u32(1e20 * one) >> 16;
    out[3] = countOneBits(zero + 7) << 20;
    out[4] = u32(unpack2x16float(zero + 0x7bff).x * 1000);
    out[5] = u32(round(unpack4x8unorm(zero + 0x0100).y * 255e3));
    out[6] = u32(round(unpack4x8snorm(zero + 0x80).x * -100));
}
