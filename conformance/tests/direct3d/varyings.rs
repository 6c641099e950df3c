//! Values cross between stages that were compiled apart.
//!
//! `dxc -spirv` numbers locations in the order of declaration, much as DXIL numbers registers.

use conformance::gpu::Gpu;

const VERTEX: &str = "
struct Out {
    @location(5) @interpolate(flat) id: vec2i,
    @location(0) skipped: vec3f,
    @builtin(position) position: vec4f,
    @location(2) shade: f32,
    @location(3) @interpolate(flat) bits: u32,
}
@vertex fn main(@location(0) corner: vec2f) -> Out {
    return Out(vec2(-1, 1), vec3(9.0), vec4(corner, 0.0, 1.0), 0.5, 0x7fa00001u);
}";

const FRAGMENT: &str = "
@fragment fn main(
    @location(5) @interpolate(flat) id: vec2i,
    @location(3) @interpolate(flat) bits: u32,
    @location(2) shade: f32,
) -> @location(0) vec4u {
    return vec4(vec2u(id), bits, u32(round(shade * 100.0)));
}";

#[test]
#[ignore = "needs DXC and lavapipe"]
fn a_fragment_shader_reads_some_of_the_locations() {
    let gpu = Gpu::vulkan();
    let (device, format) = (&gpu.device, wgpu::TextureFormat::Rgba32Uint);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&Default::default())),
        vertex: wgpu::VertexState {
            module: &crate::through_hlsl(&gpu, "wgsl", VERTEX),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: 8,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &crate::through_hlsl(&gpu, "wgsl", FRAGMENT),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let corners = wgpu::util::DeviceExt::create_buffer_init(
        device,
        &wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&[-1f32, -1.0, 3.0, -1.0, -1.0, 3.0]),
            usage: wgpu::BufferUsages::VERTEX,
        },
    );
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: Default::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    gpu.submit(|encoder| {
        let view = &target.create_view(&Default::default());
        let colour = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.draw(0..3, 0..1);
    });
    // As floats, the first and third would be NaNs and the second a denormal.
    let texel: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu.read_texture(&target));
    assert_eq!(texel, [u32::MAX, 1, 0x7fa0_0001, 50]);
}
