//! The worker for `spirv-wgpu`, and for `wgsl` on the newest wgpu.

use std::fs;

use super::Outcome;
use super::dispatch::Dispatch;
use crate::gpu::Gpu;
use crate::versions::wgpu_31::worker;

pub fn run(gpu: &Gpu, dispatch: &Dispatch) -> Outcome {
    match dispatch.path.extension().is_some_and(|it| it == "wgsl") {
        true => worker::run(gpu, dispatch),
        false => worker::run_module(gpu, dispatch, || pass_through(gpu, dispatch)),
    }
}

fn pass_through(gpu: &Gpu, dispatch: &Dispatch) -> wgpu::ShaderModule {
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
