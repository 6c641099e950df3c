//! The DXIL of an HLSL source is what DXC alone writes, and its description is read from it.

use std::fs;
use std::process::Command;

use test_kit::model::Type;
use test_kit::{ArtifactFile, Built, Project, Stage, Target, run};

use crate::{assert_valid, member, offsets, position, resources};

fn build(file: &str, source: &str, settings: &str) -> (Project, Built) {
    let project = Project::new().file(&format!("shaders/{file}"), source);
    let built = project.settings(&format!("targets = ['dxil']\n{settings}")).build();
    (project, built)
}

/// What DXC writes when it is run by hand in the folder of shaders.
pub fn by_hand(project: &Project, line: &str) -> Vec<u8> {
    let mut dxc = Command::new("dxc");
    dxc.current_dir(project.path("shaders")).args(line.split(' ')).args(["-Fo", "../by-hand"]);
    run(&mut dxc).unwrap();
    fs::read(project.path("by-hand")).unwrap()
}

fn slots(artifact: &ArtifactFile) -> Vec<String> {
    let letter = |class: &str| match class {
        "constant-buffer" => 'b',
        "shader-resource" => 't',
        "unordered-access" => 'u',
        _ => 's',
    };
    let slots = artifact.usage.slots.iter();
    slots
        .map(|it| format!("{} {}{} {}", it.name, letter(it.class.name()), it.index, it.space))
        .collect()
}

#[test]
#[ignore = "needs DXC"]
fn the_container_is_the_one_that_dxc_writes_for_the_users_files_and_options() {
    let source = r#"// The root signature stays, and so do the spaces.
        #include "lib/maps.hlsli"
        #include <gain.hlsli>
        #define SIGNATURE "UAV(u0), CBV(b0), " \
            "DescriptorTable(SRV(t0, space = 20, numDescriptors = unbounded))"
        Texture2D unused;
        cbuffer Frame { float4x3 turn; half bias; }
        RWStructuredBuffer<float> result;
        [RootSignature(SIGNATURE)] [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
            result[i] = maps[i][uint2(0, 0)] * GAIN + turn._21 + bias * TAPS;
        }"#;
    let maps =
        "#pragma once\n#ifdef __spirv__\n[[vk::binding(0, 1)]] Texture2D<float> maps[];\n#else
        Texture2D<float> maps[] : register(space20);\n#endif";
    let project = Project::new()
        .file("shaders/a.comp.hlsl", source)
        .file("shaders/lib/maps.hlsli", maps)
        .file("vendor/gain.hlsli", "#define GAIN (SCALE * 2)");
    for (settings, options, matrix_is_row_major, bias) in [
        ("", "-T cs_6_0", false, 48),
        (
            "shader.a.dxc-args = ['-Zpr', '-Qstrip_reflect']",
            "-T cs_6_0 -Zpr -Qstrip_reflect",
            true,
            60,
        ),
        (
            "enable-16bit-types = true\nhlsl-version = 2018\nshader-model = '6.6'\noptimize = 'none'",
            "-T cs_6_6 -enable-16bit-types -HV 2018 -Od",
            false,
            48,
        ),
    ] {
        let common =
            "targets = ['dxil']\ndefines = { TAPS = 5 }\ndxc-args = ['-I', 'vendor', '-DSCALE=3']";
        let built = assert_valid(project.settings(&format!("{common}\n{settings}")).build());
        let artifact = built.artifact("a", Target::Dxil);
        let wanted =
            by_hand(&project, &format!("{options} -I ../vendor -D SCALE=3 -D TAPS=5 a.comp.hlsl"));
        assert!(artifact.bytes() == wanted, "{settings}");
        let mut slots = slots(&artifact);
        slots.sort();
        assert_eq!(slots, ["Frame b0 0", "maps t0 20", "result u0 0"]);
        let interface = &built.shader("a").interface;
        assert_eq!(offsets(interface, "Frame"), format!("turn@0 bias@{bias}"));
        assert!(
            matches!(member(interface, "turn"), Type::Matrix { row_major, .. } if *row_major == matrix_is_row_major)
        );
        assert!(interface.resources.iter().any(|it| it.declaration.name == "unused"));
    }
    let before = project.build().artifact("a", Target::Dxil).bytes();
    let edited = project.file("vendor/gain.hlsli", "#define GAIN 7").build();
    assert!(edited.artifact("a", Target::Dxil).bytes() != before);
}

