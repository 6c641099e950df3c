//! What wgpu 30 and 31 have in common, and 29 does otherwise.

use std::borrow::Cow;

use super::wgpu::{self, VertexBufferLayout};

pub const RAY_TRACING_PIPELINES: Option<wgpu::Features> =
    Some(wgpu::Features::EXPERIMENTAL_RAY_TRACING_PIPELINES);

pub(super) fn limit_since_30<'a>(limits: &'a mut wgpu::Limits, name: &str) -> Option<&'a mut u32> {
    Some(match name {
        "max_buffers_and_acceleration_structures_per_shader_stage" => {
            &mut limits.max_buffers_and_acceleration_structures_per_shader_stage
        }
        "max_task_workgroup_total_count" => &mut limits.max_task_workgroup_total_count,
        "max_task_workgroups_per_dimension" => &mut limits.max_task_workgroups_per_dimension,
        "max_mesh_workgroup_total_count" => &mut limits.max_mesh_workgroup_total_count,
        "max_mesh_workgroups_per_dimension" => &mut limits.max_mesh_workgroups_per_dimension,
        _ => return None,
    })
}

/// All the bytes of a buffer that is mapped.
pub fn mapped(buffer: &wgpu::Buffer) -> Option<wgpu::BufferView> {
    buffer.get_mapped_range(..).ok()
}

/// The same for writing, unless wgpu refused the buffer.
pub fn mapped_at_creation(_: &wgpu::Device, buffer: &wgpu::Buffer) -> Option<wgpu::BufferViewMut> {
    buffer.get_mapped_range_mut(..).ok()
}

/// For a pipeline's `buffers`.
pub fn vertex_buffers(
    slots: Vec<Option<VertexBufferLayout<'_>>>,
) -> Result<Vec<Option<VertexBufferLayout<'_>>>, String> {
    Ok(slots)
}

/// A module that is passed through, still without its code. Only Metal reads the size.
pub fn passthrough<'a>(
    entry_points: impl Iterator<Item = Cow<'a, str>>,
    workgroup_size: (u32, u32, u32),
) -> wgpu::ShaderModuleDescriptorPassthrough<'a> {
    let each = entry_points.map(|name| wgpu::PassthroughShaderEntryPoint { name, workgroup_size });
    wgpu::ShaderModuleDescriptorPassthrough { entry_points: each.collect(), ..Default::default() }
}
