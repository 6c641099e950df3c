//! One interface must be true of both what DXC writes for Vulkan and for Direct3D.

use std::process::Command;

use test_kit::model::{Interface, Type};
use test_kit::{ArtifactFile, Project, Target, build_file, probe, run};

use crate::{assert_valid, disassemble, member, offsets, position, resources};

/// DXC's own account of the `hlsl` artifact: its buffers' offsets and its registers.
fn listing(artifact: &ArtifactFile) -> String {
    let entry = &artifact.usage.entry_points[0];
    let options = ["-T", entry.profile.as_ref().unwrap(), "-E", &entry.name];
    run(Command::new("dxc").args(options).arg(&artifact.path)).unwrap()
}

#[track_caller]
fn listed_offset<'a>(listing: &'a str, name: &str) -> &'a str {
    let declares =
        |line: &&str| [';', '['].iter().any(|end| line.contains(&format!(" {name}{end}")));
    let offset = listing
        .lines()
        .filter(declares)
        .find_map(|line| line.split("Offset:").nth(1)?.split_whitespace().next());
    offset.unwrap_or_else(|| panic!("no {name} in {listing}"))
}

/// Each member that the listing has must be where the interface says.
#[track_caller]
fn assert_offsets_match(listing: &str, interface: &Interface, structure: &str) {
    for member in offsets(interface, structure).split(' ') {
        let (name, offset) = member.split_once('@').unwrap();
        assert_eq!(listed_offset(listing, name), offset, "{name}");
    }
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn registers_and_layouts_hold_for_both_outputs() {
    let source = r"
        #define TEXTURE(name, n) Texture2D name : register(t##n)
        #ifdef __spirv__
        #define BINDING(b, s) [[vk::binding(b, s)]]
        #else
        #define BINDING(b, s)
        #endif
        typedef Texture2D<float> DepthMap;
        struct Push { float2 shift; float3 tint; float gains[2]; };
        struct Spark { float3 at; float age; float4x4 frame; };
        cbuffer Scene : register(b0) { float3x4 bones; float2 size; float3 sun; bool is_lit; }
        Texture2D unused, albedo;
        TEXTURE(normals, 0);
        float exposure;
        DepthMap shadow : register(t3, space1);
        SamplerComparisonState compare : register(s4, space1);
        SamplerState bilinear : register(s0);
        BINDING(5, 2) StructuredBuffer<Spark> sparks : register(t9);
        [[vk::binding(6, 2)]] RWByteAddressBuffer raw;
        float2 jitter, spare;
        [[vk::push_constant]] ConstantBuffer<Push> push : register(b1);
        [[vk::constant_id(3)]] const int TAPS = 4;
        struct Pixel { float4 position : SV_Position; float2 uv : TEXCOORD0; };
        float4 main(Pixel pixel, nointerpolation uint id : ID) : SV_Target {
            raw.Store(0, TAPS);
            float lit = shadow.SampleCmp(compare, pixel.uv, exposure + jitter.x + push.gains[id]);
            return albedo.Sample(bilinear, size) * normals[uint2(0, 0)] * lit * sparks[0].age;
        }";
    let project = Project::new().file("shaders/lit.frag.hlsl", source);
    let built = assert_valid(
        project.settings("targets = ['spirv', 'hlsl']\ndefines = { TAPS = 77 }").build(),
    );
    assert_eq!(built.rendered(), "");
    let interface = &built.shader("lit").interface;
    assert_eq!(
        resources(interface),
        [
            "0.0 Scene UniformBuffer @ constant-buffer 0 space 0",
            "0.1 unused Texture D2 Float",
            "0.2 albedo Texture D2 Float @ shader-resource 1 space 0",
            "0.3 Globals UniformBuffer @ constant-buffer 2 space 0",
            "0.100 normals Texture D2 Float @ shader-resource 0 space 0",
            "0.200 bilinear Sampler Filtering @ sampler 0 space 0",
            "1.3 shadow Texture D2 Depth @ shader-resource 3 space 1",
            "1.4 compare Sampler Comparison @ sampler 4 space 1",
            "2.5 sparks StorageBuffer Read @ shader-resource 9 space 0",
            "2.6 raw StorageBuffer ReadWrite @ unordered-access 0 space 0",
        ]
    );
    let bones = member(interface, "bones");
    assert!(matches!(
        bones,
        Type::Matrix { rows: 3, columns: 4, row_major: false, stride: 16, .. }
    ));
    let inputs = interface.entry_points[0].inputs.iter();
    let inputs: Vec<_> = inputs
        .map(|it| (it.structure.as_ref().map(|it| &*it.name), &*it.varyings[0].declaration.name))
        .collect();
    assert_eq!(inputs, [(Some("Pixel"), "uv"), (None, "id")]);

    let listing = listing(&built.artifact("lit", Target::Hlsl));
    for structure in ["Scene", "Globals", "Push", "Spark"] {
        assert_offsets_match(&listing, interface, structure);
    }
    assert_eq!(interface.immediates[0].register.unwrap().index, 1);
    for (name, register) in [("albedo", "t1"), ("$Globals", "cb2"), ("push", "cb1"), ("raw", "u0")]
    {
        let is_row = |line: &str| {
            line.starts_with(&format!("; {name} ")) && line.contains(&format!(" {register} "))
        };
        assert!(listing.lines().any(is_row), "{name} in {listing}");
    }
    assert!(listing.contains("i32 77"));
    let spirv = disassemble(&built.artifact("lit", Target::Spirv));
    assert!(spirv.contains("OpSpecConstant %int 77") && spirv.contains("%normals Binding 100"));
    assert!(spirv.contains("%push = OpVariable %_ptr_PushConstant"), "{spirv}");
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn constant_buffers_agree_where_dxc_would_pack_them_apart() {
    let source = r"
        struct Nothing {};
        struct Fog { float start; Nothing unused; float end; };
        namespace sky { float haze; }
        ConstantBuffer<Fog> fog;
        cbuffer Mixed { float2 size; min16float dim; float gain; Nothing off; }
        cbuffer Placed { float4 late : packoffset(c1); float early : packoffset(c0.y); }
        float4 main() : SV_Target { return fog.end + gain + late + sky::haze; }";
    let project =
        Project::new().file("shaders/a.frag.hlsl", source).settings("targets = ['spirv', 'hlsl']");
    let built = assert_valid(project.build());
    let (interface, listing) =
        (&built.shader("a").interface, listing(&built.artifact("a", Target::Hlsl)));
    assert_eq!(offsets(interface, "Fog"), "start@0 unused@16 end@16");
    assert_eq!(offsets(interface, "Mixed"), "size@0 dim@16 gain@32 off@36");
    for (name, offset) in [("end", "16"), ("dim", "16"), ("gain", "32"), ("early", "4")] {
        assert_eq!(listed_offset(&listing, name), offset, "{name}");
    }

    let source = "cbuffer C {\nfloat16_t3x3 turn;\nfloat after; }\nfloat main() : SV_Target { return after; }";
    let project = project.file("shaders/a.frag.hlsl", source);
    let built = project.settings("targets = ['dxil']").build().assert_ok();
    assert_eq!(offsets(&built.shader("a").interface, "C"), "turn@0 after@44");
}

#[test]
#[ignore = "needs DXC"]
fn stages_that_would_link_by_order_to_another_semantic_are_reported() {
    let project = Project::new()
        .file("shaders/a.vert.hlsl", "float4 main(out float2 uv : UV, out float2 flow : Flow) : SV_Position { uv = flow = 0; return 0; }")
        .file("shaders/a.frag.hlsl", "float2 main(float2 flow : FLOW0) : SV_Target { return flow; }");
    let names_both =
        |text: &str| assert!(text.contains("`FLOW0`") && text.contains("`UV0`"), "{text}");
    for target in ["spirv", "dxil"] {
        let built = project.settings(&format!("targets = [{target:?}]")).build().assert_ok();
        assert_eq!(built.all_artifacts().len(), 2);
        names_both(&built.rendered());
    }
    names_both(&project.settings("targets = ['msl']").build().error().message);
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn resources_in_structs_keep_the_users_names() {
    let source = r"
        struct Map { Texture2D image; SamplerState filter; };
        struct Material { float4 tint; Map layers[2]; Texture2D masks[2]; float gloss; };
        Material material : register(t4);
        float4 read(Map map, float2 uv) { return map.image.Sample(map.filter, uv); }
        float4 shade(Material material, float2 uv) { return read(material.layers[1], uv) * material.tint; }
        float4 main(float2 uv : UV) : SV_Target {
            return shade(material, uv) * material.masks[1].Load(0) * material.gloss;
        }";
    let project = Project::new().file("shaders/a.frag.hlsl", source);
    let built = assert_valid(project.build());
    let interface = &built.shader("a").interface;
    assert_eq!(
        resources(interface),
        [
            "0.0 material.layers[0].filter Sampler Filtering",
            "0.1 material.layers[1].filter Sampler Filtering",
            "0.2 material UniformBuffer",
            "0.4 material.layers[0].image Texture D2 Float @ shader-resource 4 space 0",
            "0.5 material.layers[1].image Texture D2 Float @ shader-resource 5 space 0",
            "0.6 material.masks Texture D2 Float Array(2) @ shader-resource 6 space 0",
        ]
    );
    assert_eq!(offsets(interface, "material"), "tint@0 gloss@16");

    // For DXIL, DXC takes the struct apart in a way of its own.
    let built = project.settings("targets = ['dxil']").build().assert_ok();
    let slots = built.artifact("a", Target::Dxil).usage.slots;
    for (name, index) in [("material.layers[1].image", 5), ("material.masks.1", 7), ("Globals", 0)]
    {
        assert!(slots.iter().any(|it| it.name == name && it.index == index), "{slots:?}");
    }
    let globals = offsets(&built.shader("a").interface, "Globals");
    assert_eq!(globals, "material.tint@64 material.gloss@80");
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn stages_share_one_numbering_and_entry_points_may_share_a_register() {
    let project = Project::new()
        .file("shaders/a.vert.hlsl", "Texture2D heights; float4 main() : SV_Position { return heights.Load(0); }")
        .file("shaders/a.frag.hlsl", "Texture2D albedo; Texture2D heights; float4 main() : SV_Target { return albedo.Load(0); }")
        .file("shaders/header.hlsl", "float twice(float x) { return x + x; }")
        .file(
            "shaders/b.hlsl",
            r#"RWStructuredBuffer<float> reals : register(u0);
            AppendStructuredBuffer<uint> wholes : register(u0);
            [shader("compute")] [numthreads(4, 2, 1)] void first() { reals[0] = WaveActiveSum(1.0); }
            [numthreads(1, 1, 1)] void second() { wholes.Append(1); }"#,
        )
        .settings("shader.b.entry-points = { second = 'compute' }");
    let built = assert_valid(project.build());
    assert_eq!(built.shaders.len(), 2);
    assert_eq!(built.shader("a").interface.resources.len(), 2);
    let users = built
        .shader("b")
        .interface
        .resources
        .iter()
        .map(|it| (&*it.declaration.name, it.only_for.as_ref().map(|it| it.join(" "))));
    let wanted = [
        ("reals", Some("first".into())),
        ("wholes", Some("second".into())),
        ("wholes_counter", None),
    ];
    assert_eq!(users.collect::<Vec<_>>(), wanted);
    assert!(!disassemble(&built.artifact("b", Target::Spirv)).contains("%wholes ="));

    let built = project.settings("shader.b.entry-points = { secund = 'compute' }").build();
    assert!(built.error().to_string().contains("did you mean `second`?"));
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn ray_tracing_entry_points_are_compiled_one_by_one() {
    let source = r#"
        RaytracingAccelerationStructure scene;
        struct Hit { float4 color; };
        [shader("raygeneration")] void cast() { Hit hit; TraceRay(scene, 0, 0, 0, 0, 0, (RayDesc)0, hit); }
        void sky(inout Hit hit) { hit.color = 1; }"#;
    let project = Project::new().file("shaders/a.hlsl", source);
    let built = assert_valid(project.settings("shader.a.entry-points = { sky = 'miss' }").build());
    let counts = built
        .all_artifacts()
        .into_iter()
        .map(|it| disassemble(&it).matches("OpEntryPoint").count());
    assert_eq!(counts.collect::<Vec<_>>(), [1, 1]);
}

#[test]
#[ignore = "needs DXC"]
fn what_only_dxil_holds_is_refused_for_spirv_alone() {
    for (file, first, line) in [
        (
            "writeable_msaa.comp",
            "0.0 canvas StorageTexture D2 Float MS Rgba32Float ReadWrite @ unordered-access 0 space 0",
            2,
        ),
        (
            "advanced_texture_ops.frag",
            "0.100 albedo Texture D2 Float @ shader-resource 0 space 0",
            4,
        ),
    ] {
        let built =
            build_file(probe(&format!("flags/{file}.hlsl")), &[Target::Spirv, Target::Dxil]);
        assert_eq!((built.error().target, position(built.error()).1), (Some(Target::Spirv), line));
        assert_eq!(resources(&built.shaders[0].interface)[0], first);
        assert_eq!(built.all_artifacts()[0].target, Target::Dxil);
    }
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn tight_packing_is_used_only_with_direct3d_and_is_warned_of() {
    let source =
        "RWStructuredBuffer<float3> points; [numthreads(1, 1, 1)] void main() { points[1] = 0; }";
    let project = Project::new().file("shaders/a.comp.hlsl", source);
    let stride = |interface: &Interface| match interface.resources[0].ty {
        Some(Type::Array { stride, .. }) => stride,
        ref other => panic!("{other:?}"),
    };
    let built = assert_valid(project.build());
    assert_eq!((stride(&built.shader("a").interface), built.diagnostics.len()), (16, 0));
    let built = project.settings("targets = ['spirv', 'dxil']").build().assert_ok();
    assert_eq!(stride(&built.shader("a").interface), 12);
    assert!(built.diagnostics[0].message.contains("scalarBlockLayout"));
}

#[test]
#[ignore = "needs DXC"]
fn messages_name_the_users_file_line_and_column() {
    let project = Project::new()
        .file("shaders/a.frag.hlsl", "\n#include \"é b.hlsli\"\nfloat4 main() : SV_Target { return f(); }")
        .file("shaders/é b.hlsli", "// one\nTexture2DMS<float4> t; SamplerState s; float4 f() { /* é */ return t.Sample(s, 0); }");
    let built = project.build();
    assert_eq!(position(built.error()), ("é b.hlsli", 2, 70));
    assert!(built.rendered().contains("a.frag.hlsl:2"));

    let built = project
        .file(
            "shaders/é b.hlsli",
            "float4 f() {\n  float2 two = float3(1, 2, 3).xyz;\n  return two.x; }",
        )
        .build()
        .assert_ok();
    assert_eq!(position(&built.diagnostics[0]), ("é b.hlsli", 2, 10));
}

#[test]
#[ignore = "needs DXC"]
fn a_stage_may_leave_out_the_last_members_of_a_wrapped_struct() {
    let stage = |members: &str, semantic: &str| {
        format!(
            "struct Data {{ {members} }};\ncbuffer Scene : register(b0) {{ Data data; }}\nfloat4 main() : {semantic} {{ return data.a; }}"
        )
    };
    let project = Project::new().file("shaders/s.vert.hlsl", stage("float4 a;", "SV_Position"));
    let built = project
        .file("shaders/s.frag.hlsl", stage("float4 a; float4 b;", "SV_Target"))
        .bindings()
        .assert_ok();
    let interface = &built.shader("s").interface;
    assert_eq!(interface.size_of(interface.resources[0].ty.as_ref().unwrap()), 32);
}

#[test]
#[ignore = "needs DXC"]
fn too_many_entry_points_are_refused_before_any_is_compiled() {
    let entry =
        |number| format!("[shader(\"pixel\")] float4 f{number}() : SV_Target {{ return 1; }}\n");
    let built =
        Project::new().file("shaders/s.hlsl", String::from_iter((0..257).map(entry))).build();
    assert!(built.error().message.contains("limit of 256"), "{}", built.rendered());
}
