//! Opens a device that can run the shaders.

use wgpu::{Backend, Features};

use crate::{Result, shaders};

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

pub fn open(
    instance: &wgpu::Instance,
    compatible_surface: Option<&wgpu::Surface>,
    passthrough: bool,
) -> Result<Gpu> {
    let wanted = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
    let mut required_features = shaders::REQUIREMENTS.features();
    if passthrough {
        if adapter.get_info().backend != Backend::Vulkan {
            return Err("`--passthrough` needs Vulkan".into());
        }
        // With this feature, pipelines take the `spirv-wgpu` artifacts in place of WGSL.
        required_features |= Features::PASSTHROUGH_SHADERS;
    }
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features,
        required_limits: shaders::REQUIREMENTS.limits(wgpu::Limits::default()),
        ..Default::default()
    }))?;
    Ok(Gpu { adapter, device, queue })
}
