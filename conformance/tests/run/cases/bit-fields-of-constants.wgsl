// A bit field of a constant has all 32 bits, though a constant has no precision in GLSL ES.
// in: 4 24
// out: 0x234567 0xff876543 0x1ffffff8 0xffffffff
@group(0) @binding(0) var<storage, read_write> result: array<u32, 4>;
@group(0) @binding(1) var<storage> field: vec2u;
@compute @workgroup_size(1) fn main() {
    result[0] = extractBits(0x12345678u, field.x, field.y);
    result[1] = u32(extractBits(0x18765432i, field.x, field.y));
    result[2] = insertBits(vec2(0x12345678u), vec2(0xffffffffu), field.x, field.y).y;
    result[3] = u32(extractBits(-2i, field.x, 1));
}
