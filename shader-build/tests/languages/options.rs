//! The compilers' own arguments, register shifts, and what DXC's SPIR-V keeps and leaves out.

use std::fs;
use std::process::Command;

use test_kit::model::Type;
use test_kit::{Built, Project, Target, run};

use crate::dxil::by_hand;
use crate::{assert_valid, disassemble, member, offsets, position, resources};

fn build(file: &str, source: &str, settings: &str) -> Built {
    Project::new().file(&format!("shaders/{file}"), source).settings(settings).build()
}

fn bindings(built: &Built) -> Vec<String> {
    let resources = built.shader("a").interface.resources.iter();
    resources.map(|it| format!("{}.{} {}", it.group, it.binding, it.declaration.name)).collect()
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn with_register_shifts_the_module_is_the_one_that_dxc_writes() {
    let source = "Texture2D albedo : register(t1); SamplerState how : register(s1);
        Texture2D idle : register(t2, space3); cbuffer Idle : register(b4) { float2 a; float3 b; }
        [[vk::binding(7, 1)]] RWBuffer<uint> counts; float gain;
        float4 main(float2 uv : UV, float3 unread : N) : SV_Target { counts[0] = 1; return albedo.Sample(how, uv) * gain; }";
    let project = Project::new().file("shaders/a.frag.hlsl", source);
    let shifts = "-fvk-b-shift 256 all -fvk-t-shift 0 all -fvk-s-shift 128 all";
    for (settings, options, wanted, layout) in [
        (
            "register-shifts = {}",
            "",
            "0.0 Globals, 0.1 albedo, 0.1 how, 0.4 Idle, 1.7 counts, 3.2 idle",
            "a@0 b@16",
        ),
        (
            "register-shifts = { s = 128, b = 256 }\nvulkan-version = '1.2'\ndxc-args = ['-fvk-use-scalar-layout']",
            &*format!("{shifts} -fspv-target-env=vulkan1.2 -fvk-use-scalar-layout "),
            "0.0 Globals, 0.1 albedo, 0.129 how, 0.260 Idle, 1.7 counts, 3.2 idle",
            "a@0 b@8",
        ),
        (
            "dxc-args = ['-fvk-t-shift', '10', '3']",
            "-fvk-t-shift 10 3 ",
            "0.0 Globals, 0.1 albedo, 0.1 how, 0.4 Idle, 1.7 counts, 3.12 idle",
            "a@0 b@16",
        ),
    ] {
        let built =
            assert_valid(project.settings(&format!("shader-model = '6.4'\n{settings}")).build());
        assert_eq!(bindings(&built).join(", "), wanted);
        assert_eq!(offsets(&built.shader("a").interface, "Idle"), layout);
        let wanted = by_hand(&project, &format!("-spirv -T ps_6_4 {options}a.frag.hlsl"));
        assert!(built.artifact("a", Target::Spirv).bytes() == wanted, "{settings}");
    }
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn the_module_of_glsl_is_the_one_that_glslang_writes() {
    let source = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"gain.h\"
        layout(binding = 1) uniform Frame { float bias; };\nlayout(location = 0) out float x;\nvoid main() { x = GAIN + bias; }";
    let project = Project::new()
        .file("shaders/a.frag", source)
        .file("vendor/gain.h", "#define GAIN (SCALE * 2.0)");
    for (more, binding) in [
        (&[][..], 1),
        (&["--target-env", "vulkan1.2", "-g0", "--shift-ubo-binding", "frag", "4"], 5),
    ] {
        let arguments = [&["-Ivendor", "-DSCALE=3.0"], more].concat();
        let built = assert_valid(
            project
                .settings(&format!("targets = ['spirv', 'wgsl']\nglslang-args = {arguments:?}"))
                .build(),
        );
        let mut glslang = Command::new("glslang");
        run(glslang
            .current_dir(project.path(""))
            .args(["-V", "shaders/a.frag", "-o", "by-hand"])
            .args(arguments))
        .unwrap();
        assert!(
            built.artifact("a", Target::Spirv).bytes()
                == fs::read(project.path("by-hand")).unwrap(),
            "{more:?}"
        );
        assert_eq!(bindings(&built), [format!("0.{binding} Frame")]);
    }
}

#[test]
fn an_argument_that_would_break_the_build_is_refused_at_its_place() {
    for (settings, word) in
        [("dxc-args = ['-O3', '-Fo', 'x']", "`-Fo`"), ("glslang-args = ['-x']", "`-x`")]
    {
        let built = Project::new().settings(settings).build();
        assert!(built.error().message.contains(word), "{}", built.rendered());
        assert_eq!(position(built.error()).0, "Cargo.toml");
    }
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn what_is_not_used_is_in_the_interface_and_asks_nothing_of_the_device() {
    let declarations = "RaytracingAccelerationStructure scene : register(t2); RWTexture2D<uint> ids : register(u3);
        TextureCubeArray skies[2] : register(t4); SamplerComparisonState compare : register(s6);
        RWStructuredBuffer<float> result : register(u0); [numthreads(1, 1, 1)] void main() { result[0] = 1; }";
    let rare =
        "struct Rare { uint64_t id; double weight; }; StructuredBuffer<Rare> rare : register(t9);";
    // With a buffer among them, DXC describes them all. Without, their declarations do.
    let [told, compiled] = ["", rare].map(|more| {
        let built = assert_valid(build("a.comp.hlsl", &format!("{more} {declarations}"), ""));
        assert_eq!(built.artifact("a", Target::Spirv).usage.features, ["Shader"]);
        let interface = &built.shader("a").interface;
        (resources(interface), interface.wgpu_features.clone())
    });
    assert_eq!((&told.0[..], &told.1), (&compiled.0[..5], &compiled.1));
    assert!(compiled.0[5].contains("rare"));
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn a_sampler_keeps_the_space_of_a_register_of_the_wrong_kind() {
    let source = "Texture2D picture : register(t1); SamplerState how : register(t0, space1);
        float4 main(float2 uv : UV) : SV_Target { return picture.Sample(how, uv); }";
    let built = assert_valid(build("a.frag.hlsl", source, "targets = ['spirv', 'dxil']"));
    assert_eq!(
        resources(&built.shader("a").interface)[1],
        "1.0 how Sampler Filtering @ sampler 0 space 1"
    );
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn a_combined_sampler_is_one_binding_and_two_registers() {
    let source = "[[vk::combinedImageSampler]] Texture2D picture : register(t1);
        [[vk::combinedImageSampler]] SamplerState how : register(s1);
        float4 main(float2 uv : UV) : SV_Target { return picture.Sample(how, uv); }";
    for targets in ["['spirv', 'wgsl', 'dxil']", "['dxil']"] {
        let built = assert_valid(build("a.frag.hlsl", source, &format!("targets = {targets}")));
        let wanted = ["0.1 picture CombinedSampler D2 Float Filtering @ shader-resource 1 space 0"];
        assert_eq!(resources(&built.shader("a").interface), wanted);
        let slots = built.artifact("a", Target::Dxil).usage.slots;
        let slots: Vec<_> =
            slots.iter().map(|it| (it.role.name(), it.class.name(), it.index)).collect();
        assert_eq!(slots, [("resource", "shader-resource", 1), ("split-sampler", "sampler", 1)]);
    }
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn a_member_may_lie_in_the_last_row_of_a_row_major_matrix() {
    let source = "struct Bone { float weight; float2x3 turns[2]; };
        cbuffer C { float3x3 normals; float roughness; Bone bone; float after; }
        float3 main(uint i : I) : SV_Target { Bone copy = bone; return mul(normals, normals[i]) + roughness + copy.turns[i][1] + after; }";
    let built = assert_valid(build(
        "a.frag.hlsl",
        source,
        "targets = ['spirv', 'dxil']\ndxc-args = ['-Zpr']",
    ));
    let interface = &built.shader("a").interface;
    assert_eq!(offsets(interface, "C"), "normals@0 roughness@44 bone@48 after@124");
    assert!(matches!(
        member(interface, "normals"),
        Type::Matrix { row_major: true, stride: 16, .. }
    ));
    assert!(disassemble(&built.artifact("a", Target::Spirv)).contains("1 Offset 44"));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn constants_reach_the_interface_with_the_values_that_the_compiler_gives_them() {
    let glsl = "#version 450\n/// How many.\nconst int TAPS = 2 * (RADIUS + 1) - 7 / 2;
        const uint MASK = ~0u << 4 | 0x3u; const float THIRD = 1.0 / 3.0; const bool WIDE = TAPS > 4 && true;
        const vec3 TINT = vec3(vec2(0.1), float(TAPS)) * -2.0;
        layout(constant_id = 0) const int SET = 1; const int LATER = SET + 1; const float ROOT = sqrt(2.0);
        #ifdef GL_NONE_such\nconst int OPEN = 1;\n#endif
        float holds[TAPS == 7 && MASK == 4294967283u ? 1 : -1]; void main() {}";
    let hlsl = "/// How many.\nstatic const int TAPS = 2 * (RADIUS + 1) - 7 / 2;
        static const uint MASK = ~0u << 4 | 0x3u; static const float THIRD = 1.0 / 3; static const bool WIDE = TAPS > 4;
        static const float3 TINT = { float2(0.1, 0.1f) * -2, -2 * (float)TAPS };
        const int UNIFORM = 1; static int variable = 2; static const float ROOT = sqrt(2.0);
        static float holds[TAPS == 7 && MASK == 4294967283u ? 1 : -1]; [numthreads(1, 1, 1)] void main() {}";
    for (file, source, target) in
        [("a.comp", glsl, "spirv"), ("a.comp.hlsl", hlsl, "spirv"), ("a.comp.hlsl", hlsl, "dxil")]
    {
        let project = Project::new().file(&format!("shaders/{file}"), source);
        let built = project
            .settings(&format!("targets = ['{target}']\ndefines = {{ RADIUS = 4 }}"))
            .bindings()
            .assert_ok();
        let constants = &built.shader("a").interface.constants;
        let found = constants.iter().map(|it| {
            let components: Vec<_> = it.components.iter().map(ToString::to_string).collect();
            format!("{}: {} = {}", it.declaration.name, it.scalar, components.join(" "))
        });
        let wanted = [
            "TAPS: i32 = 7",
            "MASK: u32 = 4294967283",
            "THIRD: f32 = 0.33333334",
            "WIDE: bool = true",
            "TINT: f32 = -0.2 -0.2 -14.0",
        ];
        assert_eq!(Vec::from_iter(found), wanted, "{file}");
        assert_eq!(constants[0].declaration.docs, "How many.");
        let files = walkdir::WalkDir::new(&built.out_dir).into_iter().flatten();
        let mut texts = files.filter_map(|it| fs::read_to_string(it.path()).ok());
        assert!(texts.any(|text| text.contains("pub const TAPS: i32 = 7;")));
    }
}