#[test]
#[ignore = "needs DXC"]
fn the_macros_of_the_compile_itself_decide_what_is_reported() {
    let source = "RWStructuredBuffer<float> o : register(u1);
        #ifdef __HLSL_ENABLE_16_BIT
        typedef float16_t real;
        #else
        typedef float real;
        #endif
        cbuffer P : register(b0) {
        #ifndef __spirv__
            uint4 base;
        #endif
            half a; half b; float c;
        };
        #ifdef __spirv__
        static const float gain = 1;
        #else
        cbuffer Draw : register(b9) { float gain; };
        #endif
        #if __SHADER_TARGET_MINOR >= 6
        #define LANES 32
        #else
        #define LANES 64
        #endif
        [numthreads(LANES, 1, 1)] void main() { real r = a + b; o[0] = r + c * gain; }";
    for (settings, lanes, layout) in [
        ("", 64, "base@0 a@16 b@20 c@24"),
        ("shader-model = '6.6'\ndxc-args = ['-enable-16bit-types']", 32, "base@0 a@16 b@18 c@20"),
    ] {
        let built = build("a.comp.hlsl", source, settings).1.assert_ok();
        let (interface, artifact) =
            (&built.shader("a").interface, built.artifact("a", Target::Dxil));
        assert_eq!(artifact.usage.entry_points[0].workgroup_size, [lanes, 1, 1]);
        assert_eq!(interface.entry_points[0].workgroup_size, [lanes, 1, 1]);
        assert_eq!(offsets(interface, "P"), layout);
        assert_eq!(slots(&artifact), ["P b0 0", "o u1 0", "Draw b9 0"]);
    }
    let built = Project::new()
        .file("shaders/a.comp.hlsl", source)
        .settings("targets = ['spirv', 'dxil']")
        .build();
    let message = built.errors()[0].to_string();
    assert!(message.contains("spirv") && message.contains("dxil"), "{message}");
}

const DECLARATIONS: &str = "struct Base { float b; }; struct Derived : Base { uint2 c; };
    struct Nothing {};
    typedef row_major float2x3 Skew;
    static const int COUNT = 1 + 1;
    struct Light { float3 at; float power; Skew skew; float2 weights[COUNT]; };
    struct Spark { float3 at; double age; float4x3 frame; bool on; Light lights[2]; vector<uint64_t, 2> id; };
    cbuffer Scene : register(b0) {
        float3x4 bones[2]; float2 size; Light suns[2]; bool lit; Nothing off; min16float dim; float gain;
        int grid[2][3]; float1x3 thin; Derived derived; double3 far; row_major int2x2 cells; half tail;
    }
    #pragma pack_matrix(row_major)
    cbuffer Placed : register(b1) { float3x2 late : packoffset(c1); float early : packoffset(c0.y); }
    ConstantBuffer<Light> lamps[3] : register(b2);
    tbuffer Table : register(t0) { float4 entry; }
    StructuredBuffer<Spark> sparks : register(t1);
    RWStructuredBuffer<float3x2> turns : register(u1);
    ByteAddressBuffer raw : register(t2);
    Texture2DMSArray<float4, 4> samples : register(t3);
    Texture2D<uint> pages[] : register(t0, space1);
    Buffer<int2> pairs : register(t4);
    RWTexture3D<float2> volume : register(u2);
    float exposure; uint2 jitter[2];";

