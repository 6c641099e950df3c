//! The `wgsl` artifact and the interface of a plain file.

use shader_build::Value;
use shader_build::model::Type;
use test_kit::{Target, build_file, probe};

use crate::{MAIN, build, interface, linked, project, resource, resource_names};

const TIDY: &str = "\
struct Light2 {
    color: vec3<f32>,
    @size(16) taps: array<vec2<u32>, 2>
}

@group(0) @binding(0) var<storage, read_write> light: Light2;
@compute @workgroup_size(1) fn main() {
    var sum = -1.5e-3;
    let p = &sum;
    for (var i = 0u; i < 2u; i++) {
        *p -= - -f32(light.taps[i].x >> 1u) / *p;
    }
    switch (1) {
        case 1, 2 {}
        default {}
    }
    if !(sum > 0.0) {
        return;
    } else {
        light.color = vec3<f32>(sum * -2.0);
    }
}
";

#[test]
fn the_layout_follows_from_the_tokens() {
    let cramped =
        TIDY.replace(" = ", "=").replace(", ", "/* a /* nested */ one */,").replace("    ", "\t");
    let cramped = cramped.replace(";\n", "; // é\u{2028}").replace("{\n", "{");
    assert_eq!(linked(build(TIDY)), TIDY);
    assert_eq!(linked(build(&cramped)), TIDY);
}

#[test]
fn an_edit_to_a_comment_runs_no_back_end() {
    let project = project(TIDY, &[]).settings(r#"targets = ["spirv", "wgsl"]"#);
    assert_eq!(project.build().assert_ok().compiled, 2);
    let built = project.file("shaders/a.wgsl", format!("// A light.\n{TIDY}")).build();
    assert_eq!(built.compiled, 0);
    assert_eq!(interface(built).structs[0].declaration.docs, "A light.");
}

#[test]
fn a_stage_in_a_comment_makes_no_shader() {
    let built =
        project(MAIN, &[("b.wgsl", "// @vertex\n/* @compute */ fn f() {}"), ("c.wesl", "")])
            .build();
    assert_eq!(built.assert_ok().shaders.len(), 1);
}

#[test]
fn structs_have_their_exact_layout() {
    for (name, size, offsets) in [
        ("array_of_vec3", 64, &[0, 48][..]),
        ("mat3x3", 64, &[0, 48]),
        ("runtime_array", 48, &[0, 16]),
        ("vec3_then_f32", 32, &[0, 12, 16]),
    ] {
        let built = build_file(probe(&format!("bindings/{name}.wgsl")), &[Target::Wgsl]);
        let structure = built.shader(name).interface.structs.last().unwrap();
        assert_eq!(structure.size, size, "{name}");
        assert_eq!(Vec::from_iter(structure.members.iter().map(|it| it.offset)), offsets, "{name}");
    }
}

#[test]
fn unused_and_aliased_bindings_stay() {
    let found = interface(build(
        "@group(2) @binding(1) var<uniform> unused: mat3x2f;
         @group(0) @binding(0) var<storage, read_write> floats: array<f32>;
         @group(0) @binding(0) var<storage, read_write> words: array<u32>;
         @compute @workgroup_size(1) fn one() { floats[0] = 1; }
         @compute @workgroup_size(1) fn two() { words[0] = 1; }",
    ));
    assert_eq!(resource_names(&found), ["floats", "words", "unused"]);
    assert_eq!(resource(&found, "words").only_for, Some(vec!["two".to_owned()]));
    assert_eq!(resource(&found, "unused").only_for, None);
    assert!(matches!(resource(&found, "unused").ty, Some(Type::Matrix { stride: 8, .. })));
}

#[test]
fn constants_are_reflected_with_or_without_a_type() {
    let found = interface(build(&format!(
        "const TWICE = COUNT * 2; const COUNT = 8; const MASK = 0xffffffff; const HUGE = 1 << 40;
         const HALF = -0.5; const TYPED: f32 = 0.1; const UP = vec2(0, 1.0); const LIST = array(1, 2);
         {MAIN}"
    )));
    let shown = found.constants.iter().map(|it| {
        let values: Vec<_> = it.components.iter().map(Value::to_string).collect();
        format!("{} {} {}", it.declaration.name, it.scalar, values.join(" "))
    });
    assert_eq!(
        Vec::from_iter(shown),
        [
            "TWICE i32 16",
            "COUNT i32 8",
            "MASK u32 4294967295",
            "HALF f32 -0.5",
            "TYPED f32 0.1",
            "UP f32 0.0 1.0"
        ]
    );
}

#[test]
fn workgroups_follow_the_defaults_of_overrides() {
    let found = interface(build(
        "override width = 16u; var<workgroup> tile: array<f32, width * 2>; var<workgroup> flag: u32;
         @compute @workgroup_size(width, 2) fn main() { tile[flag] = 1; }",
    ));
    assert_eq!(found.entry_points[0].workgroup_size, [16, 2, 1]);
    assert_eq!(found.entry_points[0].workgroup_size_overrides, [Some("width".into()), None, None]);
    assert_eq!(found.workgroup_memory, 128 + 16);
}

#[test]
fn an_unused_enable_still_needs_its_feature() {
    assert_eq!(
        interface(build(&format!("enable f16; {MAIN}"))).wgpu_features,
        [test_kit::model::Feature::ShaderF16].into()
    );
}

#[test]
fn a_warning_of_the_bindings_moves_with_its_text() {
    let source = format!("@group(9) @binding(0) var<uniform> far: f32;\n{MAIN}");
    let project = project(&source, &[]);
    let line = |built: test_kit::Built| built.assert_ok().diagnostics[0].line;
    assert_eq!(line(project.bindings()), Some(1));
    assert_eq!(line(project.file("shaders/a.wgsl", format!("\n\n{source}")).bindings()), Some(3));
}

#[test]
fn enabling_subgroups_is_accepted_and_left_out() {
    for (directives, kept) in [
        ("enable subgroups;", ""),
        ("enable subgroups, f16;", "enable f16;\n"),
        ("enable f16, subgroups,; enable subgroups;", "enable f16;\n"),
    ] {
        let source = "@compute @workgroup_size(1) fn main() { _ = subgroupAdd(1); }";
        let text = linked(build(&format!("{directives} {source}")));
        assert!(text.starts_with(&format!("{kept}@compute")), "{text}");
    }
}
