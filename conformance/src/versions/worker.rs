//! The worker for `wgsl`, on one version of wgpu.

use std::fs;

use super::wgpu::util::{BufferInitDescriptor, DeviceExt};
use super::wgpu::{self, BindingType, BufferBindingType, BufferUsages};
use super::{Gpu, typed};
use crate::run::Outcome;
use crate::run::dispatch::{Buffer, Dispatch, Kind};

pub fn run(gpu: &Gpu, dispatch: &Dispatch) -> Outcome {
    run_module(gpu, dispatch, || {
        let text = typed::adapt_wgsl(&fs::read(&dispatch.path).unwrap());
        let source = wgpu::ShaderSource::Wgsl(text.into());
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    })
}

pub fn run_module(
    gpu: &Gpu,
    dispatch: &Dispatch,
    module: impl FnOnce() -> wgpu::ShaderModule,
) -> Outcome {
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
        let (module, bound) = (module(), bound.collect::<Vec<_>>());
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
