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

/// Draws three vertices into `size` by `size` pixels of RGBA, which start black.
pub fn draw(gpu: &Gpu, artifacts: &[ArtifactFile], size: u32) -> Vec<u8> {
    let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|it| module(gpu, artifacts, it));
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&gpu.device.create_pipeline_layout(&Default::default())),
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
        pass.draw(0..3, 0..1);
    });
    gpu.read_texture(&texture)
}