#[test]
#[ignore = "needs DXC"]
fn a_resource_is_the_same_whether_or_not_it_is_used() {
    let uses = "size.x + early + lamps[i].power + entry.x + sparks[0].at.x + turns[0]._11 + raw.Load(0)
        + samples.Load(int3(0, 0, 0), 0).x + pages[i].Load(0) + pairs[0].x + volume[uint3(0, 0, 0)].x + exposure";
    for settings in ["", "enable-16bit-types = true"] {
        let [used, unused] = [uses, "0"].map(|value| {
            let source =
                format!("{DECLARATIONS}\nfloat main(uint i : I) : SV_Target {{ return {value}; }}");
            let interface =
                build("a.frag.hlsl", &source, settings).1.assert_ok().shader("a").interface.clone();
            // Only DXC knows which register it would give the loose uniforms.
            let resources = interface
                .resources
                .iter()
                .map(|it| (it.declaration.name.clone(), it.kind, it.count, it.ty.clone()));
            (resources.collect::<Vec<_>>(), interface.structs.clone())
        });
        assert_eq!(used.0.len(), 12);
        assert_eq!(used, unused, "{settings}");
    }
}

#[test]
#[ignore = "needs DXC"]
fn the_use_of_a_resource_is_read_from_the_code() {
    let source = "Texture2D<float> shadow : register(t0); Texture2D<float> plain : register(t1);
        SamplerComparisonState compare : register(s2); RWTexture2D<uint> counts : register(u3);
        float lit(Texture2D<float> map) { return map.SampleCmpLevelZero(compare, 0, 0); }
        struct In { float4 at : SV_Position; centroid float2 uv : TexCoord; uint id : ID3; };
        uint2 main(In given, out float depth : SV_Depth) : SV_Target1 {
            InterlockedAdd(counts[uint2(0, 0)], 1);
            return depth = lit(shadow) + plain.Load(0);
        }";
    for model in ["6.0", "6.6"] {
        let built =
            build("a.frag.hlsl", source, &format!("shader-model = '{model}'")).1.assert_ok();
        let interface = &built.shader("a").interface;
        assert_eq!(
            resources(interface),
            [
                "0.0 shadow Texture D2 Depth @ shader-resource 0 space 0",
                "0.1 plain Texture D2 Float @ shader-resource 1 space 0",
                "0.2 compare Sampler Comparison @ sampler 2 space 0",
                "0.3 counts StorageTexture D2 Uint R32Uint Atomic @ unordered-access 3 space 0",
            ]
        );
        let entry = &interface.entry_points[0];
        let varyings = entry.inputs[0].varyings.iter().chain(&entry.outputs).map(|it| {
            format!(
                "{} {} {}x{} {:?}",
                it.location,
                it.semantic.as_ref().unwrap(),
                it.scalar,
                it.components,
                it.sampling
            )
        });
        assert_eq!(
            Vec::from_iter(varyings),
            ["0 TEXCOORD0 f32x2 Centroid", "1 ID3 u32x1 Center", "1 SV_TARGET1 u32x2 Center"]
        );
        assert!(entry.writes_depth);
    }
}

