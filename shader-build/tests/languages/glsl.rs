//! What GLSL declares, and what glslang says of it.

use test_kit::model::Type;
use test_kit::{Level, Project, Target};

use crate::{assert_valid, disassemble, member, offsets, position, resources};

#[test]
#[ignore = "needs glslang and spirv-val"]
fn every_kind_of_resource_is_reflected() {
    let source = r"#version 460
        #extension GL_EXT_nonuniform_qualifier : require
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_ray_query : require
        #define SLOT(n) layout(set = 1, binding = n)
        struct Light { float power; float falloff[2]; };
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; float weight; };
        /// Where the eye is.
        layout(binding = 0) uniform Camera { layout(row_major) mat3x2 skew; Light sun; };
        layout(binding = 1) readonly buffer Lights { uint count; Light all[]; } lights;
        layout(binding = 2) writeonly buffer Log { float lines[]; } log_buffer;
        layout(push_constant) uniform Push { layout(offset = 8) Node head; } push;
        // shader-build: unfilterable
        SLOT(0) uniform texture2D heights;
        SLOT(1) uniform texture2DArray cascades;
        SLOT(2) uniform samplerShadow unused_compare;
        SLOT(3) uniform sampler passed_compare;
        SLOT(4) uniform samplerCubeShadow point_shadow;
        SLOT(5) uniform usampler2DMS ids;
        SLOT(6) uniform texture2D pages[];
        SLOT(7) layout(rg16f) uniform writeonly image3D volume[2];
        SLOT(8) layout(r32ui) uniform uimage2D counts;
        SLOT(9) uniform isamplerBuffer texels;
        SLOT(10) layout(r32f) uniform imageBuffer sums;
        SLOT(11) layout(input_attachment_index = 2) uniform subpassInput previous;
        SLOT(12) uniform accelerationStructureEXT scene;
        layout(location = 0) out vec4 color;
        float shade(texture2DArray map, sampler with) { return texture(sampler2DArrayShadow(map, with), vec4(0)); }
        float relay(texture2DArray map) { return shade(map, passed_compare); }
        void main() {
            imageAtomicAdd(counts, ivec2(0), 1u);
            color = vec4(relay(cascades) + push.head.next.weight);
            color += texture(sampler2D(pages[nonuniformEXT(lights.count)], passed_compare), vec2(0));
        }";
    let built = assert_valid(Project::new().file("shaders/all.frag", source).build());
    let interface = &built.shader("all").interface;
    assert_eq!(
        resources(interface),
        [
            "0.0 Camera UniformBuffer",
            "0.1 lights StorageBuffer Read",
            "0.2 log_buffer StorageBuffer ReadWrite",
            "1.0 heights Texture D2 UnfilterableFloat",
            "1.1 cascades Texture D2Array Depth",
            "1.2 unused_compare Sampler Comparison",
            "1.3 passed_compare Sampler Comparison",
            "1.4 point_shadow CombinedSampler Cube Depth Comparison",
            "1.5 ids CombinedSampler D2 Uint MS NonFiltering",
            "1.6 pages Texture D2 Float Unsized",
            "1.7 volume StorageTexture D3 Float Rg16Float Write Array(2)",
            "1.8 counts StorageTexture D2 Uint R32Uint Atomic",
            "1.9 texels TexelBuffer Sint",
            "1.10 sums StorageTexelBuffer D1 Float R32Float ReadWrite",
            "1.11 previous InputAttachment D2 Float 2",
            "1.12 scene AccelerationStructure vertex return false",
        ]
    );
    assert_eq!(interface.resources[0].declaration.docs, "Where the eye is.");
    assert_eq!(offsets(interface, "Camera"), "skew@0 sun@32");
    let mut lights = ["Light", "Light_2"].map(|name| offsets(interface, name));
    lights.sort();
    assert_eq!(lights, ["power@0 falloff@16", "power@0 falloff@4"]);
    assert_eq!(offsets(interface, "Push"), "head@8");
    assert_eq!(member(interface, "head"), &Type::Address);
    let skew = member(interface, "skew");
    assert!(matches!(skew, Type::Matrix { columns: 3, rows: 2, stride: 16, row_major: true, .. }));
    for feature in ["IMMEDIATES", "TEXTURE_ATOMIC", "TEXTURE_BINDING_ARRAY"] {
        assert!(interface.wgpu_features.iter().any(|it| it.name() == feature), "{feature}");
    }
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn every_stage_builds_at_its_lowest_version() {
    let rays = "#extension GL_EXT_ray_tracing : require\nvoid main() {}";
    let stages = [
        (
            "a.vert",
            0,
            "layout(location=0) in mat3 turn; layout(location=0) out V { vec2 uv; flat int id; } v; void main() { v.uv = turn[0].xy; }",
        ),
        (
            "a.tesc",
            0,
            "layout(vertices=3) out; layout(location=0) in V { vec2 uv; flat int id; } v[]; layout(location=0) out vec2 uv[]; layout(location=1) patch out float bias[2]; void main() {}",
        ),
        (
            "a.tese",
            0,
            "layout(triangles) in; layout(location=0) in vec2 uv[]; layout(location=1) patch in float bias[2]; layout(location=0) out vec3 n; void main() {}",
        ),
        (
            "a.geom",
            0,
            "layout(points) in; layout(points, max_vertices=1) out; layout(location=0) in vec3 n[]; void main() {}",
        ),
        (
            "b.comp.glsl",
            3,
            "#extension GL_KHR_shader_subgroup_arithmetic : require\nshared vec3 sums[5]; void main() { sums[0].x = subgroupAdd(1.0); }",
        ),
        (
            "c.task",
            4,
            "#extension GL_EXT_mesh_shader : require\nvoid main() { EmitMeshTasksEXT(1, 1, 1); }",
        ),
        (
            "c.mesh",
            4,
            "#extension GL_EXT_mesh_shader : require\nlayout(triangles, max_vertices=3, max_primitives=1) out; layout(location=0) out vec2 uv[]; void main() { gl_MeshVerticesEXT[0].gl_Position = vec4(0); }",
        ),
        ("d.rgen", 4, rays),
        ("d.rint", 4, rays),
        (
            "d.rahit",
            4,
            "#extension GL_EXT_ray_tracing : require\nvoid main() { ignoreIntersectionEXT; }",
        ),
        ("d.rchit", 4, rays),
        ("d.rmiss", 4, rays),
        ("d.rcall", 4, rays),
    ];
    let project = Project::new();
    for (name, _, body) in stages {
        project.file(&format!("shaders/{name}"), format!("#version 460\n{body}"));
    }
    let built = assert_valid(project.build());
    assert_eq!(built.all_artifacts().len(), stages.len());
    for (name, minor, _) in stages {
        assert!(
            built.artifacts(&name[..1], Target::Spirv).iter().all(|it| it.bytes()[5] == minor),
            "{name}"
        );
    }
    let vertex = built
        .shader("a")
        .interface
        .entry_points
        .iter()
        .find(|it| it.stage.name() == "vertex")
        .unwrap();
    assert_eq!((vertex.inputs[0].varyings[0].locations, vertex.outputs[1].location), (3, 1));
    assert_eq!(built.shader("b").interface.workgroup_memory, 80);
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn a_define_sets_a_specialization_constant_by_name_or_id() {
    let project = Project::new().file(
        "shaders/blur.comp",
        "#version 450
        layout(local_size_x_id = 7, local_size_y = 2) in;
        layout(constant_id = 0) const int RADIUS = 1;
        layout(constant_id = 1) const bool SOFT = false;
        const uvec2 SHUFFLED = gl_WorkGroupSize.yx;
        layout(binding = 0) buffer Taps { float weights[RADIUS * 2 + 1]; } taps;
        void main() { taps.weights[SHUFFLED.x] = SOFT ? GAIN : 0.0; }",
    );
    let built = assert_valid(
        project.settings("defines = { RADIUS = 4, SOFT = true, 7 = 32, GAIN = 0.5 }").build(),
    );
    let interface = &built.shader("blur").interface;
    assert!(matches!(member(interface, "weights"), Type::Array { length: Some(9), .. }));
    assert_eq!(interface.entry_points[0].workgroup_size, [32, 2, 1]);
    let names: Vec<_> = interface.overrides.iter().map(|it| it.declaration.name.as_str()).collect();
    assert_eq!(names, ["RADIUS", "SOFT", "workgroup_size_x"]);
    assert!(
        disassemble(&built.artifact("blur", Target::Spirv)).contains("%SOFT = OpSpecConstantTrue")
    );

    let built = project.settings("defines = { RADIUS = 3.7, GAIN = 0.5 }").build();
    assert!(built.error().message.contains("cannot hold 3.7"), "{}", built.rendered());
}

#[test]
#[ignore = "needs glslang"]
fn false_is_zero_and_counts_as_not_defined() {
    let source = "#version 450
        #ifndef FOG
        #define FOG 1
        #endif
        #if defined(HDR) || HDR || FOG || !defined(ON) || ON != 1
        #error wrong
        #endif
        #ifdef HDR
        #error wrong
        #endif
        #define EXPECT(name, line) float name[HDR + __LINE__ == line ? 1 : -1];

        EXPECT(first, 13)
        EXPECT(second, 14)
        void main() {}";
    let project = Project::new().file("shaders/a.comp", source);
    project.settings("defines = { HDR = false, FOG = false, ON = true }").build().assert_ok();
}

#[test]
#[ignore = "needs glslang"]
fn messages_name_the_users_file_line_and_column() {
    let project = Project::new()
        .file("shaders/lit.frag", "#version 450\n#extension GL_EXT_none : warn\n\n#include \"lib/a.glsl\"\nvoid main() {}")
        .file("shaders/lib/a.glsl", "// one\n#include \"b.glsl\"")
        .file("shaders/lib/b.glsl", "/* é\n*/\n#line 70\nfloat f() { /* ñé */ return  1.0 + missing; }");
    let built = project.build();
    assert_eq!(position(built.error()), ("b.glsl", 4, 36));
    let rendered = built.rendered().replace('\\', "/");
    assert!(rendered.contains("lib/a.glsl:2") && rendered.contains("lit.frag:4"), "{rendered}");

    let built = project.file("shaders/lib/b.glsl", "").build().assert_ok();
    assert_eq!(
        (built.diagnostics[0].level, position(&built.diagnostics[0]).1),
        (Level::Warning, 2)
    );
}

#[test]
#[ignore = "needs glslang"]
fn a_file_that_is_no_whole_shader_is_an_error() {
    for source in [
        "",
        "// nothing",
        "void main() {}",
        "#version 450\nfloat f() { return 1.0; }",
        "#version 450\n#if 1\nvoid main() {}",
        "#version 450\n/* void main() {}",
    ] {
        let built = Project::new().file("shaders/a.frag", source).build();
        assert_eq!(position(built.errors()[0]).0, "a.frag", "{source}");
    }
}
