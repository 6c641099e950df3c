// HLSL: the matrices stay whole in a struct, and the uniform buffer is read word by word.
struct Shape { turn: mat3x2f, steps: array<mat2x2f, 2> }
@group(0) @binding(0) var<uniform> turn: mat3x2f;
@group(0) @binding(1) var<storage, read_write> shape: Shape;
@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
    var own = shape;
    own.turn = turn;
    own.turn[i] = own.steps[1][0];
    shape = own;
}
