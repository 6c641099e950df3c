struct Gappy { a: f32, @align(32) @size(20) b: f32, turn: mat3x2f }
struct Given { head: f32, @align(32) one: Gappy, more: array<Gappy, 2> }
@group(0) @binding(1) var<uniform> given: Given;
@group(0) @binding(4) var<storage, read_write> kept: Given;
@group(0) @binding(9) var<storage, read_write> out: array<f32>;
var<workgroup> near: array<Gappy, 2>;
var<workgroup> untouched: array<f32, 3>;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
    near = given.more;
    kept.one = Gappy(7, 8, near[0].turn);
    out[0] = given.one.a;
    out[1] = given.one.turn[1].x;
    out[2] = given.one.turn[zero + 2].x + 2;
    out[3] = given.one.turn[2][zero + 1] + 2;
    out[4] = near[zero].turn[2].y;
    out[5] = kept.one.turn[2].y;
    out[6] = kept.one.a;
    out[7] = untouched[zero];
    out[8] = kept.more[1].b + kept.more[zero].turn[1].y;
}
