// Arrays of matrices go between structs and plain variables, in each kind of memory.
// out: reference
struct Rig { first: f32, bones: array<mat3x4f, 2>, root: mat2x4f, square: array<mat4x4f, 2> }
@group(0) @binding(0) var<storage, read_write> result: array<Rig, 7>;
@group(0) @binding(1) var<storage> stored: Rig;
@group(0) @binding(2) var<uniform> given: Rig;
var<workgroup> near: Rig;
var<private> own: Rig;

fn same(bones: array<mat3x4f, 2>) -> array<mat3x4f, 2> { return bones; }
fn bump(bones: ptr<function, array<mat3x4f, 2>>, root: ptr<function, mat2x4f>) {
    bones[1][2].y += 100;
    root[1].y += 100;
}
fn bump_all(rig: ptr<function, Rig>) { rig.root[1].z += rig.bones[0][2].y; }

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
    result[0].bones = given.bones;
    result[0].square = given.square;
    result[1] = given;

    near.bones = stored.bones;
    near.square = given.square;
    result[2].bones[0] = near.bones[zero + 1];
    result[2].square[0] = near.square[zero];
    own.bones = stored.bones;
    result[3].bones[0] = own.bones[zero + 1];

    var local = stored;
    local.bones[zero][1].x = 77;
    result[4].bones = local.bones;
    var bones = local.bones;
    var root = local.root;
    bump(&bones, &root);
    local.root = root;
    bump_all(&local);
    result[5].bones = same(bones);
    result[5].root = local.root;
    let built = Rig(1, stored.bones, stored.root, stored.square);
    result[6].bones[0] = built.bones[zero + 1];
    result[6].square[1][zero] = built.square[zero][2];
}
