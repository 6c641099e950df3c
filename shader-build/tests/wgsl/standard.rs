//! Standard WGSL that naga refuses. What it computes is tested in `conformance/tests/run/cases`.

use test_kit::Target;

use crate::{MAIN, assert_error, build, interface, linked, project};

const BUFFER: &str = "@group(0) @binding(0) var<storage, read_write> cells: array<u32>;";

#[test]
fn plain_code_is_left_as_it_was_written() {
    let body = "let colour = vec4(TINT * (1.0 - 0.25), 1.0) * sin(x) + vec4f();";
    let text = linked(build(&format!(
        "const TINT = vec3(1.0, 0.5, 0.2); fn f(x: f32) {{ {body} }} {MAIN}"
    )));
    assert!(text.contains(body), "{text}");
}

#[test]
fn a_filter_on_a_statement_moves_to_its_function() {
    let text = linked(build(
        "@diagnostic(error, derivative_uniformity) @fragment fn main(@location(0) u: f32) {
             if u > 0.5 @diagnostic(off, derivative_uniformity) { _ = dpdx(u); }
             @diagnostic(warning, derivative_uniformity) switch 1 { default { _ = dpdy(u); } }
         }",
    ));
    assert_eq!(text.matches("@diagnostic").count(), 1, "{text}");
    assert!(text.contains("@diagnostic(off, derivative_uniformity) fn main"), "{text}");
}

#[test]
fn a_function_may_write_to_the_texture_that_it_is_given() {
    let source = "
        requires unrestricted_pointer_parameters, readonly_and_readwrite_storage_textures;
        alias Canvas = texture_storage_2d<rgba8unorm, write>;
        @group(0) @binding(0) var left: Canvas;
        @group(0) @binding(1) var right: Canvas;
        fn plot(canvas: Canvas, left: vec2i) { textureStore(canvas, left, vec4(1.0)); }
        @compute @workgroup_size(1) fn main() { plot(left, vec2(0)); let other = right; plot(other, vec2(1)); }";
    let targets = r#"targets = ["wgsl", "spirv", "msl", "hlsl", "glsl-es"]"#;
    let built = project(source, &[]).settings(targets).build().assert_ok();
    let text = built.artifact("a", Target::Wgsl).text();
    assert!(text.contains("let canvas = left;") && text.contains("let canvas = right;"), "{text}");
}

#[test]
fn a_declaration_that_is_renamed_keeps_its_name_in_the_interface() {
    let source = "override f32 = 2; const HALF = mix(0f, 1f, vec2(0.5).x) * vec2f().xy + vec2(0.5);
                  @compute @workgroup_size(f32) fn main() { _ = HALF; }";
    let interface = interface(build(source));
    let only = &interface.overrides[0];
    assert_eq!((only.declaration.name.as_str(), only.key.as_str()), ("f32", "f32_1"));
    assert_eq!(interface.constants[0].components, [0.5.into(), 0.5.into()]);
}

#[test]
fn mistakes_stay_mistakes_at_their_own_lines() {
    for (source, pieces) in [
        (
            "fn f(p: ptr<storage, f32, read_write>) {} fn g() { f(&cells[0]); }",
            &["`ptr<storage, f32, read_write>`", "2:54"][..],
        ),
        (
            "fn f(p: ptr<storage, u32>) { *p = 1; } fn g() { f(&cells[0]); }",
            &["`ptr<storage, u32>`"],
        ),
        ("fn f(p: ptr<storage, u32, read_write>) {} fn g() { f(&cells[0], 1); }", &["given 2"]),
        (
            "fn f(p: ptr<storage, u32, read_write>) { nope(); } fn g() { f(&cells[0]); }",
            &["`nope`"],
        ),
        ("fn f() { let zero = 0; zero = 1; _ = 1 / zero; }", &["assignment"]),
        ("fn f() -> u32 { loop { break; } }", &["`return`"]),
        ("fn f() -> u32 { loop { continuing { break if true; } } }", &["`return`"]),
        ("fn f() { _ = 1 / 0; }", &["zero"]),
        ("const A = mix(1u, 2u, 3u);", &["`mix`"]),
        ("const A = bitcast<f32>(0x7f800000);", &["has no value", "help:"]),
        ("const A = vec2(1, 2)[2];", &["out of range"]),
        ("alias A = vec2f; fn f() { _ = A(1, 2, 3); }", &["2:31"]),
    ] {
        let built = build(&format!("{BUFFER} {MAIN}\n{source}"));
        assert_error(&built, pieces);
        assert_error(&built, &["a.wgsl:2:"]);
    }
}

