//! Drawing with artifacts through wgpu.

use conformance::gpu::Gpu;
use shader_runtime::Stage;
use test_kit::{ArtifactFile, Target};

/// The module that holds `stage`, and that entry point's name.
fn module(gpu: &Gpu, artifacts: &[ArtifactFile], stage: Stage) -> (wgpu::ShaderModule, String) {
    let mut entries =
        artifacts.iter().flat_map(|it| it.usage.entry_points.iter().map(move |entry| (it, entry)));
    let (artifact, entry) = entries.find(|(_, entry)| entry.stage == stage).unwrap();
    let module = if artifact.target == Target::Wgsl {
        let source = wgpu::ShaderSource::Wgsl(artifact.text().into());
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    } else {
        test_kit::validate(artifact).unwrap();
        let entry_point = wgpu::PassthroughShaderEntryPoint {
            name: entry.name.as_str().into(),
            workgroup_size: entry.workgroup_size.into(),
        };
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            spirv: Some(bytemuck::pod_collect_to_vec(&artifact.bytes()).into()),
            entry_points: vec![entry_point].into(),
            ..Default::default()
        };
        // SAFETY: spirv-val has accepted it, and its layout is made from its own interface.
        unsafe { gpu.device.create_shader_module_passthrough(descriptor) }
    };
    (module, entry.name.clone())
}

/// What a draw is given.
#[derive(Default)]
pub struct Call<'a> {
    pub first_vertex: u32,
    pub first_instance: u32,
    pub immediates: &'a [u8],
    /// For the fragment stage to write, at binding 0 of group 0.
    pub storage: Option<&'a wgpu::Buffer>,
}

/// Draws three vertices into `size` by `size` pixels of RGBA, which start black.
pub fn draw(gpu: &Gpu, artifacts: &[ArtifactFile], size: u32) -> Vec<u8> {
    draw_with(gpu, artifacts, size, &Call::default())
}

pub fn draw_with(gpu: &Gpu, artifacts: &[ArtifactFile], size: u32, call: &Call) -> Vec<u8> {
    let group = call.storage.map(|buffer| storage_group(&gpu.device, buffer));
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &Vec::from_iter(group.iter().map(|(layout, _)| Some(layout))),
        immediate_size: call.immediates.len() as u32,
    });
    let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|it| module(gpu, artifacts, it));
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &vertex.0,
            entry_point: Some(&vertex.1),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &fragment.0,
            entry_point: Some(&fragment.1),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let view = &texture.create_view(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        group.iter().for_each(|(_, group)| pass.set_bind_group(0, group, &[]));
        pass.set_immediates(0, call.immediates);
        let (vertex, instance) = (call.first_vertex, call.first_instance);
        pass.draw(vertex..vertex + 3, instance..instance + 1);
    });
    gpu.read_texture(&texture)
}

fn storage_group(
    device: &wgpu::Device,
    buffer: &wgpu::Buffer,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let ty = wgpu::BufferBindingType::Storage { read_only: false };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries,
    });
    (layout, group)
}
