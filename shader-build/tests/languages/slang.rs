//! Slang: what is reflected, what the settings do, and where errors are shown.

use std::fs;
use std::process::Command;

use shader_build::Value;
use test_kit::model::{Interface, Type};
use test_kit::{Built, Project, Target, probe, run};

use crate::{assert_valid, disassemble, member, offsets, position, resources};

pub const HEAD: &str =
    "RWStructuredBuffer<float> result;\n[shader(\"compute\")] [numthreads(1, 1, 1)]\n";

fn project(settings: &str, source: &str) -> Project {
    Project::new().settings(settings).file("shaders/a.slang", source)
}

fn spirv(built: &Built) -> Vec<u8> {
    built.artifact("a", Target::Spirv).bytes()
}

const LIGHTS: &str = "module lights;
/// The most lights.
public static const uint MAX_LIGHTS = 2 * 2;
/// One lamp.
public struct Light {
    /// Where it points.
    public float3 direction;
    public float power;
}";

#[test]
#[ignore = "needs slangc and spirv-val"]
fn an_interface_has_all_that_is_declared_under_the_users_names() {
    let source = "import lib.lights;
        static const float2 GRID = float2(MAX_LIGHTS, 0.5);
        interface IUnused { void f(); }
        struct Material {
            float4 tint;
            /// The colour.
            Texture2D albedo;
            // shader-build: non-filtering
            SamplerState nearest;
            SamplerComparisonState shadow;
        }
        ParameterBlock<Material> material;
        StructuredBuffer<Light> lights;
        uniform float exposure;
        [vk::constant_id(3)] const int TAPS = 5;
        struct Corner {
            [[vk::location(1)]] float2 position;
            [[vk::location(2)]] float3 normal;
            [[vk::location(5)]] float2 uv;
        }
        [shader(\"vertex\")] float4 place(Corner corner, uniform float depth) : SV_Position {
            return float4(corner.position + corner.uv, depth, 1);
        }
        /// Paints.
        [shader(\"fragment\")] float4 shade() : SV_Target { return BODY; }";
    let interface = |settings: &str| {
        let project = project(settings, source).file("shaders/lib/lights.slang", LIGHTS);
        let built = assert_valid(project.bindings());
        assert_eq!(built.rendered(), "");
        built.shader("a").interface.clone()
    };
    let found = interface("targets = ['spirv']\ndefines.BODY = '0'");
    assert_eq!(
        resources(&found),
        [
            "0.0 globalParams UniformBuffer",
            "0.1 lights StorageBuffer Read",
            "1.0 material UniformBuffer",
            "1.1 material_albedo Texture D2 Float",
            "1.2 material_nearest Sampler NonFiltering",
            "1.3 material_shadow Sampler Comparison",
        ]
    );
    assert_eq!(found.resources[3].declaration.docs, "The colour.");
    assert_eq!(found.entry_points[1].declaration.docs, "Paints.");
    assert_eq!(offsets(&found, "Light"), "direction@0 power@12");
    assert_eq!(offsets(&found, "PlaceParams"), "depth@0");
    let light = found.structs.iter().find(|it| it.declaration.name == "Light").unwrap();
    assert_eq!(light.declaration.place.file.relative, "lib/lights.slang");
    assert_eq!(light.members[0].declaration.docs, "Where it points.");
    assert_eq!((&*found.overrides[0].declaration.name, found.overrides[0].id), ("TAPS", Some(3)));
    let constants = found.constants.iter().map(|it| (&*it.declaration.name, it.components.clone()));
    assert_eq!(
        Vec::from_iter(constants),
        [("MAX_LIGHTS", vec![Value::from(4)]), ("GRID", vec![4.0.into(), 0.5.into()])]
    );
    let [corner] = &found.entry_points[0].inputs[..] else { panic!() };
    let inputs =
        corner.varyings.iter().map(|it| (&*it.declaration.name, it.location, it.components));
    assert_eq!(Vec::from_iter(inputs), [("position", 1, 2), ("normal", 2, 3), ("uv", 5, 2)]);
    assert_eq!(corner.structure.as_ref().unwrap().name, "Corner");

    let body = "material.tint * lights[0].power * exposure * TAPS";
    let used = interface(&format!("targets = ['wgsl']\ndefines.BODY = '{body}'"));
    // Only the record of which groups are used may follow the body.
    let declared = |it: Interface| {
        (it.entry_points, it.resources, it.immediates, it.overrides, it.constants, it.structs)
    };
    assert_eq!(declared(used), declared(found));
}

#[test]
#[ignore = "needs slangc and spirv-val"]
fn the_artifact_is_slangcs_own_and_is_reflected_as_its_options_lay_it_out() {
    let source = format!(
        "import lights;\nstruct Scene {{ float gain; Light light; float2x3 turn; }}
        ConstantBuffer<Scene> scene;\nTexture2D unused;\n{HEAD}
        void light() {{ result[0] = scene.turn[1][2] * scene.light.power * GAIN; }}"
    );
    for (targets, options, layout, is_by_rows) in [
        ("'spirv'", "-DGAIN=2", "gain@0 light@16 turn@32", false),
        (
            "'spirv', 'wgsl'",
            "-D GAIN=3 -matrix-layout-row-major -fvk-use-scalar-layout -profile spirv_1_4",
            "gain@0 light@4 turn@20",
            true,
        ),
    ] {
        let options: Vec<_> = options.split(' ').chain(["-O0"]).collect();
        let project =
            project(&format!("targets = [{targets}]\nslangc-args = {options:?}"), &source);
        let built = assert_valid(project.file("shaders/lights.slang", LIGHTS).build());
        let mut slangc = Command::new("slangc");
        slangc.args(["shaders/a.slang", "-target", "spirv", "-o", "own.spv"]).args(options);
        run(slangc.current_dir(project.path(""))).unwrap();
        assert_eq!(spirv(&built), fs::read(project.path("own.spv")).unwrap());
        let entry = &built.artifact("a", Target::Spirv).usage.entry_points[0];
        assert_eq!((&*entry.source_name, &*entry.name), ("light", "main"));
        let interface = &built.shader("a").interface;
        assert_eq!(offsets(interface, "Scene"), layout);
        let Type::Matrix { columns, rows, row_major, .. } = *member(interface, "turn") else {
            panic!()
        };
        assert_eq!((rows, columns, row_major), (2, 3, is_by_rows));
    }
}

#[test]
#[ignore = "needs slangc and spirv-dis"]
fn defines_and_variants_reach_every_module() {
    let library = "[SpecializationConstant] const int TAPS = 1;
        #ifdef FOG\nimport fog;\n#else\nfloat fog() { return 0.25; }\n#endif\nfloat mist() { return fog(); }";
    let source = format!("import mist;\n{HEAD}void main() {{ result[0] = mist() + TAPS; }}");
    let built =
        project("targets = ['spirv']\nvariants.FOG = [false, true]\ndefines.TAPS = 9", &source)
            .file("shaders/mist.slang", library)
            .file("shaders/fog.slang", "float fog() { return 0.75; }")
            .build()
            .assert_ok();
    let texts = Vec::from_iter(built.artifacts("a", Target::Spirv).iter().map(disassemble));
    assert!(texts[0].contains(" 0.25") && texts[1].contains(" 0.75"), "{texts:?}");
    assert!(texts[0].contains("%TAPS = OpSpecConstant %int 9"), "{}", texts[0]);
}

#[test]
#[ignore = "needs slangc"]
fn entry_points_come_from_marks_names_and_settings() {
    let vertex = "float4 main() : SV_Position { return 0; }";
    let built = project(
        "targets = ['spirv']\nshader.listed.entry-points = { run = 'compute' }",
        "module a;\n__include part;",
    )
    .file("shaders/part.slang", format!("implementing a;\n{HEAD}void fill() {{}}"))
    .file("shaders/pair.vert.slang", vertex)
    .file("shaders/pair.frag.slang", vertex.replace("SV_Position", "SV_Target"))
    .file(
        "shaders/listed.slang",
        format!("{HEAD}void marked() {{}}\n[numthreads(2, 1, 1)] void run() {{}}"),
    )
    .file("shaders/lost.slang", vertex)
    .build()
    .assert_ok();
    let entries = built.shaders.iter().flat_map(|shader| {
        let entries = shader.interface.entry_points.iter();
        entries.map(|it| format!("{} {} {}", shader.name, it.stage, it.declaration.name))
    });
    assert_eq!(
        Vec::from_iter(entries),
        [
            "a compute fill",
            "listed compute marked",
            "listed compute run",
            "pair vertex main",
            "pair fragment main"
        ]
    );
    let [lost] = &built.diagnostics[..] else { panic!("{}", built.rendered()) };
    assert_eq!(position(lost), ("lost.slang", 1, 8));
}

#[test]
#[ignore = "needs slangc"]
fn an_error_is_shown_at_the_users_line() {
    let source = format!("// One.\n\nimport lib.outer;\n{HEAD}void main() {{ result[0] = f(); }}");
    let project = project("targets = ['wgsl']", &source)
        .file("shaders/lib/outer.slang", "/* Two\n */ __exported import inner;");
    for (inner, says, line, column) in [
        ("\n\n/* é */ float f() { return zork; }", "undefined identifier 'zork'", 3, 28),
        ("\nimport no.such;\nfloat f() { return 1; }", "cannot open file 'no/such.slang'", 2, 8),
        ("import \"/a.slang\";", "its path is absolute", 1, 8),
        ("\n#include \"none.h\"", "cannot find `none.h`", 2, 10),
        (
            "float f() {\n\n  static_assert(false, \"no\"); return 1; }",
            "static assertion failed",
            3,
            16,
        ),
        ("float f() {\n\n  return getRealtimeClock().x;\n}", "cannot be built for wgsl", 3, 3),
    ] {
        let built = project.file("shaders/lib/inner.slang", inner).build();
        let error = built.error();
        assert!(error.message.contains(says), "{error}");
        assert_eq!(position(error), ("inner.slang", line, column), "{error}");
        let text = error.to_string();
        assert!(text.contains("outer.slang:2") && text.contains("a.slang:3"), "{text}");
    }
}

#[test]
fn an_argument_that_would_break_the_build_is_refused() {
    let built = project("slangc-args = ['-target', 'hlsl']", HEAD).build();
    assert!(built.error().message.contains("`slangc-args` cannot hold `-target`"));
}

#[test]
#[ignore = "needs slangc and SPIRV-Tools"]
fn debugging_and_optimizing_keep_the_interface_and_name_no_folder() {
    let source = format!("import lib.half;\n{HEAD}void main() {{ result[0] = halve(result[1]); }}");
    let build = |settings: &str| {
        let project = project(&format!("targets = ['spirv', 'spirv-wgpu']\n{settings}"), &source);
        let library = "// Its comment.\n\nfloat halve(float x) { return x / 2; }";
        assert_valid(project.file("shaders/lib/half.slang", library).build())
    };
    let [plain, debug, again, small] =
        ["", "debug-info = true", "debug-info = true", "optimize = 'size'"].map(build);
    assert_eq!(spirv(&debug), spirv(&again));
    let text = disassemble(&debug.artifact("a", Target::Spirv));
    let file = text.lines().find_map(|it| it.trim().strip_suffix(" = OpString \"lib/half.slang\""));
    assert!(text.contains(&format!("OpLine {} 3 ", file.unwrap())), "{text}");
    assert!(text.contains("// Its comment.") && text.matches("OpString").count() == 2, "{text}");
    assert!(spirv(&small).len() < spirv(&plain).len() && spirv(&plain).len() < spirv(&debug).len());
    for other in [debug, small] {
        assert_eq!(other.shader("a").interface, plain.shader("a").interface);
    }
    let alone =
        project("targets = ['spirv-wgpu']", &format!("{HEAD}void main() {{ result[0] = 1; }}"));
    let text = disassemble(&assert_valid(alone.build()).artifact("a", Target::SpirvWgpu));
    assert!(!text.contains("OpString"), "{text}");
}

#[test]
#[ignore = "needs slangc"]
fn register_shifts_and_the_vulkan_version_reach_slangc() {
    let source =
        "Texture2D image : register(t1, space2);\nSamplerState near : register(s1, space2);
        [shader(\"fragment\")] float4 main() : SV_Target { return image.Sample(near, 0); }";
    let shifts = "register-shifts = { b = 0, t = 100, s = 200, u = 300 }";
    let built =
        project(&format!("targets = ['spirv']\n{shifts}\nvulkan-version = '1.1'"), source).build();
    assert_eq!(
        resources(&built.shader("a").interface),
        ["2.101 image Texture D2 Float", "2.201 near Sampler Filtering"]
    );
    assert_eq!(built.artifact("a", Target::Spirv).usage.version.unwrap(), "1.3");
}

#[test]
#[ignore = "needs all the tools"]
fn every_target_is_valid_and_keeps_the_stages_that_it_has() {
    let build = |name| assert_valid(test_kit::build_file(probe(name), Target::ALL));
    let entries = |built: &Built, target| {
        let files = built.artifacts(&built.shaders[0].name, target).into_iter();
        Vec::from_iter(files.flat_map(|it| it.usage.entry_points).map(|it| it.source_name))
    };
    let (block, geometry) =
        (build("bindings/parameter_block.slang"), build("refused/geometry_beside_vertex.slang"));
    for &target in Target::ALL {
        assert_eq!(entries(&block, target), ["place", "shade"], "{target}");
        let kept = if target == Target::Spirv { 2 } else { 1 };
        assert_eq!(entries(&geometry, target), ["place", "pass"][..kept], "{target}");
    }
}

/// slangc crashes if it is told to keep the unused parameters of this one.
#[test]
#[ignore = "needs slangc and spirv-val"]
fn a_shader_with_pointers_builds_and_says_what_it_leaves_out() {
    let source = "[shader(\"vertex\")]
        float4 main(uniform float4x4* turn) : SV_Position { return (*turn)[1]; }";
    for (unused, warnings) in [("", 0), ("Texture2D unused;", 1)] {
        let settings = "targets = ['spirv']\nslangc-args = ['-profile', 'spirv_1_4']";
        let built = assert_valid(project(settings, &format!("{unused}{source}")).build());
        assert_eq!(*member(&built.shader("a").interface, "turn"), Type::Address);
        assert_eq!(built.diagnostics.len(), warnings, "{}", built.rendered());
    }
}

#[test]
#[ignore = "needs slangc"]
fn wgsl_warns_that_it_cannot_count_vertices_from_zero() {
    for (semantic, warnings) in [("SV_VertexID", 1), ("SV_VulkanVertexID", 0)] {
        let source = format!(
            "[shader(\"vertex\")] float4 main(uint id : {semantic}) : SV_Position {{ return id; }}"
        );
        let built = assert_valid(project("targets = ['wgsl']", &source).build());
        assert_eq!(built.diagnostics.len(), warnings, "{}", built.rendered());
    }
}

#[test]
#[ignore = "needs slangc and DXC"]
fn direct3d_adds_the_start_of_a_draw_only_for_vulkans_indices() {
    for (prefix, is_added) in [("SV_", false), ("SV_Vulkan", true)] {
        let source = format!(
            "[shader(\"vertex\")]
            float4 main(uint a : {prefix}VertexID, uint b : {prefix}InstanceID) : SV_Position {{ return a + b; }}"
        );
        let built = assert_valid(project("targets = ['hlsl', 'dxil']", &source).build());
        let text = built.artifact("a", Target::Hlsl).text();
        assert!(text.contains("SV_VertexID") && text.contains("SV_InstanceID"), "{text}");
        assert_eq!(text.contains("first_vertex"), is_added, "{text}");
        assert_eq!(built.artifact("a", Target::Dxil).usage.slots.len(), usize::from(is_added));
    }
}
