//! Shaders that our passes rewrite give the bytes that they gave before.

use conformance::gpu::Gpu;
use test_kit::{Project, Target};

use crate::gl::Gl;
use crate::vulkan;

/// Runs a compute shader as each target, on buffers that count up in floats from 1, and gives its
/// last buffer, on which all must agree. For WGSL, the `wgsl` target is the source itself.
fn run_everywhere(file: &str, source: &str) -> Vec<u32> {
    let project = Project::new().file(&format!("shaders/{file}"), source);
    let built =
        project.settings(r#"targets = ["wgsl", "spirv-wgpu", "glsl-es"]"#).build().assert_ok();
    let contents: Vec<u8> = (1..=256).flat_map(|it| (it as f32).to_le_bytes()).collect();
    let (gpu, interface) = (Gpu::vulkan(), &built.shader("a").interface);
    let [wgsl, spirv] = [Target::Wgsl, Target::SpirvWgpu]
        .map(|it| vulkan::dispatch(&gpu, &built.artifacts("a", it), interface, &contents));
    let glsl = Gl::new().dispatch(&built.artifacts("a", Target::GlslEs), &contents);
    let [wgsl, spirv, glsl] = [wgsl, spirv, glsl]
        .map(|buffers| bytemuck::pod_collect_to_vec::<_, u32>(buffers.last().unwrap()));
    assert_eq!(wgsl, spirv);
    assert_eq!(wgsl, glsl);
    wgsl
}

fn floats(words: &[u32]) -> &[f32] {
    bytemuck::cast_slice(words)
}

#[test]
#[ignore = "needs spirv-val, lavapipe and Mesa's EGL"]
fn gaps_and_narrow_matrices_keep_their_offsets() {
    let out = run_everywhere("a.wgsl", include_str!("shaders/layouts.wgsl"));
    assert_eq!(floats(&out[..8]), [9.0, 25.0, 29.0, 30.0, 52.0, 52.0, 7.0, 0.0]);
}

#[test]
#[ignore = "needs spirv-val, lavapipe and Mesa's EGL"]
fn arithmetic_and_loops_keep_their_meaning() {
    let out = run_everywhere("a.wgsl", include_str!("shaders/arithmetic.wgsl"));
    assert_eq!(out[..8], [7, 0, 0x8000_0000, 0xffff_fffe, 0x04ff_0202, 0x0800_0402, 5, 33]);
}

#[test]
#[ignore = "needs glslang, spirv-val, lavapipe and Mesa's EGL"]
fn an_inverse_is_the_same_when_written_out() {
    let out = run_everywhere("a.comp", include_str!("shaders/inverse.comp"));
    assert_eq!(floats(&out[..4]), [1.0, -1.0, -3.0, 4.0]);
}

#[test]
#[ignore = "needs spirv-val, lavapipe and Mesa's EGL"]
fn conversions_saturate_and_built_ins_keep_32_bits() {
    let out = run_everywhere("a.wgsl", include_str!("shaders/ranges.wgsl"));
    assert_eq!(out[..7], [0, 0x8000_0000, 0xffff, 3 << 20, 65_504_000, 1000, 100]);
}
