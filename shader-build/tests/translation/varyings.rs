use test_kit::Target::{Hlsl, Msl, Wgsl};

use crate::{TEXT_TARGETS, Translated};

#[test]
#[ignore = "needs glslang and DXC"]
fn a_matrix_takes_a_location_a_column() {
    let translated = Translated::probe("refused/matrix_varying.vert").everywhere();
    translated
        .has(Wgsl, &["@location(0) basis_0_", "@location(2) basis_2_", "@location(3) height"]);
    assert!(!translated.text(Wgsl).contains("-("), "Y is flipped");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn blocks_arrays_and_qualifiers_reach_each_part() {
    let source = "struct Light { vec3 color; float range; };
        layout(location = 1) in Shared { Light lights[2]; flat int pick; centroid vec2 uv; } block;
        layout(location = 9) noperspective sample in float fade;
        layout(location = 0) out vec4 colors[2];
        void main() {
            colors[0] = vec4(block.lights[block.pick].color, fade);
            colors[1] = block.uv.xyxy;
            gl_SampleMask[0] = gl_SampleMaskIn[0] >> gl_SampleID;
        }";
    Translated::glsl("frag", source, &TEXT_TARGETS[..2]).everywhere();
    Translated::glsl("frag", source, &[Wgsl]).everywhere().has(
        Wgsl,
        &[
            "@location(4) block_lights_1_range",
            "@location(5) @interpolate(flat) block_pick",
            "@location(6) @interpolate(perspective, centroid) block_uv",
            "@location(9) @interpolate(linear, sample) fade",
            "@location(1) colors_1_",
            "@builtin(sample_mask) sample_mask: u32",
        ],
    );
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_second_blend_source_marks_the_first() {
    let source =
        "layout(location = 0) out vec4 color; layout(location = 0, index = 1) out vec4 weight;
        void main() { color = vec4(1.0); weight = vec4(0.5); }";
    let translated = Translated::glsl("frag", source, &[Wgsl, Hlsl, Msl]).everywhere();
    translated.has(Wgsl, &["@blend_src(0) color", "@blend_src(1) weight"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_discard_can_end_a_function_with_a_result() {
    let source = "layout(location = 0) in float alpha; layout(location = 0) out float color;
        float tested() { if (alpha > 0.5) return alpha; discard; }
        void main() { color = tested(); }";
    Translated::glsl("frag", source, &TEXT_TARGETS).everywhere().has(Wgsl, &["discard;"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_point_size_of_one_is_no_obstacle() {
    use test_kit::Target::{Hlsl, Wgsl};
    let points = |size| {
        let source = format!("void main() {{ gl_Position = vec4(1); gl_PointSize = {size}; }}");
        Translated::glsl("vert", &source, &[Wgsl, Hlsl])
    };
    points("1.0").everywhere();
    points("2.0").refuses(Wgsl, 2, "point size");
}

#[test]
#[ignore = "needs glslang, clang and DXC"]
fn a_vertex_shader_that_writes_no_position_gets_one() {
    let source = "layout(location = 0) out float shade; void main() { shade = 0.75; }";
    let translated = Translated::glsl("vert", source, &crate::TEXT_TARGETS).everywhere();
    translated.has(test_kit::Target::Wgsl, &["@builtin(position)"]);
}
