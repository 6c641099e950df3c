//! Our HLSL, compiled by `dxc -spirv`, gives the values of the WGSL that it came from.

mod buffers;
mod compute;
mod textures;
mod varyings;

use std::fs;
use std::process::Command;

use conformance::gpu::Gpu;
use test_kit::{Project, Target, run};

/// The module of a source's one entry point, by way of HLSL.
fn through_hlsl(gpu: &Gpu, extension: &str, source: &str) -> wgpu::ShaderModule {
    let project = Project::new()
        .file(&format!("shaders/a.{extension}"), source)
        .settings("targets = ['hlsl']");
    let hlsl = project.build().assert_ok().artifact("a", Target::Hlsl);
    let (entry, spirv) = (&hlsl.usage.entry_points[0], project.path("a.spv"));
    let mut dxc = Command::new("dxc");
    dxc.args(["-spirv", "-fspv-target-env=vulkan1.2", "-fvk-use-dx-layout", "-E", &entry.name]);
    dxc.args(["-T", entry.profile.as_ref().unwrap(), "-Fo"]).args([&spirv, &hlsl.path]);
    let is_narrow = hlsl.usage.features.iter().any(|name| name == "NativeLowPrecision");
    run(dxc.args(is_narrow.then_some("-enable-16bit-types")))
        .unwrap_or_else(|said| panic!("{said}"));

    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&fs::read(spirv).unwrap());
    let [x, y, z] = entry.workgroup_size;
    let entry = wgpu::PassthroughShaderEntryPoint {
        name: entry.name.as_str().into(),
        workgroup_size: (x, y, z),
    };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(words.into()),
        entry_points: vec![entry].into(),
        ..Default::default()
    };
    // SAFETY: DXC has validated it, and the bindings have no gaps, so they are as wgpu numbers them.
    unsafe { gpu.device.create_shader_module_passthrough(descriptor) }
}