#[test]
fn what_wgpu_cannot_take_is_refused_with_the_way_round() {
    let table = format!("const TABLE = array({});", "1, ".repeat(2048));
    for source in [
        &table,
        "@group(0) @binding(0) var<uniform> weights: array<f32, 4>;",
        "struct A { a: f32 } struct B { a: A, b: f32 } @group(0) @binding(0) var<uniform> b: B;",
        "fn f() { var v = vec4f(); v.xy = vec2f(); }",
        "@compute @workgroup_size(8, 8) fn f(@builtin(subgroup_id) id: u32) {}",
        "@compute @workgroup_size(8) fn f(@builtin(global_invocation_index) id: u32) {}",
        "var<private> split = frexp(1.5);",
    ] {
        let built = build(&format!("{MAIN}\n{source}"));
        assert_error(&built, &["a.wgsl:2:", "help:"]);
    }
}

#[test]
fn a_call_that_wgpu_could_not_evaluate_with_its_overrides_is_refused_at_once() {
    for (name, declaration) in [
        ("bitcast", "override b = bitcast<u32>(a);"),
        ("smoothstep", "override b = smoothstep(0.0, 8.0, a);"),
        ("ldexp", "var<private> b = ldexp(a, 2);"),
        ("mix", "var<private> b = mix(vec2(a), vec2(1.0), 0.5);"),
        ("quantizeToF16", "override b = quantizeToF16(a);"),
        ("pack2x16float", "var<workgroup> b: array<u32, pack2x16float(vec2(a))>;"),
        ("determinant", "override b = determinant(mat2x2(a, 0, 0, a));"),
    ] {
        let source = format!("override a = 4.0; {MAIN}\n{declaration}");
        let built = project(&source, &[]).settings(r#"targets = ["wgsl"]"#).build();
        assert_error(&built, &["a.wgsl:2:", &format!("`{name}` cannot take an override"), "help:"]);
    }
}

#[test]
fn no_message_has_the_words_of_the_ir() {
    let texture =
        "@group(0) @binding(0) var t: texture_2d<u32>; @group(0) @binding(1) var s: sampler;";
    for source in [
        "struct S { b: bool } @group(0) @binding(0) var<storage> s: S;",
        "@group(0) @binding(0) var<uniform> u: array<vec4f>;",
        "var<private> count: atomic<u32>;",
        &format!("{texture} fn f() {{ _ = textureSampleLevel(t, s, vec2f(), 0); }}"),
        "@group(0) @binding(0) var t: texture_storage_2d<r32float, write>;
         @fragment fn f() { _ = textureLoad(t, vec2(0)); }",
        "@compute @workgroup_size(1) fn f(@builtin(position) p: vec4f) {}",
        "fn f(a: i32) { switch a { case 1 {} case 1 {} default {} } }",
    ] {
        let message = build(&format!("{MAIN}\n{source}")).error().message.clone();
        assert!(!message.contains(['[', '{', '(']) && !message.contains("varying"), "{message}");
    }
}

#[test]
fn copies_of_functions_are_limited() {
    let mut source = "struct S0 { a: u32 } fn f0(p: ptr<storage, S0>) {}\n".to_owned();
    for level in 1..=14 {
        let inner = level - 1;
        source += &format!(
            "struct S{level} {{ a: S{inner}, b: S{inner} }}
             fn f{level}(p: ptr<storage, S{level}>) {{ f{inner}(&p.a); f{inner}(&p.b); }}\n"
        );
    }
    source += "@group(0) @binding(0) var<storage> tree: S14;
               @compute @workgroup_size(1) fn main() { f14(&tree); }";
    assert_error(&build(&source), &["more than 4096 places", "help:"]);
}

fn with_hdr(body: &str) -> test_kit::Built {
    let source =
        format!("const outer = 1.0;\n@fragment fn main() -> @location(0) f32 {{\n{body}\n}}");
    project(&source, &[]).settings("defines = { HDR = true }").build()
}

#[test]
fn a_chosen_block_loses_its_braces_where_its_names_are_used_later() {
    let text =
        linked(with_hdr("@if(HDR) { let gain = 4.0; } @else { let gain = 1.0; } return gain;"));
    assert!(text.contains("{\n    let gain = 4.0;\n    return gain;"), "{text}");

    // Neither of these could be meant in any other way than with the braces.
    for body in [
        "@if(HDR) { let a = 1.0; } @if(HDR) { let a = 2.0; } return 0.0;",
        "let gain = 1.0; @if(HDR) { let gain = 4.0; } return gain;",
        "@if(HDR) { let min = 4.0; } return min(1.0, outer);",
    ] {
        assert!(linked(with_hdr(body)).contains("\n    {\n"), "{body}");
    }
}

#[test]
fn a_block_whose_braces_would_change_a_meaning_is_an_error() {
    let built = with_hdr("@if(HDR) { let outer = 4.0; }\nreturn outer;");
    assert_error(&built, &["a.wgsl:4:8", "two ways", "help:"]);
    let built = with_hdr("let gain = 1.0; { @if(HDR) { let gain = 4.0; }\nreturn gain; }");
    assert_error(&built, &["a.wgsl:4:8", "two ways"]);
}
