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
