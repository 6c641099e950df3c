struct Gappy { a: f32, @align(32) b: vec3f, @size(20) c: u32, d: mat3x2f }
struct Outer { head: i32, @align(16) inner: Gappy, rows: array<Gappy, 2>, tail: mat2x2f }
struct Tail { @size(48) head: vec3f, items: array<Gappy> }
const ORIGIN = Gappy(1, vec3(2), 3, mat3x2f());
@group(0) @binding(0) var<uniform> given: Outer;
@group(0) @binding(1) var<storage, read_write> kept: Outer;
@group(0) @binding(2) var<storage, read_write> list: Tail;
@group(0) @binding(3) var<uniform> bare: mat4x2f;
var<workgroup> near: Outer;
var<workgroup> tiles: array<array<Gappy, 2>, 2>;
var<private> own = ORIGIN;

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
    near = given;
    tiles[i] = near.rows;
    kept = workgroupUniformLoad(&near);
    list.items[i] = Gappy(bare[i].y, given.rows[i].b, own.c, given.rows[i].d);
    list.items[7].d[i][i] = given.tail[i][i] + tiles[1][i].b[i] + list.head[i];
}
