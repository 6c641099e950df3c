struct Held { turn: mat3x2f, at: vec3f, weight: f32, cells: array<i32, 2> }
var<private> own: Held;
fn bump(m: ptr<function, mat3x2f>, v: ptr<function, vec2f>) { (*m)[1] += *v; }
fn lift(v: ptr<function, vec3f>) { (*v).y += 1; }
fn count(n: ptr<private, i32>) { *n += 1; }
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) f32 {
    var a = own;
    var b = own;
    bump(&a.turn, &b.turn[i]);
    lift(&a.at);
    count(&own.cells[i]);
    return a.turn[1].x + a.at.y;
}
