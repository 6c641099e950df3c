//! `@if`, `constants::` and the defaults of overrides.

use shader_build::Value;
use test_kit::{Built, Config, Level, Target, build_files, probe};

use crate::{MAIN, assert_error, build, interface, linked, project};

fn with(defines: &str, source: &str) -> Built {
    project(&format!("{source}\n{MAIN}"), &[])
        .settings(&format!("defines = {{ {defines} }}"))
        .build()
}

#[test]
fn conditions_choose_every_kind_of_node() {
    let conditional = "
        @if(ON) enable f16; @if(OFF) enable nonsense;
        @if(OFF || UNKNOWN) const A = 1; @elif(ON && !(OFF)) const A = 2; @elif(ON) const A = 3;
        @else const A = 4;
        struct S { @if(OFF) a: array<f32, 2>, @align(16) @if(ON) b: f32, @if(OFF) c: f32 }
        fn f(@if(OFF) x: f32, @else y: u32) {
            @if(OFF) if y > 0 { @if(ON) no(); } else if true { no(); } else { no(); }
            @else { let z = 1; }
            @if(OFF) for (var i = 0; i < 2; i++) { no(); }
            switch y { @if(OFF) case 1, 2: { no(); } default {} }
            loop { @if(ON) break; continuing { @if(OFF) break if no; } }
        }";
    let plain = "enable f16; const A = 2; struct S { @align(16) b: f32, }
        fn f(y: u32) { { let z = 1; } switch y { default {} } loop { break; continuing {} } }";
    assert_eq!(linked(with("ON = true, OFF = false", conditional)), linked(with("", plain)));
}

#[test]
fn malformed_conditions_are_errors() {
    assert_error(&with("", "const A = 1;\n@else const B = 1;"), &["a.wgsl:2:1", "must follow"]);
    assert_error(&with("", "@if(N > 2) const A = 1;"), &["a.wgsl:1:7", "holds only names"]);
    assert_error(&with("", "@if(A) @if(B) const A = 1;"), &["a.wgsl:1:8"]);
    // With no `;`, the condition would take the next statement away too.
    assert_error(&with("", "fn f() {\n@if(OFF) let a = 1\ndiscard; }"), &["a.wgsl:3:1"]);
    assert_error(&with("", "@if(A B) const A = 1;"), &["a.wgsl:1:7"]);
}

#[test]
fn a_number_in_a_condition_is_off_with_a_warning() {
    let built = with("FOG = 1", "@if(FOG) const A = 1;");
    assert_eq!(built.diagnostics[0].level, Level::Warning);
    assert!(interface(built).constants.is_empty());
}

#[test]
fn numbers_and_texts_are_constants() {
    let found = interface(with(
        r#"N = -3, SUM = "1u + 2u", SCALE = 2.0"#,
        "import constants::SCALE;
         const A = 1 - constants::N; const B = constants::SUM * 2; const SCALED = SCALE / 4;",
    ));
    let values: Vec<_> = found.constants.iter().map(|it| it.components[0].clone()).collect();
    assert_eq!(values, [Value::Integer(4), Value::Integer(6), Value::Float(0.5)]);
}

#[test]
fn a_constant_needs_a_value_that_is_one_expression() {
    let source = "const A = constants::TAP;";
    assert_error(&with("TAPS = 1", source), &["a.wgsl:1:11", "no value", "`TAPS`"]);
    assert_error(&with(r#"TAP = "1); const B = (2""#, source), &["a.wgsl:1:11", "no expression"]);
}

#[test]
fn a_define_sets_an_override_by_name_or_number() {
    let source =
        "alias Real = f32; @id(7) override gain: Real = 1; override taps = 2u; override on: bool;";
    for key in ["gain", "7"] {
        let built = with(&format!("{key} = 2.5, taps = 9, on = true"), source).assert_ok();
        let text = built.artifact("a", Target::Wgsl).text();
        for line in ["@id(7) override gain: f32 = 2.5;", "taps: u32 = 9;", "on: bool = true;"] {
            assert!(text.contains(line), "{text}");
        }
        let overrides = interface(built).overrides;
        let defaults: Vec<_> = overrides.iter().map(|it| it.default.clone().unwrap()).collect();
        assert_eq!(defaults, [Value::Float(2.5), Value::Integer(9), Value::Bool(true)]);
        assert!(overrides[0].key == "7" && !overrides[2].required);
    }
    assert_error(&with("gain = 1, 7 = 2", source), &["by its name", "by its id"]);
    assert!(interface(build(&format!("{source}{MAIN}"))).overrides[2].required);
}

#[test]
fn an_override_takes_only_what_its_type_holds() {
    for (ty, value) in [
        ("u32", "3.7"),
        ("u32", "-1"),
        ("u32", "4294967296"),
        ("i32", "2147483648"),
        ("f32", "1e39"),
        ("f32", "true"),
        ("bool", "2"),
    ] {
        let built = with(&format!("x = {value}"), &format!("override x: {ty};"));
        assert_error(&built, &["a.wgsl:1:10", &format!("is no `{ty}`")]);
    }
    assert_error(&with(r#"x = "1.5f""#, "override x: u32;"), &["a.wgsl:1:10"]);
}

#[test]
fn the_value_reaches_other_targets() {
    let mut config = Config::new();
    config.targets([Target::Msl]).define("exposure", 2.5);
    let built = build_files(&[probe("refused/override_id.wgsl")], &config).assert_ok();
    assert!(built.artifact("override_id", Target::Msl).text().contains("2.5"));
}

#[test]
fn a_condition_near_an_unused_define_is_warned_of() {
    let warnings = |body: &str, defines: &str| {
        let source = format!("@compute @workgroup_size(1) fn main() {{\n{body}\n}}");
        let settings = format!("defines = {{ {defines} }}");
        crate::project(&source, &[]).settings(&settings).build().assert_ok().rendered()
    };
    let shown = warnings("@if(FGO) let a = 1;", "FOG = true");
    assert!(shown.contains("a.wgsl:2:5") && shown.contains("write `FOG` here"), "{shown}");
    assert_eq!(warnings("@if(FGO) let a = 1; @if(FOG) let b = 1;", "FOG = true"), "");
    assert_eq!(warnings("@if(LOD2) let a = 1; @if(SKY) let b = 1;", "LOD1 = true, FOG = true"), "");
}

#[test]
fn a_define_that_nearly_names_an_override_is_warned_of() {
    let said = |more: &str, defines: &str| {
        let source = format!("override exposure = 1.0; {more} {}", crate::MAIN);
        let project = crate::project(&source, &[]).settings(&format!("defines = {{ {defines} }}"));
        project.build().rendered()
    };
    assert!(said("", "exposrue = 2").contains("the define `exposrue` is never used"));
    assert_eq!(said("", "exposure = 2, other = 1"), "");
    assert_eq!(said("override exposures = 1;", "exposures = 2"), "");
}
