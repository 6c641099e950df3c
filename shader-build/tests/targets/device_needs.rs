//! What SPIR-V needs of a device is avoided, or is listed and held to the hardware.

use test_kit::{Built, Target};

use crate::{assert_none, build, faults};

fn features(built: &Built, target: Target) -> Vec<String> {
    built.artifact("a", target).usage.features
}

fn fragment(declarations: &str, value: &str) -> String {
    format!(
        "{declarations}\n@fragment fn fs(@location(0) x: f32) -> @location(0) f32 {{ return {value}; }}"
    )
}

#[test]
#[ignore = "needs spirv-val"]
fn wgsl_declares_what_it_needs_and_no_more() {
    const NARROW: &str = "SPV_KHR_16bit_storage";
    const ARRAY: &str = "enable wgpu_binding_array;
        @group(0) @binding(0) var all: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var<uniform> which: u32;";
    let cases: [(&str, &str, &[&str]); 10] = [
        ("enable f16;", "f32(f16(x) * 2h)", &["Float16"]),
        ("enable f16; fn unused(x: f16) -> f16 { return x; }", "x", &[]),
        (
            "enable f16; var<immediate> k: f16;",
            "f32(k)",
            &["Float16", NARROW, "StoragePushConstant16"],
        ),
        (
            "enable f16; @group(0) @binding(0) var<storage> k: f16;",
            "f32(k)",
            &["Float16", NARROW, "StorageBuffer16BitAccess"],
        ),
        ("enable f16; @group(0) @binding(0) var<uniform> k: mat4x4h;", "f32(k[1].x)", &["Float16"]),
        ("@group(0) @binding(0) var<storage> k: array<f32>;", "k[1]", &[]),
        ("", "f32(dot4U8Packed(u32(x), pack4xU8(vec4u(u32(x)))))", &[]),
        (ARRAY, "f32(textureNumLevels(all[1]))", &["ImageQuery"]),
        (
            ARRAY,
            "f32(textureNumLevels(all[which]))",
            &["ImageQuery", "SampledImageArrayDynamicIndexing"],
        ),
        (
            ARRAY,
            "f32(textureNumLevels(all[u32(x)]))",
            &[
                "ImageQuery",
                "SPV_EXT_descriptor_indexing",
                "SampledImageArrayNonUniformIndexing",
                "ShaderNonUniform",
            ],
        ),
    ];
    for (declarations, value, expected) in cases {
        let source = fragment(declarations, value);
        let built = build("a.wgsl", &source, "targets = ['spirv', 'spirv-wgpu']").assert_ok();
        assert_none(&faults(&built));
        let mut found = features(&built, Target::Spirv);
        found.retain(|it| it != "Shader");
        assert_eq!(found, expected, "{source}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn only_integers_of_16_bits_cross_between_stages_as_they_are() {
    for (ty, is_needed) in [("f16", false), ("u16", true)] {
        let source = format!(
            "enable f16; enable wgpu_int16;
             @fragment fn fs(@location(0) @interpolate(flat) x: {ty}) -> @location(0) f32 {{ return f32(x); }}"
        );
        let built = build("a.wgsl", &source, "targets = ['spirv']").assert_ok();
        assert_none(&faults(&built));
        let found = features(&built, Target::Spirv);
        assert_eq!(found.contains(&"StorageInputOutput16".into()), is_needed, "{found:?}");
    }
}

const LAYOUTS: &str = "#version 460
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, LAYOUT { MEMBERS; };
layout(binding = 1) buffer Out { float result; };
void main() { result = float(used); }";

#[test]
#[ignore = "needs glslang and spirv-val"]
fn a_layout_rule_is_listed_and_is_held_to_the_hardware_and_to_wgpu() {
    for (layout, members, rule) in [
        ("std430) buffer B", "vec3 used; float next", None),
        ("std140) uniform B", "float first[2]; mat2 turn; float used", None),
        ("scalar) buffer B", "float first; vec3 used", Some("relaxedBlockLayout")),
        ("std430) uniform B", "float first[2]; float used", Some("uniformBufferStandardLayout")),
        ("scalar) buffer B", "vec3 first; vec2 used", Some("scalarBlockLayout")),
        ("scalar) buffer B", "float used; vec3 rest[]", Some("scalarBlockLayout")),
        ("scalar) uniform B", "mat3 used", Some("scalarBlockLayout")),
    ] {
        let source = LAYOUTS.replace("LAYOUT", layout).replace("MEMBERS", members);
        let built = build("a.comp", &source, "targets = ['spirv', 'spirv-wgpu']");
        assert_none(&faults(&built));
        let expected: Vec<_> = ["Shader"].into_iter().chain(rule).collect();
        assert_eq!(features(&built, Target::Spirv), expected, "{source}");
        let is_in_wgpu = matches!(rule, None | Some("relaxedBlockLayout"));
        assert_eq!(built.errors().is_empty(), is_in_wgpu, "{}", built.rendered());

        let Some(rule) = rule else { continue };
        let settings = |listed| format!("hardware = {{ spirv = '1.0', features = [{listed}] }}");
        let built = build("a.comp", &source, &settings(String::new()));
        assert!(built.error().message.contains(rule), "{}", built.error());
        assert_eq!(built.error().line, Some(3));
        build("a.comp", &source, &settings(format!("'{rule}'"))).assert_ok();
    }
}

#[test]
#[ignore = "needs glslang"]
fn what_no_wgpu_feature_turns_on_is_refused_at_its_line() {
    let texture = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;";
    for (stage, declarations, statement, need) in [
        ("vert", "out float gl_CullDistance[1];", "gl_CullDistance[0] = v.x;", "CullDistance"),
        ("frag", "#extension GL_EXT_demote_to_helper_invocation : require", "demote;", "Demote"),
        ("frag", texture, "o = textureGatherOffset(sampler2D(t, s), v.xy, ivec2(v));", "Gather"),
        ("frag", "", "o.x = gl_ViewportIndex;", "MultiViewport"),
    ] {
        let source = format!(
            "#version 460\n{declarations}\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 o;
             void main() {{\no = v;\n{statement}\n}}"
        );
        let built = build(&format!("a.{stage}"), &source, "targets = ['spirv', 'spirv-wgpu']");
        let error = built.error();
        assert_eq!((error.target, error.line), (Some(Target::SpirvWgpu), Some(6)), "{error}");
        assert!(error.message.contains(need), "{error}");
    }
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn what_only_direct3ds_rules_need_is_translated_away_for_wgpu() {
    let source = "StructuredBuffer<float3> points;
        float3 main(float x : X) : SV_Target { clip(x); return ddx(points[uint(x)]); }";
    let built =
        build("a.frag.hlsl", source, "targets = ['hlsl', 'spirv', 'spirv-wgpu']").assert_ok();
    assert_none(&faults(&built));
    let native = features(&built, Target::Spirv);
    let needs = ["DemoteToHelperInvocation", "scalarBlockLayout"];
    assert!(needs.iter().all(|need| native.iter().any(|it| it == need)), "{native:?}");
    assert_eq!(features(&built, Target::SpirvWgpu), ["Shader"]);

    let source =
        "float main(float x : X) : SV_Target { float slope = ddx(x); clip(x); return slope; }";
    let built = build("a.frag.hlsl", source, "targets = ['hlsl', 'spirv']").assert_ok();
    assert_eq!(features(&built, Target::Spirv), ["Shader"]);
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn an_array_with_no_length_has_its_layouts_length_for_wgpu() {
    let source = "#version 460\n#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform texture2D all[]; layout(binding = 1) uniform sampler s;
        layout(location = 0) in vec4 v; layout(location = 0) out vec4 o;
        void main() { o = texture(sampler2D(all[nonuniformEXT(uint(v.z))], s), v.xy); }";
    let built = build("a.frag", source, "targets = ['spirv', 'spirv-wgpu']").assert_ok();
    assert_none(&faults(&built));
    let is_open = |target| features(&built, target).contains(&"RuntimeDescriptorArray".into());
    assert_eq!([Target::Spirv, Target::SpirvWgpu].map(is_open), [true, false]);
}

#[test]
#[ignore = "needs DXC"]
fn a_vertex_number_that_is_never_read_needs_nothing() {
    let source = "float4 main(uint v : SV_VertexID, uint i : SV_InstanceID, float4 p : P) : SV_Position { return p; }";
    let built = build("a.vert.hlsl", source, "targets = ['hlsl', 'spirv-wgpu', 'wgsl']");
    assert_eq!(built.rendered(), "");
    assert_eq!(features(&built, Target::SpirvWgpu), ["Shader"]);
    assert!(built.shader("a").interface.wgpu_features.is_empty());
}
