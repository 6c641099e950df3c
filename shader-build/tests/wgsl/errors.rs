//! Errors stand at the user's own text, and speak of it.

use crate::{MAIN, assert_error, build};

#[test]
fn columns_count_characters() {
    let built = build("@compute @workgroup_size(1) fn main() {\n/* é€ */ let größe = nope;\n}");
    assert_error(&built, &["a.wgsl:2:22", "`nope`"]);
}

#[test]
fn a_file_that_ends_early_is_blamed_at_its_end() {
    assert_error(&build("@compute @workgroup_size(1)\nfn main() {"), &["a.wgsl:2:11"]);
    assert_error(&build(&format!("{MAIN}\n/* never")), &["a.wgsl:2:1", "never ends"]);
}

#[test]
fn one_entry_point_cannot_use_two_declarations_of_a_binding() {
    let built = build(
        "@group(0) @binding(1) var<uniform> a: f32;\n@group(0) @binding(1) var<uniform> b: f32;
         @compute @workgroup_size(1) fn main() { _ = a + b; }",
    );
    assert_error(&built, &["`a` and `b`", "@binding(1)", "`main`", "a.wgsl:"]);
}

#[test]
fn validation_errors_quote_the_code_and_no_handles() {
    for (source, pieces) in [
        ("fn f(x: u32) -> f32 { return x; }", &["2:30", "`u32`", "`f32`"][..]),
        ("fn f() -> f32 { }", &["`f`", "`f32`"]),
        ("fn f(x: u32) { var v = 1.0; v = x; }", &["u32", "f32"]),
        ("fn f(x: u32) {} fn g(y: f32) { f(y); }", &["2:34", "`u32`"]),
        ("fn f(x: vec3f, y: vec2u) { _ = x * y; }", &["`x`", "`y`", "`vec2<u32>`"]),
        ("fn f(x: f32) { if x {} }", &["2:16", "`x`", "condition"]),
        ("fn f(t: texture_2d<f32>) { _ = textureLoad(t, 0.5, 0); }", &["coordinate"]),
        (
            "struct S { a: array<f32, 4>, b: bool } @group(0) @binding(0) var<uniform> u: S;",
            &["`u`"],
        ),
        ("@group(0) @binding(0) var<uniform> u: f32; fn f() { u = 1.0; }", &["`u`"]),
        (
            "@vertex fn v(x: f32) -> @builtin(position) vec4f { return vec4f(x); }",
            &["vertex entry point `v`"],
        ),
    ] {
        let built = build(&format!("{MAIN}\n{source}"));

        assert_error(&built, pieces);
        assert_error(&built, &["a.wgsl:2:"]);
        let shown = built.error().to_string();
        let has_handle = shown.split('[').skip(1).any(|rest| rest.starts_with(char::is_numeric));
        assert!(!has_handle && !shown.contains("naga::") && !shown.contains("kind:"), "{shown}");
    }
}

#[test]
fn everyday_mistakes_are_told_plainly_with_a_help() {
    let texture =
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;";
    for (source, message, help) in [
        ("fn f(a: u32) -> u32 { if a > 1 { return 1; } }", "end without a value", "every path"),
        ("fn f(v: vec2f) { var x = 1.0; _ = v[x]; }", "the index `x` is no integer", "`u32(…)`"),
        (
            "fn f(v: vec3f) { var m = mat2x2f(); _ = m * v; }",
            "`*` does not take the left side `m` of type `mat2x2<f32>` with the right side `v`",
            "convert",
        ),
        ("var<uniform> u: f32;", "need a group and a binding", "@binding(0)"),
        (
            &format!("{texture} fn f(u: vec3f) {{ _ = textureSampleLevel(t, s, u, 0); }}"),
            "the coordinate `u` does not fit a 2D texture",
            "floats",
        ),
        (
            "@group(0) @binding(0) var<storage> p: u32; fn f() { p = 1; }",
            "`p` is read-only",
            "read_write",
        ),
        ("@fragment fn f(@location(0) a: f32, @location(0) b: f32) {}", "at location 0", "its own"),
        ("@group(0) @binding(0) var<uniform> b: bool;", "no layout in a buffer", "`u32`"),
    ] {
        assert_error(&build(&format!("{MAIN}\n{source}")), &["a.wgsl:2:", message, "help:", help]);
    }
}

#[test]
fn naga_oil_is_named_with_the_way_to_convert() {
    for (line, help) in [
        ("#import bevy_pbr::mesh", "import package::"),
        ("#define_import_path my::lib", "remove the line"),
        ("#ifdef SKINNED", "@if(NAME)"),
        ("const N = #{COUNT};", "constants::NAME"),
    ] {
        assert_error(&build(&format!("{MAIN}\n{line}\n")), &["naga_oil", help, "a.wgsl:2:"]);
    }
}
