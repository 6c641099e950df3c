//! The worker for `wgsl` and `spirv-wgpu`.

use std::fs;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingType, BufferBindingType, BufferUsages};

use super::Outcome;
use super::dispatch::{Buffer, Dispatch, Kind};
use crate::gpu::Gpu;

pub fn run(gpu: &Gpu, dispatch: &Dispatch) -> Outcome {
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
    let create = |it: &Buffer| {
        let contents = bytemuck::cast_slice(&it.words);
        gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let buffers: Vec<_> = dispatch.buffers.iter().map(|it| (it, create(it))).collect();
    let declared: Vec<_> = dispatch.buffers.iter().map(layout_entry).collect();
    let bound = buffers.iter().map(|(it, buffer)| wgpu::BindGroupEntry {
        binding: it.index,
        resource: buffer.as_entire_binding(),
    });
    let done = gpu.catch(|| {
        let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &declared };
        let layout = gpu.device.create_bind_group_layout(&layout);
        let (module, bound) = (module(gpu, dispatch), bound.collect::<Vec<_>>());
        gpu.dispatch(&module, &dispatch.entry, &layout, &bound, dispatch.workgroups);
    });
    done.map_or_else(Outcome::Failed, |()| {
        let result = buffers.iter().find(|(it, _)| it.is_result);
        let bytes = result.map(|(_, buffer)| gpu.read_buffer(buffer)).unwrap_or_default();
        Outcome::Ran(bytemuck::pod_collect_to_vec(&bytes))
    })
}

fn layout_entry(buffer: &Buffer) -> wgpu::BindGroupLayoutEntry {
    let ty = match buffer.kind {
        Kind::Uniform => BufferBindingType::Uniform,
        kind => BufferBindingType::Storage { read_only: kind == Kind::ReadOnlyStorage },
    };
    wgpu::BindGroupLayoutEntry {
        binding: buffer.index,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    }
}

fn module(gpu: &Gpu, dispatch: &Dispatch) -> wgpu::ShaderModule {
    if dispatch.path.extension().is_some_and(|it| it == "wgsl") {
        let source = wgpu::ShaderSource::Wgsl(fs::read_to_string(&dispatch.path).unwrap().into());
        return gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    }
    let entry_point = wgpu::PassthroughShaderEntryPoint {
        name: dispatch.entry.as_str().into(),
        workgroup_size: dispatch.workgroup_size.into(),
    };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(bytemuck::pod_collect_to_vec(&fs::read(&dispatch.path).unwrap()).into()),
        entry_points: vec![entry_point].into(),
        ..Default::default()
    };
    // SAFETY: spirv-val has accepted it, and its layout is made from its own interface.
    unsafe { gpu.device.create_shader_module_passthrough(descriptor) }
}