const RAYS: &str = r#"struct Payload { float4 colour; };
    Texture2D<float> map : register(t1);
    [shader("closesthit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.colour = GeometryIndex(); }
    [shader("miss")] void sky(inout Payload p) { p.colour = map.Load(0); }
    TriangleHitGroup group = { "", "hit" };"#;

#[test]
#[cfg(unix)]
#[ignore = "needs DXC"]
fn direct3d_needs_one_run_of_dxc_and_no_spirv() {
    let script =
        "case \"$*\" in *-spirv*|*-fvk*) echo 'dxc failed : SPIR-V CodeGen not available'; exit 1;;
        *-T*) echo >> \"$PROJECT/runs\";; esac\nexec dxc \"$@\"";
    crate::tools::with_fake_compilers(&[], script, |project| {
        let graph = r#"RWStructuredBuffer<uint> result : register(u0);
            [shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)] [numthreads(4, 2, 1)]
            [NodeIsProgramEntry] void first() { result[0] = 1; }"#;
        let feedback = "FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> wanted : register(u3);
            Texture2D map : register(t0); SamplerState how : register(s1); cbuffer Idle { float idle; }
            void main(float2 uv : UV) { wanted.WriteSamplerFeedback(map, how, uv); }";
        let mesh = r#"[numthreads(3, 2, 1)] [outputtopology("triangle")] void main() {}"#;
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        project.file("shaders/rays.hlsl", RAYS).file("shaders/graph.hlsl", graph);
        project.file("shaders/feedback.frag.hlsl", feedback).file("shaders/mesh.mesh.hlsl", mesh);
        let settings =
            "targets = ['hlsl', 'dxil']\nregister-shifts = { t = 8 }\ndxc-args = ['-fvk-invert-y']";
        let built = project.settings(settings).build().assert_ok();
        assert_eq!(fs::read(project.path("runs")).unwrap().len(), 4);

        let [rays] = &built.artifacts("rays", Target::Dxil)[..] else {
            panic!("a library is one container")
        };
        assert_eq!(rays.usage.entry_points.len(), 2);
        assert!(rays.bytes() == by_hand(&project, "-T lib_6_5 rays.hlsl"));
        assert!(
            built.artifact("graph", Target::Dxil).bytes()
                == by_hand(&project, "-T lib_6_8 graph.hlsl")
        );
        let entry = |name| &built.shader(name).interface.entry_points[0];
        assert_eq!((entry("graph").stage, entry("graph").workgroup_size), (Stage::Node, [4, 2, 1]));
        assert_eq!(entry("mesh").workgroup_size, [3, 2, 1]);
        assert_eq!(
            slots(&built.artifact("feedback", Target::Dxil)),
            ["how s1 0", "map t0 0", "wanted u3 0"]
        );
        assert!(built.rendered().contains("no binding can hold the type of `wanted`"));
    });
}

#[test]
#[ignore = "needs DXC and spirv-val"]
fn subobjects_do_not_stop_the_spirv() {
    let built = assert_valid(Project::new().file("shaders/a.hlsl", RAYS).build());
    assert_eq!(built.artifacts("a", Target::Spirv).len(), 2);
}

#[test]
#[ignore = "needs DXC"]
fn what_dxil_takes_for_a_plain_uniform_is_warned_of() {
    let source = "struct Push { float gain; };\n[[vk::push_constant]] Push push;
        [[vk::constant_id(3)]] const int TAPS = 4;\nfloat main() : SV_Target { return push.gain * TAPS; }";
    let built = build("a.frag.hlsl", source, "").1.assert_ok();
    assert_eq!(Vec::from_iter(built.diagnostics.iter().map(|it| position(it).1)), [2, 3, 3]);
    assert_eq!(offsets(&built.shader("a").interface, "Globals"), "push@0 TAPS@4");
    assert_eq!(slots(&built.artifact("a", Target::Dxil)), ["Globals b0 0"]);

    let built = build("a.frag.hlsl", source, "defines = { TAPS = 9 }").1.assert_ok();
    assert_eq!(
        (built.rendered(), built.shader("a").interface.immediates.len()),
        (String::new(), 1)
    );
    assert_eq!(slots(&built.artifact("a", Target::Dxil)), ["push b0 0"]);
}

#[test]
#[ignore = "needs DXC"]
fn a_stated_register_that_dxc_gives_away_has_no_second_slot() {
    let source = r#"Texture2D idle : register(t0); Texture2D kept : register(t7); Texture2D a; Texture2D b;
        [shader("pixel")] float4 both() : SV_Target { return a.Load(0) + b.Load(0); }
        [shader("pixel")] float4 one() : SV_Target { return b.Load(0); }"#;
    let built = Project::new()
        .file("shaders/a.hlsl", source)
        .settings("targets = ['hlsl', 'dxil']")
        .build()
        .assert_ok();
    for target in [Target::Dxil, Target::Hlsl] {
        let slots: Vec<_> = built.artifacts("a", target).iter().map(slots).collect();
        assert_eq!(slots, [&["a t0 0", "b t1 0", "kept t7 0"][..], &["b t0 0", "kept t7 0"]]);
    }
}
