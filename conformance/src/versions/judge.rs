//! One version of wgpu as the judge of a `wgsl` artifact.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use super::wgpu::naga::back::pipeline_constants::process_overrides;
use super::wgpu::{self, naga};
use super::{Gpu, typed};

static GPU: LazyLock<Gpu> = LazyLock::new(Gpu::noop);

/// Whether a device with every feature makes a module of it, and naga can make SPIR-V of that.
pub fn takes(artifact: &[u8]) -> Result<(), String> {
    let text = typed::adapt_wgsl(artifact);
    let source = wgpu::ShaderSource::Wgsl(text.as_str().into());
    let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
    GPU.catch(|| GPU.device.create_shader_module(descriptor))?;

    // A real device does the rest as it makes a pipeline.
    let module = naga::front::wgsl::parse_str(&text).map_err(|it| it.to_string())?;
    if module.overrides.iter().any(|(_, it)| it.init.is_none()) {
        return Ok(());
    }
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::all(),
    );
    let info = validator.validate(&module).map_err(|it| it.to_string())?;
    let (module, info) = process_overrides(&module, &info, None, &Default::default())
        .map_err(|it| it.to_string())?;
    // What the writer refuses depends on the device, but it must not panic.
    let write = || drop(naga::back::spv::write_vec(&module, &info, &Default::default(), None));
    catch_unwind(AssertUnwindSafe(write)).map_err(|_| "its SPIR-V writer panics".to_owned())
}
