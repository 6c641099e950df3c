//! What Direct3D cannot hold is refused at the user's line.

#[test]
fn each_refusal_names_the_construct_and_its_line() {
    const DOUBLES: &str = "enable wgpu_f64; @group(0) @binding(0) var<storage, read_write> d: f64;";
    const COMPUTE: &str = "@compute @workgroup_size(1) fn main()";
    const FINE: &str = "@compute @workgroup_size(1) fn fine() {}";
    for (source, words) in [
        (format!("{DOUBLES} {COMPUTE} {{\nd = floor(d); }}"), "`floor` of 64-bit floats"),
        (format!("{DOUBLES} {COMPUTE} {{\nd = d % d; }}"), "`%` of 64-bit floats"),
        (format!("{COMPUTE} {{\nsubgroupBarrier(); }}"), "subgroup barrier"),
        (format!("{FINE}\n@compute @workgroup_size(1, 1, 65) fn main() {{}}"), "64 along z"),
        (
            format!("{COMPUTE} {{ w[0] = 1u; }}\nvar<workgroup> w: array<u32, 9000>;"),
            "workgroup memory",
        ),
        (format!("{FINE}\n@fragment fn main(@location(31) a: f32) {{}}"), "location 31"),
        (
            format!("{FINE}\n@fragment fn main(@location(0) @interpolate(flat) a: u64) {{}}"),
            "64-bit inputs",
        ),
        (format!("{FINE}\n@group(255) @binding(0) var s: sampler;"), "register space"),
        (
            format!(
                "{COMPUTE} {{ atomicAdd(&a, 1.0); }}\n@group(0) @binding(0) var<storage, read_write> a: atomic<f32>;"
            ),
            "atomic floats",
        ),
    ] {
        crate::assert_refused(&crate::build("a.wgsl", &source, "targets = ['hlsl']"), 2, words);
    }
}

#[test]
fn what_nothing_calls_is_no_reason_to_refuse() {
    let source = "enable wgpu_f64; fn unused(d: f64) -> f64 { return sqrt(d); }
        @compute @workgroup_size(1) fn main() {}";
    let built = crate::build("a.wgsl", source, "targets = ['hlsl']").assert_ok();
    assert!(built.all_artifacts()[0].usage.features.is_empty());
}

#[test]
#[ignore = "needs DXC"]
fn only_the_copies_of_matrices_that_dxc_gets_wrong_are_refused() {
    let build = |matrix: &str, statements: &str| {
        let source = format!(
            "struct S {{ {matrix} m; }}; struct C {{ S s; {matrix} all[2]; }};
            ConstantBuffer<C> c; RWStructuredBuffer<C> r; [numthreads(1, 1, 1)] void main() {{
            {statements} }}"
        );
        crate::build("a.comp.hlsl", &source, "targets = ['dxil']")
    };
    for wrong in
        ["r[0].all = c.all;", "S v = c.s; v.m[0][0] = 0; r[0].s.m = v.m;", "S v = c.s; r[0].s = v;"]
    {
        crate::assert_refused(&build("float2x4", wrong), 3, "mixes up the elements");
    }
    build("float2x4", "S v = c.s; r[0].s.m = v.m; r[0].all[1] = c.all[0]; r[1] = r[0];")
        .assert_ok();
    build("row_major float2x4", "r[0].s = c.s;").assert_ok();
    build("float4x4", "r[0].all = c.all;").assert_ok();
}

#[test]
#[ignore = "needs DXC"]
fn a_file_that_has_its_stage_is_not_told_to_get_one() {
    let said = crate::build("a.frag.hlsl", "", "targets = ['dxil']").error().to_string();
    assert!(said.contains("call the entry point `main`") && !said.contains("x.frag"), "{said}");
}
