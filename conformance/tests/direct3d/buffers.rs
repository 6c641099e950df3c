//! Arithmetic, layouts and control flow.

use conformance::gpu::Gpu;
use wgpu::BufferBindingType;

use crate::compute::{Resource, buffer, dispatch, same_both_ways};

fn scratch(gpu: &Gpu) -> Vec<Resource> {
    vec![buffer(gpu, BufferBindingType::Storage { read_only: false }, &[0; 64])]
}

fn bits<const N: usize>(floats: [f32; N]) -> [u32; N] {
    floats.map(f32::to_bits)
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn built_in_functions() {
    let words = same_both_ways(include_str!("shaders/builtins.wgsl"), |_| Vec::new());
    assert_eq!(words[..4], bits([7.0, 7.0, 2.0, 2.0]), "select");
    assert_eq!(words[4..8], bits([-1.0, -1.0, 0.0, 1.0]), "sign");
    assert_eq!(words[8..12], bits([-3.0, -0.0, 0.0, 2.0]), "trunc");
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn halves_and_their_bitcasts() {
    let words = same_both_ways(include_str!("shaders/halves.wgsl"), scratch);
    assert_eq!(words[0], 0xc000_3c00);
    assert_eq!(words[1..3], bits([1.0, -2.0]));
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn values_of_64_bits() {
    assert_eq!(same_both_ways(include_str!("shaders/wide.wgsl"), scratch)[..2], [1, 0]);
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn uniforms_keep_their_layout() {
    // Each word is its own, and is an ordinary number as a float and as two halves.
    let words: Vec<_> = (0..64).map(|index| 0x4000_3c00 + index * 0x11_0013).collect();
    let uniforms =
        |gpu: &Gpu| (0..3).map(|_| buffer(gpu, BufferBindingType::Uniform, &words)).collect();
    assert_eq!(same_both_ways(include_str!("shaders/layouts.wgsl"), uniforms)[..4], words[2..6]);
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn writes_to_two_row_matrices_are_kept() {
    let words = same_both_ways(include_str!("shaders/matrices.wgsl"), scratch);
    assert_eq!(words[..4], bits([16.0, 4.0, 4.0, 4.0]));
}

#[test]
#[ignore = "needs DXC and lavapipe"]
fn switches_and_atomics() {
    assert_eq!(same_both_ways(include_str!("shaders/control.wgsl"), scratch)[0], 86);
}

#[test]
#[ignore = "needs DXC, glslang and lavapipe"]
fn bitcasts_between_widths_keep_the_order_of_bits() {
    let source = "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) readonly buffer In { uint zero; };
        layout(binding = 1) buffer Out { uint words[]; };
        void main() {
            uint64_t wide = pack64(uvec2(0x22221111u, 0x44443333u) + zero);
            words[0] = uint(wide >> 24);
            words[1] = pack32(unpack16(wide).wx);
            words[2] = unpack32(wide).y;
        }";
    let gpu = Gpu::vulkan();
    let words = dispatch(&gpu, &crate::through_hlsl(&gpu, "comp", source), Vec::new());
    assert_eq!(words, [0x4433_3322, 0x1111_4444, 0x4444_3333]);
}
