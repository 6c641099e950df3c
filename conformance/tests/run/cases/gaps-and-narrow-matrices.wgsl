// out: 8.0 24.0 28.0 29.0 51.0 51.0 7.0 0.0
struct Gappy { a: f32, @align(32) @size(20) b: f32, turn: mat3x2f }
struct Given { head: f32, @align(32) one: Gappy, more: array<Gappy, 2> }
@group(0) @binding(2) var<uniform> given: Given;
struct Result { out: array<f32, 8>, kept: Given }
@group(0) @binding(0) var<storage, read_write> result: Result;
var<workgroup> near: array<Gappy, 2>;
var<workgroup> untouched: array<f32, 3>;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
    near = given.more;
    result.kept.one = Gappy(7, 8, near[0].turn);
    result.out[0] = given.one.a;
    result.out[1] = given.one.turn[1].x;
    result.out[2] = given.one.turn[zero + 2].x + 2;
    result.out[3] = given.one.turn[2][zero + 1] + 2;
    result.out[4] = near[zero].turn[2].y;
    result.out[5] = result.kept.one.turn[2].y;
    result.out[6] = result.kept.one.a;
    result.out[7] = untouched[zero];
}
