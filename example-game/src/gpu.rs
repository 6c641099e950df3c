//! Opens a device that can run the shaders.

use wgpu::{Backend, Features};

use crate::{Result, shaders};

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

pub async fn open(
    instance: &wgpu::Instance,
    compatible_surface: Option<&wgpu::Surface<'_>>,
    passthrough: bool,
) -> Result<Gpu> {
    let wanted = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
    let adapter = instance.request_adapter(&wanted).await?;
    let mut required_features = shaders::REQUIREMENTS.features();
    if passthrough {
        if adapter.get_info().backend != Backend::Vulkan {
            return Err("`--passthrough` needs Vulkan".into());
        }
        // With this feature, pipelines take the `spirv-wgpu` artifacts in place of WGSL.
        required_features |= Features::PASSTHROUGH_SHADERS;
    }
    let descriptor = wgpu::DeviceDescriptor {
        required_features,
        required_limits: shaders::REQUIREMENTS.limits(wgpu::Limits::default()),
        ..Default::default()
    };
    let (device, queue) = adapter.request_device(&descriptor).await?;
    Ok(Gpu { adapter, device, queue })
}
