//! One lopsided picture from each source language. No target but `glsl-es` moves a position, and
//! that one only so that its pixels lie in memory as everyone else's do.

use conformance::gl::Gl;
use conformance::gpu::Gpu;
use glow::HasContext;
use shader_runtime::SlotClass;
use test_kit::{Built, Project, Target};

use crate::vulkan;

const SIZE: u32 = 4;

// Each draws the corner at clip-space (-1, +1), at a depth of 0.2. Green is the pixel's row.
const WGSL: &str = "
    @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(f32(i == 1) * 1.8 - 1, 1 - f32(i == 2) * 1.2, 0.2, 1);
    }
    @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return vec4(1, floor(at.y) / 255, at.z, 1);
    }";
const HLSL: &str = r#"
    [shader("vertex")] float4 vs(uint i : SV_VertexID) : SV_Position {
        return float4((i == 1) * 1.8 - 1, 1 - (i == 2) * 1.2, 0.2, 1);
    }
    [shader("pixel")] float4 fs(float4 at : SV_Position) : SV_Target {
        return float4(1, floor(at.y) / 255, at.z, 1);
    }"#;
const VERT: &str = "#version 450
    void main() {
        gl_Position = vec4(float(gl_VertexIndex == 1) * 1.8 - 1, 1 - float(gl_VertexIndex == 2) * 1.2, 0.2, 1);
    }";
const FRAG: &str = "#version 450
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(1, floor(gl_FragCoord.y) / 255, gl_FragCoord.z, 1); }";

const UPRIGHT: [&str; 4] = ["###.", "#...", "....", "...."];

fn sources(settings: &str) -> Built {
    let project = Project::new().file("shaders/glsl.vert", VERT).file("shaders/glsl.frag", FRAG);
    for artifact in project.build().assert_ok().artifacts("glsl", Target::Spirv) {
        let stage = &artifact.usage.entry_points[0].stage.name()[..4];
        project.file(&format!("shaders/spirv.{stage}.spv"), artifact.bytes());
    }
    project
        .file("shaders/wgsl.wgsl", WGSL)
        .file("shaders/hlsl.hlsl", HLSL)
        .settings(settings)
        .build()
        .assert_ok()
}

/// The rows in the order of memory. A drawn pixel must know its own row and depth.
fn picture(pixels: &[u8]) -> Vec<String> {
    let rows = pixels.chunks(4 * SIZE as usize).zip(0..).map(|(row, y)| {
        let cells = row.chunks(4).map(|pixel| match *pixel {
            [0, 0, 0, 0] => '.',
            [255, row, 51, 255] if row == y => '#',
            _ => '?',
        });
        cells.collect()
    });
    rows.collect()
}

#[test]
#[ignore = "needs glslang, DXC, spirv-val, lavapipe and Mesa's EGL"]
fn every_source_draws_the_same_picture_on_every_target() {
    let (gpu, gl) = (Gpu::vulkan(), Gl::new());
    // wgpu flips its viewport, so +Y is the first row in all of these but the flipped `spirv`.
    let built = sources("targets = [\"wgsl\", \"spirv\", \"spirv-wgpu\", \"glsl-es\"]");
    let flipped = sources("targets = [\"spirv\", \"spirv-wgpu\"]\nflip-y = true");
    for name in ["wgsl", "glsl", "hlsl", "spirv"] {
        let draw = |built: &Built, target| {
            picture(&vulkan::draw(&gpu, &built.artifacts(name, target), SIZE))
        };
        for target in [Target::Wgsl, Target::Spirv, Target::SpirvWgpu] {
            assert_eq!(draw(&built, target), UPRIGHT, "{name} as {target}");
        }
        assert_eq!(
            picture(&gl.draw(&built.artifacts(name, Target::GlslEs), SIZE)),
            UPRIGHT,
            "{name} in GL"
        );
        assert_eq!(draw(&flipped, Target::SpirvWgpu), UPRIGHT, "{name}");
        assert!(draw(&flipped, Target::Spirv).iter().rev().eq(UPRIGHT), "{name} flipped");
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn gl_reads_one_depth_texture_plainly_and_by_comparison() {
    let source = "
        @group(1) @binding(0) var depth: texture_depth_2d;
        @group(1) @binding(1) var plain: sampler;
        @group(1) @binding(2) var compare: sampler_comparison;
        @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4(f32(i == 1) * 4 - 1, f32(i == 2) * 4 - 1, 0, 1);
        }
        @fragment fn fs() -> @location(0) vec4f {
            let at = vec2(0.5);
            return vec4(textureSample(depth, plain, at), textureLoad(depth, vec2(9), 0),
                textureSampleCompare(depth, compare, at, 0.1), textureSampleCompare(depth, compare, at, 0.9));
        }";
    let built =
        Project::new().file("shaders/a.wgsl", source).settings("targets = [\"glsl-es\"]").build();
    let (context, artifacts) = (Gl::new(), built.artifacts("a", Target::GlslEs));
    let gl = &context.gl;
    // SAFETY: `context` is current.
    unsafe {
        let texture = gl.create_texture().ok();
        gl.bind_texture(glow::TEXTURE_2D, texture);
        let texel = glow::PixelUnpackData::Slice(Some(bytemuck::bytes_of(&0.2_f32)));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::DEPTH_COMPONENT32F as i32,
            1,
            1,
            0,
            glow::DEPTH_COMPONENT,
            glow::FLOAT,
            texel,
        );
        for slot in &artifacts[1].usage.slots {
            if slot.class == SlotClass::Texture {
                gl.active_texture(glow::TEXTURE0 + slot.index);
                gl.bind_texture(glow::TEXTURE_2D, texture);
                continue;
            }
            let sampler = gl.create_sampler().unwrap();
            let mode =
                if slot.name == "compare" { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE };
            for (name, value) in [
                (glow::TEXTURE_COMPARE_MODE, mode),
                (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
                (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            ] {
                gl.sampler_parameter_i32(sampler, name, value as i32);
            }
            gl.bind_sampler(slot.index, Some(sampler));
        }
    }
    assert_eq!(context.draw(&artifacts, 1), [51, 51, 255, 0]);
}

#[test]
#[ignore = "needs DXC, spirv-val and lavapipe"]
fn hlsl_that_is_also_for_direct3d_reads_its_w_everywhere() {
    let source = r#"
        [shader("vertex")] float4 vs(uint i : SV_VertexID) : SV_Position {
            return 4 * float4((i == 1) * 4.0 - 1, (i == 2) * 4.0 - 1, 0, 1);
        }
        [shader("pixel")] float4 fs(float4 at : SV_Position) : SV_Target { return at.w / 255; }"#;
    let project = Project::new().file("shaders/a.hlsl", source);
    let built = project.settings("targets = ['hlsl', 'spirv', 'wgsl']").build().assert_ok();
    for target in [Target::Spirv, Target::Wgsl] {
        assert_eq!(vulkan::draw(&Gpu::vulkan(), &built.artifacts("a", target), 1), [4; 4]);
    }
}
