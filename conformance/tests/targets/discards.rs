//! A discarded invocation goes on as a helper: its neighbours' derivatives are right, and it writes
//! nothing.

use conformance::gl::Gl;
use conformance::gpu::Gpu;
use glow::HasContext;
use test_kit::{Project, Target};

use crate::vulkan;

// The left column is discarded. `h` is 2 there and 4 to its right, so the derivative is 2.
const WGSL: &str = "
    struct Counts { added: atomic<u32>, swapped: atomic<u32>, columns: array<u32, 2> }
    @group(0) @binding(0) var<storage, read_write> counts: Counts;
    @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(f32(i == 1) * 4 - 1, f32(i == 2) * 4 - 1, 0, 1);
    }
    fn cut(x: f32) { if x < 1 { discard; } }
    @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
        cut(at.x);
        var h = 1.0;
        for (var i = 0u; i <= u32(at.x); i++) { h *= 2; }
        let slope = dpdxFine(h);
        counts.columns[u32(at.x)] = 7;
        atomicAdd(&counts.added, 1);
        loop {
            let old = atomicLoad(&counts.swapped);
            if atomicCompareExchangeWeak(&counts.swapped, old, old + 10).exchanged { break; }
        }
        return vec4(slope / 255, 0, 0, 1);
    }";

const HLSL: &str = r#"
    RWStructuredBuffer<uint> counts : register(u0);
    [shader("vertex")] float4 vs(uint i : SV_VertexID) : SV_Position {
        return float4((i == 1) * 4.0 - 1, (i == 2) * 4.0 - 1, 0, 1);
    }
    [shader("pixel")] float4 fs(float4 at : SV_Position) : SV_Target {
        clip(at.x - 1);
        float h = 1;
        for (uint i = 0; i <= uint(at.x); i++) h *= 2;
        float slope = ddx_fine(h);
        counts[2 + uint(at.x)] = 7;
        InterlockedAdd(counts[0], 1);
        InterlockedAdd(counts[1], 10);
        return float4(slope / 255, 0, 0, 1);
    }"#;

fn check(file: &str, source: &str) {
    let project = Project::new().file(file, source);
    let settings = "targets = ['hlsl', 'spirv', 'spirv-wgpu', 'wgsl', 'glsl-es']";
    let (built, gpu) = (project.settings(settings).build().assert_ok(), Gpu::vulkan());
    for target in [Target::Spirv, Target::SpirvWgpu, Target::Wgsl] {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false };
        let counts = gpu.device.create_buffer(&descriptor);
        let call = vulkan::Call { storage: Some(&counts), ..Default::default() };
        let pixels = vulkan::draw_with(&gpu, &built.artifacts("a", target), 2, &call);
        assert_eq!(pixels, [0, 0, 0, 0, 2, 0, 0, 255].repeat(2), "{target}");
        let counts: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu.read_buffer(&counts));
        assert_eq!(counts, [2, 20, 0, 7], "{target}");
    }
    check_on_gl(&built.artifacts("a", Target::GlslEs));
}

fn check_on_gl(artifacts: &[test_kit::ArtifactFile]) {
    let (context, kind) = (Gl::new(), glow::SHADER_STORAGE_BUFFER);
    let gl = &context.gl;
    // SAFETY: the context is current, and the mapped range is the buffer's 16 bytes.
    unsafe {
        gl.bind_buffer_base(kind, artifacts[0].usage.slots[0].index, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(kind, &[0; 16], glow::DYNAMIC_READ);
        assert_eq!(context.draw(artifacts, 2), [0, 0, 0, 0, 2, 0, 0, 255].repeat(2));
        gl.memory_barrier(glow::ALL_BARRIER_BITS);
        let counts = gl.map_buffer_range(kind, 0, 16, glow::MAP_READ_BIT);
        assert_eq!(counts.cast::<[u32; 4]>().read_unaligned(), [2, 20, 0, 7]);
    }
}

#[test]
#[ignore = "needs spirv-val, lavapipe and Mesa's EGL"]
fn in_wgsl() {
    check("shaders/a.wgsl", WGSL);
}

#[test]
#[ignore = "needs DXC, spirv-val, lavapipe and Mesa's EGL"]
fn in_hlsl_that_is_also_for_direct3d() {
    check("shaders/a.hlsl", HLSL);
}
