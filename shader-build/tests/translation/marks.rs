//! What naga's IR cannot say, and some targets can.

use test_kit::Target::{GlslEs, Hlsl, Msl, Wgsl};
use test_kit::{Project, build_file};

use crate::{TEXT_TARGETS, Translated};

/// The declaration is on line 2, and the statements are on line 5.
fn fragment(declaration: &str, statements: &str) -> Translated {
    let source = format!(
        "{declaration}
        layout(location = 0) in vec4 v; layout(location = 0) out vec4 color;
        void main() {{
            {statements}
        }}"
    );
    Translated::glsl("frag", &source, &TEXT_TARGETS)
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_precise_value_stays_precise() {
    (fragment("", "precise vec4 p = v * v.x + v; color = p;").has(Hlsl, &["precise float4 "]))
        .has(GlslEs, &["#version 320 es", "precise vec4 "])
        .has(Msl, &["#pragma METAL fp contract(off)"])
        .refuses(Wgsl, 5, "`precise`");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_fused_operation_is_precise_only_when_the_source_says_so() {
    (fragment("", "precise vec4 p = fma(v, v, v); color = p;").has(GlslEs, &["precise vec4 "]))
        .refuses(Wgsl, 5, "`precise`");
    let hlsl = |qualifier: &str| {
        let source = format!(
            "float4 main(float4 v: TEXCOORD0): SV_Target {{ {qualifier} float4 p = mad(v, v, v); return p; }}"
        );
        let project = Project::new().file("a.frag.hlsl", source);
        Translated::new(build_file(project.path("a.frag.hlsl"), &[GlslEs, Wgsl]))
    };
    hlsl("precise").has(GlslEs, &["precise vec4 "]).refuses(Wgsl, 1, "`precise`");
    assert!(!hlsl("").everywhere().text(GlslEs).contains("precise"));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn the_level_of_a_sample_is_asked_both_ways() {
    let declaration = "layout(binding = 0) uniform sampler2DArray t;";
    fragment(declaration, "color = textureQueryLod(t, v.xy).xyxy;")
        .has(Hlsl, &[".CalculateLevelOfDetail(", ".CalculateLevelOfDetailUnclamped("])
        .has(Msl, &[".calculate_clamped_lod(", ".calculate_unclamped_lod("])
        .refuses(GlslEs, 5, "which level")
        .refuses(Wgsl, 5, "which level");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn texel_buffers_are_read_and_written() {
    let declarations = "layout(binding = 0) uniform samplerBuffer from; \
        layout(binding = 1, rgba32f) writeonly uniform imageBuffer to;";
    fragment(declarations, "color = texelFetch(from, int(v.x)); imageStore(to, 3, color);")
        .has(Hlsl, &[" Buffer<float4> ", " RWBuffer<float4> "])
        .has(Msl, &["texture_buffer<float, metal::access::read>"])
        .has(Msl, &["texture_buffer<float, metal::access::write>"])
        .refuses(GlslEs, 5, "texel buffers")
        .refuses(Wgsl, 5, "texel buffers");
    fragment(declarations, "color = vec4(textureSize(from));").refuses(Hlsl, 5, "size");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_cube_is_written_by_its_faces() {
    let declaration = "layout(binding = 0, rgba16f) writeonly uniform imageCube sky;";
    fragment(declaration, "imageStore(sky, ivec3(imageSize(sky) - 1, 5), v);")
        .has(Hlsl, &["RWTexture2DArray<float4> "])
        .has(Msl, &["texturecube<float, metal::access::write>"])
        .has(GlslEs, &[" imageCube "])
        .refuses(Wgsl, 5, "cube storage textures");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_coherent_image_stays_coherent() {
    let declaration = "layout(binding = 0, r32f) coherent uniform image2D t;";
    fragment(declaration, "color = imageLoad(t, ivec2(v));")
        .has(Hlsl, &["globallycoherent RWTexture2D"])
        .has(GlslEs, &["coherent uniform "])
        .refuses(Msl, 5, "coherent")
        .refuses(Wgsl, 5, "coherent");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_texel_atomic_gives_what_was_there() {
    let atomic = |it| fragment("layout(binding = 0, r32ui) uniform uimage2D t;", it);
    atomic("imageAtomicMax(t, ivec2(v) + 1, 2u);").everywhere();
    (atomic("color.x = imageAtomicExchange(t, ivec2(v), 2u);").has(Msl, &[".atomic_exchange("]))
        .has(Hlsl, &["InterlockedExchange("])
        .has(GlslEs, &["= imageAtomicExchange("])
        .refuses(Wgsl, 5, "exchange");
    atomic("color.x = imageAtomicCompSwap(t, ivec2(v), 2u, 3u);")
        .has(Hlsl, &["InterlockedCompareExchange(", "2u, 3u"])
        .has(GlslEs, &["= imageAtomicCompSwap(", "2u, 3u"])
        .refuses(Msl, 5, "compare-and-exchange");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_texel_atomic_that_a_discard_holds_back_still_has_a_result() {
    let source = "RWTexture2D<uint> counts : register(u0);
        float4 main(float v : V) : SV_Target {
            if (v < 0) discard;
            uint a, b;
            InterlockedAdd(counts[uint2(0, 0)], 1, a);
            InterlockedCompareExchange(counts[uint2(1, 1)], 1, a, b);
            return float4(a, b, ddx(v), 1);
        }";
    let project = Project::new().file("a.frag.hlsl", source);
    let built = build_file(project.path("a.frag.hlsl"), &[GlslEs, Hlsl]);
    let shader = Translated::new(built).everywhere();
    let text = shader.text(GlslEs);
    for atomic in ["= imageAtomicAdd(", "= imageAtomicCompSwap("] {
        let before = &text[..text.find(atomic).expect(&text)];
        assert!(before.rsplit(';').next().unwrap().starts_with(" if (!("), "{text}");
    }
}
