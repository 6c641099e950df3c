//! wgpu 29. See `v31` for what each item is.

mod before_31;

use std::borrow::Cow;

pub use ::wgpu_29 as wgpu;
pub use before_31::*;

pub const VERSION: u32 = 29;

/// What this version has with no `enable`, and refuses in one.
pub const IMPLIED_EXTENSIONS: &[&str] = &["wgpu_binding_array", "wgpu_f64", "wgpu_per_vertex"];

pub const RAY_TRACING_PIPELINES: Option<wgpu::Features> = None;

pub fn limit<'a>(limits: &'a mut wgpu::Limits, name: &str) -> Option<&'a mut u32> {
    Some(match name {
        "max_task_workgroup_total_count" | "max_mesh_workgroup_total_count" => {
            &mut limits.max_task_mesh_workgroup_total_count
        }
        "max_task_workgroups_per_dimension" | "max_mesh_workgroups_per_dimension" => {
            &mut limits.max_task_mesh_workgroups_per_dimension
        }
        _ => return None,
    })
}

pub fn mapped(buffer: &wgpu::Buffer) -> Option<wgpu::BufferView> {
    Some(buffer.get_mapped_range(..))
}

/// This version panics at a buffer that it refused, so the usual reason for that is checked here.
pub fn mapped_at_creation(
    device: &wgpu::Device,
    buffer: &wgpu::Buffer,
) -> Option<wgpu::BufferViewMut> {
    (buffer.size() <= device.limits().max_buffer_size).then(|| buffer.get_mapped_range_mut(..))
}

/// A layout with no attributes cannot stand for an empty slot, since
/// this version then moves the later layouts down a slot, and not their buffers.
pub fn vertex_buffers(
    mut slots: Vec<Option<wgpu::VertexBufferLayout<'_>>>,
) -> Result<Vec<wgpu::VertexBufferLayout<'_>>, String> {
    while slots.pop_if(|slot| slot.is_none()).is_some() {}
    let all: Option<_> = slots.into_iter().collect();
    all.ok_or_else(|| "an empty slot before a vertex buffer needs wgpu 30".to_owned())
}

pub fn passthrough<'a>(
    _entry_points: impl Iterator<Item = Cow<'a, str>>,
    num_workgroups: (u32, u32, u32),
) -> wgpu::ShaderModuleDescriptorPassthrough<'a> {
    wgpu::ShaderModuleDescriptorPassthrough { num_workgroups, ..Default::default() }
}
