// The halves 1 to 24.
// in: 0x40003c00 0x44004200 0x46004500 0x48004700 0x49004880 0x4a004980
// in: 0x4b004a80 0x4c004b80 0x4c804c40 0x4d004cc0 0x4d804d40 0x4e004dc0
// out: 1.0 7.0 14.0 22.0 24.0
// refused: glsl-es
enable f16;
struct Given { first: f16, narrow: mat2x3h, wide: mat3x4h }
@group(0) @binding(2) var<uniform> given: Given;
@group(0) @binding(0) var<storage, read_write> result: array<f32, 5>;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
    let whole = given;
    result[0] = f32(given.first);
    result[1] = f32(given.narrow[0].z);
    result[2] = f32((given.wide * vec3(1h, 0, 0)).y);
    result[3] = f32(given.wide[zero + 2][zero + 1]);
    result[4] = f32(whole.wide[2].w);
}
