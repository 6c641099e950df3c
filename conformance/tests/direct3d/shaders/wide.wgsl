enable wgpu_f64;

@group(0) @binding(2) var<storage, read_write> wide: array<i64>;

fn put_wide(v: i64) { put(u32(v)); put(u32(v >> 32u)); }

@compute @workgroup_size(1)
fn main() {
    let n = vec4<i64>(i(vec4(-5, 0, 7, 1))) << vec4(33u);
    wide[0] = -1li;
    wide[0] = n.z >> 35u;
    put_wide(wide[0]);
    put_wide((n / n.yzzw).x);
    put_wide((n % n.zzzz).x);
    put_wide(select(n, -n, n < vec4(0li)).x);
    put_wide(i64(f64(f(vec4(2.5)).x) / f64(f(vec4(0.125)).x)));
}
