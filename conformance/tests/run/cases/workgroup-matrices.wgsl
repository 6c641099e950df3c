// Before Metal 3.0, these cannot be declared as they are.
// out: 30.0 20.0 10.0 0.0 7.0 0.0
struct Bone { weight: f32, turn: mat2x3f }
var<workgroup> bones: array<Bone, 4>;
var<workgroup> one: mat3x3f;
@group(0) @binding(0) var<storage, read_write> out: array<f32>;

fn corner() -> f32 { return one[2].z; }

@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
    bones[i].turn = mat2x3f(vec3(1), vec3(10 * f32(i)));
    if i == 0 { one[2].z = 7; }
    workgroupBarrier();
    out[i] = bones[3 - i].turn[1].y;
    if i == 3 {
        out[4] = corner();
        out[5] = one[0].x + bones[0].weight;
    }
}
