struct Holder { m: mat3x2f, many: array<mat2x2f, 2> }

@group(0) @binding(2) var<storage, read_write> stored: Holder;

var<workgroup> shared_holder: Holder;

fn pair(m: mat2x2f) -> array<mat2x2f, 2> { return array(m, m * m); }

fn put_holder(h: Holder) {
    put_f(vec4(h.m[0], h.m[1]));
    var many = h.many;
    put_f(vec4(h.m[2], many[zero()] * h.m[0]));
    put_f(vec4(many[1][0], many[1][1]));
}

@compute @workgroup_size(1)
fn main() {
    let x = f(vec4(1.0, 2.0, 3.0, 4.0));
    let one = zero() + 1u;
    var h: Holder;
    h.m = mat3x2(x.xy, x.zw, x.wx);
    h.m[one] = x.yy;
    h.m[2][one] = 9.0;
    h.m[one - 1u][0] = 8.0;
    h.m *= 2.0;
    h.many = pair(mat2x2(x.xy, x.zw));
    h.many[one][one] = x.zz;
    h.many[0][one][0] = 7.0;
    h.many[one][0].y = 6.0;
    put_holder(h);
    stored = h;
    stored.m[one].x = 5.0;
    put_holder(stored);
    shared_holder.m[one] = x.xy;
    shared_holder.many[one] = h.many[0];
    put_holder(shared_holder);
}
