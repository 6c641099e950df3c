const TABLE = array(array(1, 2), array(3, 4));
override gain = 2.0;
override cells = 4u;
var<workgroup> row: array<f32, cells * 2>;
var<private> seed = gain * 3;
@group(0) @binding(0) var<storage, read_write> out: array<i32>;

fn next(p: ptr<function, array<i32, 2>>, q: ptr<private, f32>) -> array<i32, 2> { (*p)[1]++; *q += 1; return *p; }

@compute @workgroup_size(cells) fn main(@builtin(local_invocation_index) i: u32) {
    var pair = TABLE[i];
    loop {
        let before = next(&pair, &seed);
        let slot = &out[before[0]];
        switch before[1] {
            case 1, -2147483648: { continue; }
            case 2, default: { switch i { default: { if row[i] > 1 { continue; } } } }
        }
        continuing { *slot += before[1]; break if before[1] > 5; }
    }
    var m = mat2x3f(vec3(seed), vec3(row[1]));
    m[i][i] = determinant(transpose(m) * (m + m - m) * seed);
    out[0] = i32((m * vec2(1) * m).x);
}
