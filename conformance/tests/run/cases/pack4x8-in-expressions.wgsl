// A packed word is one operand, whatever stands beside it.
// in: 7 1 300 2
// out: 0x0458020e 0x02ff0108 0x022c0106 0x7fff0207 0x107 0xfdd3fef8
@group(0) @binding(0) var<storage, read_write> out: array<u32, 6>;
@group(0) @binding(1) var<storage> given: vec4u;
@compute @workgroup_size(1) fn main() {
    out[0] = pack4xU8(given) * 2;
    out[1] = 1 + pack4xU8Clamp(given);
    out[2] = pack4xI8(vec4i(given)) - 1;
    out[3] = pack4xI8Clamp(vec4i(given) * vec4(1, 2, 0, 100) - vec4(0, 0, 1, 0));
    out[4] = pack4xU8(given) & 0xffff;
    out[5] = ~pack4xU8(given);
}
