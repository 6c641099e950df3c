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
