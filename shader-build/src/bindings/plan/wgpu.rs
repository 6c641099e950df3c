//! What a shader asks of wgpu: its features and its limits.

use std::collections::{BTreeMap, BTreeSet};

use shader_runtime::{
    Access, Count, ResourceKind, Scalar, Stage, StorageFormat, StorageTextureType, Target,
    UNSIZED_ARRAY_LENGTH,
};

use super::obstacles::obstacle;
use super::{EntryPlan, GroupItem, ShaderPlan, locations};
use crate::bindings::data::min_binding_size;
use crate::model::interface::{Declaration, EntryPoint, Resource, Varying};
use crate::model::problem::Problem;

/// A field of `wgpu::Limits`, with its default. Zero stands for no warning: a feature goes with
/// that limit, or another limit has warned already.
type Limit = (&'static str, u32);

const SAMPLED_TEXTURES: Limit = ("max_sampled_textures_per_shader_stage", 16);
const SAMPLERS: Limit = ("max_samplers_per_shader_stage", 16);
const UNIFORM_BUFFERS: Limit = ("max_uniform_buffers_per_shader_stage", 12);
const STORAGE_BUFFERS: Limit = ("max_storage_buffers_per_shader_stage", 8);
const STORAGE_TEXTURES: Limit = ("max_storage_textures_per_shader_stage", 4);
const STRUCTURES: Limit = ("max_acceleration_structures_per_shader_stage", 0);
const BUFFERS: Limit = ("max_buffers_and_acceleration_structures_per_shader_stage", 28);
const ELEMENTS: Limit = ("max_binding_array_elements_per_shader_stage", 0);
const SAMPLER_ELEMENTS: Limit = ("max_binding_array_sampler_elements_per_shader_stage", 0);
const STRUCTURE_ELEMENTS: Limit =
    ("max_binding_array_acceleration_structure_elements_per_shader_stage", 0);

#[derive(Default)]
pub struct Requirements {
    pub features: BTreeSet<String>,
    pub limits: BTreeMap<&'static str, u32>,
}

impl Requirements {
    pub fn add(&mut self, other: &Self) {
        self.features.extend(other.features.iter().cloned());
        other.limits.iter().for_each(|(name, needed)| self.raise(name, *needed));
    }

    fn raise(&mut self, name: &'static str, needed: u32) {
        let limit = self.limits.entry(name).or_default();
        *limit = needed.max(*limit);
    }
}

#[derive(Default)]
pub struct WgpuPlan {
    /// Whether the shader has a target that wgpu takes.
    pub is_built: bool,
    pub requirements: Requirements,
    /// For each entry point, why wgpu cannot run it, if it cannot.
    pub obstacles: Vec<Option<String>>,
    pub warnings: Vec<Problem>,
    warned: BTreeSet<&'static str>,
}

impl WgpuPlan {
    pub fn new(shader: &ShaderPlan, groups: &[GroupItem]) -> Self {
        let mut targets = shader.shader.artifacts.iter().map(|artifact| artifact.target);
        let is_built = targets.any(|target| matches!(target, Target::Wgsl | Target::SpirvWgpu));
        let mut plan = Self { is_built, ..Self::default() };
        plan.requirements.features.extend(shader.interface.wgpu_features.iter().cloned());
        for (id, _) in &shader.groups {
            plan.add_group(shader, &groups[*id]);
        }
        let mut counted = BTreeSet::new();
        for (point, entry) in shader.interface.entry_points.iter().zip(&shader.entries) {
            let own: Vec<_> = entry.groups.iter().map(|(id, _)| &groups[*id]).collect();
            if counted.insert(entry.groups.iter().map(|(id, _)| id).collect::<Vec<_>>()) {
                plan.add_layout(&own);
            }
            plan.add_entry(shader, point, entry, &own);
            plan.obstacles.push(obstacle(is_built, entry, &own));
        }
        if !is_built {
            plan.warnings.clear();
        }
        plan
    }

    fn need(&mut self, (name, default): Limit, needed: u64, cause: &Declaration) {
        let needed = u32::try_from(needed).unwrap_or(u32::MAX);
        if needed > 0 {
            self.requirements.raise(name, needed);
        }
        if default > 0 && needed > default && self.warned.insert(name) {
            let message = format!("`{}` is past wgpu's default `{name}` of {default}", cause.name);
            let problem =
                Problem::new(message).label(cause.place.clone(), format!("needs {needed}"));
            self.warnings.push(problem.help("ask the device for `REQUIREMENTS.limits(…)`"));
        }
    }

    fn need_features(&mut self, names: &[&str]) {
        self.requirements.features.extend(names.iter().map(|&name| name.to_owned()));
    }

    fn add_group(&mut self, shader: &ShaderPlan, group: &GroupItem) {
        if let Some((Resource { declaration, .. }, reason)) = group.obstacle() {
            let message = format!("wgpu cannot bind `{}`: {reason}", declaration.name);
            self.warnings.push(Problem::new(message).at(declaration.place.clone()));
        }
        for (resource, sampler) in group.resources.iter().zip(&group.sampler_bindings) {
            let (cause, last) = (&resource.declaration, sampler.unwrap_or(resource.binding));
            self.need(("max_bind_groups", 4), u64::from(group.index) + 1, cause);
            self.need(("max_bindings_per_bind_group", 1000), u64::from(last) + 1, cause);
            self.add_features(resource);
        }
        for resource in shader.interface.resources.iter().filter(|it| it.group == group.index) {
            let size = resource.ty.as_ref().map_or(0, |ty| min_binding_size(&shader.interface, ty));
            let limit = match resource.kind {
                ResourceKind::UniformBuffer => ("max_uniform_buffer_binding_size", 64 << 10),
                _ => ("max_storage_buffer_binding_size", 128 << 20),
            };
            self.need(limit, size, &resource.declaration);
            self.need(("max_buffer_size", 256 << 20), size, &resource.declaration);
        }
    }

    /// What the layout needs, whether or not a function uses the resource.
    fn add_features(&mut self, resource: &Resource) {
        const STORAGE_ARRAY: &str = "STORAGE_RESOURCE_BINDING_ARRAY";
        let (access, array_features): (_, &[_]) = match resource.kind {
            ResourceKind::UniformBuffer => (Access::Read, &["BUFFER_BINDING_ARRAY"]),
            ResourceKind::StorageBuffer(access) => {
                (access, &["BUFFER_BINDING_ARRAY", STORAGE_ARRAY])
            }
            ResourceKind::StorageTexture(texture) => {
                self.need_features(storage_features(texture));
                (texture.access, &["TEXTURE_BINDING_ARRAY", STORAGE_ARRAY])
            }
            ResourceKind::AccelerationStructure { .. } => {
                (Access::Read, &["ACCELERATION_STRUCTURE_BINDING_ARRAY"])
            }
            _ => (Access::Read, &["TEXTURE_BINDING_ARRAY"]),
        };
        if resource.count != Count::One {
            self.need_features(array_features);
        }
        if access != Access::Read && resource.visibility.contains(Stage::Vertex) {
            self.need_features(&["VERTEX_WRITABLE_STORAGE"]);
        }
    }

    /// Counts the resources of one pipeline layout as wgpu does.
    fn add_layout(&mut self, groups: &[&GroupItem]) {
        let mut totals = BTreeMap::<_, u64>::new();
        for resource in groups.iter().flat_map(|group| &group.resources) {
            let stages = [Stage::Vertex, Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh];
            let stages = stages.into_iter().filter(|stage| resource.visibility.contains(*stage));
            let per_stage = stages.flat_map(|stage| {
                costs(resource, stage).into_iter().map(move |cost| (Some(stage), cost))
            });
            let dynamic = resource.dynamic_offset.then_some(match resource.kind {
                ResourceKind::UniformBuffer => {
                    ("max_dynamic_uniform_buffers_per_pipeline_layout", 8)
                }
                _ => ("max_dynamic_storage_buffers_per_pipeline_layout", 4),
            });
            for (stage, (limit, count)) in per_stage.chain(dynamic.map(|it| (None, (it, 1)))) {
                let total = totals.entry((stage, limit)).or_default();
                *total += u64::from(count);
                self.need(limit, *total, &resource.declaration);
            }
        }
    }

    fn add_entry(
        &mut self,
        shader: &ShaderPlan,
        point: &EntryPoint,
        entry: &EntryPlan,
        groups: &[&GroupItem],
    ) {
        let (interface, cause) = (&shader.interface, &point.declaration);
        let end = |varying: &Varying| locations(varying).last().map_or(0, |it| u64::from(it) + 1);
        let (outputs, inputs) = (&point.outputs, point.inputs.iter().flat_map(|it| &it.varyings));
        match point.stage {
            Stage::Vertex => {
                let buffers = entry.vertex_buffers.len() as u64;
                self.need(("max_vertex_buffers", 8), buffers, cause);
                // Metal has vertex buffers and bound ones in one table.
                let resources = groups.iter().flat_map(|group| &group.resources);
                let seen = resources.filter(|it| it.visibility.contains(Stage::Vertex));
                let bound =
                    seen.flat_map(|it| costs(it, Stage::Vertex)).filter(|it| it.0 == BUFFERS);
                self.need(BUFFERS, buffers + bound.count() as u64, cause);
                for input in inputs {
                    self.need(("max_vertex_attributes", 16), end(input), &input.declaration);
                    if input.scalar == Scalar::F64 {
                        self.need_features(&["VERTEX_ATTRIBUTE_64BIT"]);
                    }
                }
                let limit = ("max_inter_stage_shader_variables", 16);
                outputs.iter().for_each(|it| self.need(limit, end(it), &it.declaration));
            }
            Stage::Fragment => {
                let limit = ("max_color_attachments", 8);
                outputs.iter().for_each(|it| self.need(limit, end(it), &it.declaration));
            }
            Stage::Compute => {
                let artifacts = shader.shader.artifacts.iter();
                let built = artifacts.flat_map(|artifact| &artifact.usage.entry_points);
                for size in
                    built.filter(|it| it.source_name == cause.name).map(|it| it.workgroup_size)
                {
                    let [x, y, z] = size.map(u64::from);
                    let all = x.saturating_mul(y).saturating_mul(z);
                    self.need(("max_compute_invocations_per_workgroup", 256), all, cause);
                    self.need(("max_compute_workgroup_size_x", 256), x, cause);
                    self.need(("max_compute_workgroup_size_y", 256), y, cause);
                    self.need(("max_compute_workgroup_size_z", 64), z, cause);
                }
                let memory = interface.workgroup_memory.into();
                self.need(("max_compute_workgroup_storage_size", 16384), memory, cause);
            }
            _ => {}
        }
        for immediates in &interface.immediates {
            let size = shader.immediate_size(&immediates.ty);
            self.need(("max_immediate_size", 0), size, &immediates.declaration);
            self.need_features(&["IMMEDIATES"]);
        }
    }
}

/// The limits that `resource` counts towards in `stage`, and by how much.
fn costs(resource: &Resource, stage: Stage) -> Vec<(Limit, u32)> {
    use ResourceKind as Kind;
    let length = match resource.count {
        Count::One => None,
        Count::Array(length) => Some(length),
        _ => Some(UNSIZED_ARRAY_LENGTH),
    };
    let limits = match (resource.kind, length, stage) {
        (Kind::Sampler(_), Some(_), _) => vec![ELEMENTS, SAMPLER_ELEMENTS],
        (Kind::CombinedSampler(..), Some(_), _) => vec![ELEMENTS, ELEMENTS, SAMPLER_ELEMENTS],
        (Kind::AccelerationStructure { .. }, Some(_), _) => vec![ELEMENTS, STRUCTURE_ELEMENTS],
        (_, Some(_), _) => vec![ELEMENTS],
        (Kind::UniformBuffer, ..) => vec![UNIFORM_BUFFERS, BUFFERS],
        (Kind::StorageBuffer(_), _, Stage::Vertex) => {
            vec![STORAGE_BUFFERS, BUFFERS, ("max_storage_buffers_in_vertex_stage", 0)]
        }
        (Kind::StorageBuffer(_), _, Stage::Fragment) => {
            vec![STORAGE_BUFFERS, BUFFERS, ("max_storage_buffers_in_fragment_stage", 0)]
        }
        (Kind::StorageBuffer(_), ..) => vec![STORAGE_BUFFERS, BUFFERS],
        (Kind::StorageTexture(_), _, Stage::Vertex) => {
            vec![STORAGE_TEXTURES, ("max_storage_textures_in_vertex_stage", 0)]
        }
        (Kind::StorageTexture(_), _, Stage::Fragment) => {
            vec![STORAGE_TEXTURES, ("max_storage_textures_in_fragment_stage", 0)]
        }
        (Kind::StorageTexture(_), ..) => vec![STORAGE_TEXTURES],
        (Kind::Sampler(_), ..) => vec![SAMPLERS],
        (Kind::CombinedSampler(..), ..) => vec![SAMPLED_TEXTURES, SAMPLERS],
        (Kind::ExternalTexture, ..) => {
            [&[SAMPLED_TEXTURES; 4][..], &[SAMPLERS, UNIFORM_BUFFERS, BUFFERS]].concat()
        }
        (Kind::AccelerationStructure { .. }, ..) => vec![STRUCTURES, BUFFERS],
        _ => vec![SAMPLED_TEXTURES],
    };
    limits.into_iter().map(|limit| (limit, length.unwrap_or(1))).collect()
}

/// What a storage texture needs beyond WebGPU's own formats and accesses.
fn storage_features(texture: StorageTextureType) -> &'static [&'static str] {
    use StorageFormat::*;
    const ADAPTER: &str = "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES";
    let Some(format) = texture.format else { return &[] };
    match (format, texture.access) {
        (R64Uint, _) => &["TEXTURE_INT64_ATOMIC"],
        (R32Uint | R32Sint | R32Float, _) => &[],
        (Bgra8Unorm, Access::Write) => &["BGRA8UNORM_STORAGE"],
        (Bgra8Unorm, _) => &["BGRA8UNORM_STORAGE", ADAPTER],
        (R16Unorm | R16Snorm | Rg16Unorm | Rg16Snorm | Rgba16Unorm | Rgba16Snorm, _) => {
            &["TEXTURE_FORMAT_16BIT_NORM", ADAPTER]
        }
        (_, Access::Read | Access::Write)
            if format.name().starts_with("rgba") || format.name().starts_with("rg32") =>
        {
            &[]
        }
        _ => &[ADAPTER],
    }
}
