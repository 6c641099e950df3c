use test_kit::Target::Msl;

use crate::Translated;

#[test]
#[ignore = "needs glslang"]
fn what_is_not_known_to_survive_is_refused_by_name_at_its_line() {
    let cases = [
        ("uniform sampler2D t", "textureClampARB(t, v.xy, 1.0).x", "`MinLod`"),
        (
            "layout(input_attachment_index = 0) uniform subpassInput t",
            "subpassLoad(t).x",
            "subpass input",
        ),
        ("layout(r32f) volatile uniform image2D t", "imageLoad(t, ivec2(0)).x", "volatile"),
        ("uniform sampler2D t", "interpolateAtCentroid(v).x", "`InterpolateAtCentroid`"),
        ("uniform sampler2D t", "gl_Layer", "`Layer`"),
        ("uniform sampler2D t; layout(location = 1, component = 2) in float c", "c", "`Component`"),
    ];
    for (declaration, value, name) in cases {
        let source = format!(
            "#extension GL_ARB_sparse_texture_clamp : enable
            layout(binding = 0) {declaration};
            layout(location = 0) in vec4 v; layout(location = 0) out float color;
            void main() {{
                color = float({value});
            }}"
        );
        Translated::glsl("frag", &source, &[Msl]).refuses(Msl, 6, name);
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_targets_own_refusal_finds_the_line() {
    let source = "layout(local_size_x = 8) in;
        void unused_parameters(int a, int b, int c, int d, int e, int f, int g, int h) {}
        void main() {
            unused_parameters(1, 2, 3, 4, 5, 6, 7, 8);
            memoryBarrierBuffer();
            unused_parameters(1, 2, 3, 4, 5, 6, 7, 8);
        }";
    Translated::glsl("comp", source, &[Msl]).refuses(Msl, 6, "barrier");
}

#[test]
#[ignore = "needs glslang"]
fn a_buffer_address_is_refused_where_it_is_used() {
    let source = "#version 450\n#extension GL_EXT_buffer_reference : require\n\
        layout(buffer_reference) buffer R { float x; };\nlayout(push_constant) uniform P { R r; };\n\
        void main() {\nr.x = 1.0;\n}";
    let project = test_kit::Project::new().settings("targets = [\"msl\"]");
    let built = project.file("shaders/a.comp", source).build();
    assert!(
        built.error().message.contains("buffer addresses") && built.error().line > Some(1),
        "{}",
        built.rendered()
    );
}

#[test]
#[ignore = "needs glslang"]
fn only_storage_buffers_may_share_a_binding() {
    let source = "layout(binding = 0) uniform sampler2D flat_map;
        layout(binding = 0) uniform samplerCube cube_map; layout(location = 0) out vec4 o;
        void main() { o = texture(flat_map, vec2(0)) + texture(cube_map, vec3(1)); }";
    let reason = "`flat_map` shares its binding with `cube_map`";
    Translated::glsl("frag", source, &[Msl]).refuses(Msl, 4, reason);
}

#[test]
#[ignore = "needs DXC"]
fn a_row_major_matrix_among_others_in_a_raw_buffer_is_refused_outside_direct3d() {
    let declarations = "RWByteAddressBuffer raw; struct Columns { float2x2 m; };
        struct Rows { uint count; row_major float2x2 m; }; struct Outer { Rows rows[2]; };
        cbuffer Given { row_major float2x2 view; }; ConstantBuffer<Rows> given;";
    for (statement, is_refused) in [
        ("raw.Store<float>(0, raw.Load<Outer>(4).rows[1].m._12);", true),
        ("raw.Store(0, given.m);", true),
        ("Rows copy = given; raw.Store(0, copy);", true),
        ("raw.Store(given.count, mul(view, raw.Load<Columns>(4).m));", false),
        ("raw.Store(0, raw.Load<Rows>(4).count + view[0].x);", false),
    ] {
        let source = format!("{declarations}\n[numthreads(1, 1, 1)] void main() {{ {statement} }}");
        let project = test_kit::Project::new().file("shaders/a.comp.hlsl", source);
        let built = project.settings("targets = ['hlsl', 'spirv']").build();
        let lines: Vec<_> = built.errors().iter().map(|it| (it.target, it.line)).collect();
        let refusal = (Some(test_kit::Target::Spirv), Some(4));
        assert_eq!(lines, Vec::from_iter(is_refused.then_some(refusal)), "{}", built.rendered());
    }
    let source = "#pragma pack_matrix(row_major)
        RWByteAddressBuffer raw; [numthreads(1, 1, 1)] void main() {
            raw.Store(0, asuint(1.0));
            raw.Store(4, float2x2(1, 2, 3, 4));
        }";
    let project = test_kit::Project::new().file("shaders/a.comp.hlsl", source);
    let built = project.settings("targets = ['hlsl', 'spirv']").build();
    assert_eq!(built.error().line, Some(4), "{}", built.error());
}
