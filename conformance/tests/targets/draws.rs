//! What a draw gives a shader: its first vertex and instance, and immediates.

use conformance::gl::Gl;
use conformance::gpu::Gpu;
use glow::HasContext;
use test_kit::{Project, Target};

use crate::vulkan::{Call, draw_with};

/// Its colour is the numbers of the triangle's vertex and instance, which all its vertices share.
const NUMBERS: &str = r#"
    struct Corner { float4 at : SV_Position; nointerpolation uint2 ids : IDS; };
    [shader("vertex")] Corner vs(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
        uint corner = vertex % 3;
        Corner result = { float4((corner == 1) * 4.0 - 1, (corner == 2) * 4.0 - 1, 0, 1),
            uint2(vertex - corner, instance) };
        return result;
    }
    [shader("pixel")] float4 fs(Corner corner) : SV_Target { return float4(corner.ids, 0, 255) / 255; }"#;

#[test]
#[ignore = "needs DXC, spirv-val, lavapipe and Mesa's EGL"]
fn hlsl_counts_vertices_and_instances_from_zero_if_it_is_also_for_direct3d() {
    let (project, gpu) = (Project::new().file("shaders/a.hlsl", NUMBERS), Gpu::vulkan());
    let call = Call { first_vertex: 3, first_instance: 5, ..Call::default() };
    let built = project.settings("targets = ['spirv']").build().assert_ok();
    assert_eq!(draw_with(&gpu, &built.artifacts("a", Target::Spirv), 1, &call), [3, 5, 0, 255]);

    let settings = "targets = ['hlsl', 'spirv', 'spirv-wgpu', 'glsl-es', 'msl', 'wgsl']";
    let built = project.settings(settings).build();
    for target in [Target::Spirv, Target::SpirvWgpu] {
        assert_eq!(draw_with(&gpu, &built.artifacts("a", target), 1, &call), [0, 0, 0, 255]);
    }
    assert!(
        built
            .shader("a")
            .interface
            .wgpu_features
            .contains(&test_kit::model::Feature::ShaderDrawIndex)
    );
    let metal = built.artifact("a", Target::Msl).text();
    assert!(metal.contains("[[base_vertex]]") && metal.contains("[[base_instance]]"), "{metal}");
    assert_eq!(built.error().target, Some(Target::Wgsl));

    let (context, artifacts) = (Gl::new(), built.artifacts("a", Target::GlslEs));
    context.draw(&artifacts, 1);
    let (gl, mut pixel) = (&context.gl, [0; 4]);
    // SAFETY: `context` is current, and its draw has left the program and the framebuffer bound.
    unsafe {
        let program = gl.get_parameter_program(glow::CURRENT_PROGRAM).unwrap();
        for slot in &artifacts[0].usage.slots {
            let place = gl.get_uniform_location(program, slot.symbol.as_ref().unwrap());
            gl.uniform_1_u32(place.as_ref(), if slot.name == "first_vertex" { 3 } else { 5 });
        }
        gl.draw_arrays(glow::TRIANGLES, 3, 3);
        let into = glow::PixelPackData::Slice(Some(&mut pixel));
        gl.read_pixels(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, into);
    }
    assert_eq!(pixel, [0, 0, 0, 255]);
}

#[test]
#[ignore = "needs spirv-val and lavapipe"]
fn halves_in_immediates_reach_wgpu_as_words() {
    let source = "enable f16;
        struct Given { first: f16, tint: vec4h, turn: mat2x2h }
        var<immediate> given: Given;
        @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4(f32(i == 1) * 4 - 1, f32(i == 2) * 4 - 1, 0, 1);
        }
        @fragment fn fs() -> @location(0) vec4f {
            let one = u32(given.first);
            return vec4f(vec4(given.first, given.tint.w, given.turn[one].x, given.tint[one])) / 255;
        }";
    let project = Project::new().file("shaders/a.wgsl", source);
    let built = project.settings("targets = ['spirv-wgpu']").build().assert_ok();
    let artifacts = built.artifacts("a", Target::SpirvWgpu);
    assert_eq!(artifacts[0].usage.features, ["Float16", "Shader"]);
    let halves = (1..=12_u8).map(|it| shader_runtime::data::F16::from_f32(it.into()).to_bits());
    let immediates: Vec<u8> = halves.flat_map(u16::to_le_bytes).collect();
    let call = Call { immediates: &immediates, ..Call::default() };
    assert_eq!(draw_with(&Gpu::vulkan(), &artifacts, 1, &call), [1, 8, 11, 6]);
}
