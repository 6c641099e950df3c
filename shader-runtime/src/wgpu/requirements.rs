//! What shaders ask of a device.

use super::{compat, wgpu};

/// The features and limits that shaders need. Each shader's module has a `REQUIREMENTS`, and the
/// top of the bindings has one for all of them.
#[derive(Clone, Copy, Debug)]
pub struct Requirements {
    features: &'static [&'static str],
    limits: &'static [(&'static str, u32)],
}

impl Requirements {
    #[doc(hidden)]
    pub const fn new(
        features: &'static [&'static str],
        limits: &'static [(&'static str, u32)],
    ) -> Self {
        Self { features, limits }
    }

    /// For a device's `required_features`.
    pub fn features(&self) -> wgpu::Features {
        let feature = |name| {
            wgpu::Features::from_name(name)
                .unwrap_or_else(|| panic!("wgpu {} has no feature `{name}`", compat::VERSION))
        };
        self.features.iter().fold(wgpu::Features::empty(), |all, name| all | feature(name))
    }

    /// For a device's `required_limits`: `base`, raised wherever the shaders need more.
    ///
    /// wgpu's default for each limit of mesh shaders is 0, and no shader says how many workgroups a
    /// draw has. So with a mesh shader, they are at least what wgpu recommends as the minimum.
    pub fn limits(&self, mut base: wgpu::Limits) -> wgpu::Limits {
        if self.features().contains(wgpu::Features::EXPERIMENTAL_MESH_SHADER) {
            let least = base.clone().using_recommended_minimum_mesh_shader_values();
            base = base.or_better_values_from(&least);
        }
        for &(name, needed) in self.limits {
            raise(&mut base, name, needed);
        }
        base
    }

    /// Whether an adapter or a device with these features and limits can run the shaders.
    pub fn are_met_by(&self, features: wgpu::Features, limits: &wgpu::Limits) -> bool {
        features.contains(self.features()) && self.limits(limits.clone()) == *limits
    }
}

macro_rules! limits {
    ($($limit:ident)*) => {
        fn raise(limits: &mut wgpu::Limits, name: &str, needed: u32) {
            match name {
                $(stringify!($limit) => limits.$limit = limits.$limit.max(needed.into()),)*
                _ => {
                    if let Some(limit) = compat::limit(limits, name) {
                        *limit = needed.max(*limit);
                    }
                }
            }
        }
    };
}
limits! {
    max_bind_groups
    max_bindings_per_bind_group
    max_dynamic_uniform_buffers_per_pipeline_layout
    max_dynamic_storage_buffers_per_pipeline_layout
    max_sampled_textures_per_shader_stage
    max_samplers_per_shader_stage
    max_uniform_buffers_per_shader_stage
    max_storage_buffers_per_shader_stage
    max_storage_textures_per_shader_stage
    max_acceleration_structures_per_shader_stage
    max_binding_array_elements_per_shader_stage
    max_binding_array_sampler_elements_per_shader_stage
    max_binding_array_acceleration_structure_elements_per_shader_stage
    max_uniform_buffer_binding_size
    max_storage_buffer_binding_size
    max_buffer_size
    max_vertex_buffers
    max_vertex_attributes
    max_inter_stage_shader_variables
    max_color_attachments
    max_compute_workgroup_storage_size
    max_compute_invocations_per_workgroup
    max_compute_workgroup_size_x
    max_compute_workgroup_size_y
    max_compute_workgroup_size_z
    max_immediate_size
    max_task_invocations_per_workgroup
    max_task_invocations_per_dimension
    max_task_payload_size
    max_mesh_invocations_per_workgroup
    max_mesh_invocations_per_dimension
    max_mesh_output_vertices
    max_mesh_output_primitives
}
