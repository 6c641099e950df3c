//! What a shader asks of wgpu: its features and its limits.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use shader_runtime::{Access, Count, ResourceKind, Scalar, Stage, Target};

use super::costs::{costs, storage_features};
use super::obstacles::obstacle;
use super::{EntryPlan, GroupItem, Part, ShaderPlan, locations};
use crate::bindings::data::min_binding_size;
use crate::model::interface::{Declaration, EntryPoint, Resource, Varying};
use crate::model::needs::Feature;
use crate::model::needs::Limit::{self, *};
use crate::model::problem::Problem;

const NO_COMMON_TYPES: &str = "its variants differ in their types. Take it from the module of one \
    shape, or start the pipeline with `for_variant`";

#[derive(Default)]
pub struct Requirements {
    pub features: BTreeSet<Feature>,
    pub limits: BTreeMap<Limit, u32>,
}

impl Requirements {
    pub fn add(&mut self, other: &Self) {
        self.features.extend(&other.features);
        other.limits.iter().for_each(|(limit, needed)| self.raise(*limit, *needed));
    }

    fn raise(&mut self, limit: Limit, needed: u32) {
        let most = self.limits.entry(limit).or_default();
        *most = needed.max(*most);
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
    warned: HashSet<Limit>,
}

impl WgpuPlan {
    pub fn new(shader: &ShaderPlan, groups: &[GroupItem]) -> Self {
        let mut targets = shader.shader.artifacts.iter().map(|artifact| artifact.target);
        let is_built = targets.any(|target| matches!(target, Target::Wgsl | Target::SpirvWgpu));
        let mut plan = Self { is_built, ..Self::default() };
        plan.requirements.features.extend(&shader.interface.wgpu_features);
        for (id, _) in &shader.groups {
            plan.add_group(shader, &groups[*id]);
        }
        let mut counted = HashSet::new();
        for (point, entry) in shader.interface.entry_points.iter().zip(&shader.entries) {
            let own: Vec<_> = entry.groups.iter().map(|(id, _)| &groups[*id]).collect();
            if counted.insert(entry.groups.iter().map(|(id, _)| id).collect::<Vec<_>>()) {
                plan.add_layout(&own);
            }
            plan.add_entry(shader, point, entry, &own);
            let has_no_types = shader.is_whole() && !shader.whole.has_common_interface();
            plan.obstacles.push(match has_no_types && is_built {
                true => Some(NO_COMMON_TYPES.to_owned()),
                false => obstacle(is_built, entry, &own),
            });
        }
        let shapes = shader.whole.shapes.as_ref();
        if matches!(shader.part, Part::AllForms)
            && shapes.is_some_and(|it| !it.has_union && it.named.is_empty())
        {
            plan.add_all_forms(shader);
        }
        if !is_built || !shader.is_whole() && shader.whole.has_common_interface() {
            plan.warnings.clear();
        }
        plan
    }

    /// Enough for any variant, where their shapes are too many to count each.
    fn add_all_forms(&mut self, shader: &ShaderPlan) {
        let groups = shader.interface.resources.chunk_by(|a, b| a.group == b.group).map(|forms| {
            // No variant has two forms of one binding, so those that count alike count once.
            let (mut resources, mut seen) = (forms.to_vec(), HashSet::new());
            resources.retain(|it| {
                seen.insert((it.binding, costs(it, Stage::Vertex), it.dynamic_offset))
            });
            let (ident, signature, sampler_bindings) =
                (String::new(), String::new(), vec![None; resources.len()]);
            GroupItem {
                module: shader.home,
                ident,
                index: forms[0].group,
                shader: 0,
                resources,
                sampler_bindings,
                signature,
                foreign: None,
            }
        });
        let groups: Vec<_> = groups.collect();
        groups.iter().for_each(|group| self.add_group(shader, group));
        // What is said of all forms together may be true of no variant.
        self.warnings.retain(|warning| !warning.message.starts_with("wgpu cannot bind"));
        let groups = Vec::from_iter(&groups);
        self.add_layout(&groups);
        for point in &shader.whole.interface.entry_points {
            let entry = EntryPlan {
                vertex_buffers: vec![(0, false); point.inputs.len()],
                ..EntryPlan::default()
            };
            self.add_entry(shader, point, &entry, &groups);
        }
    }

    fn need(&mut self, limit: Limit, needed: u64, cause: &Declaration) {
        let (name, needed) = (limit.name(), u32::try_from(needed).unwrap_or(u32::MAX));
        if needed > 0 {
            self.requirements.raise(limit, needed);
        }
        if let Some(default) = limit.warns_past().filter(|default| needed > *default)
            && self.warned.insert(limit)
        {
            let message = format!("`{}` is past wgpu's default `{name}` of {default}", cause.name);
            let problem =
                Problem::new(message).label(cause.place.clone(), format!("needs {needed}"));
            self.warnings.push(problem.help("ask the device for `REQUIREMENTS.limits(…)`"));
        }
    }

    fn add_group(&mut self, shader: &ShaderPlan, group: &GroupItem) {
        if let Some((Resource { declaration, .. }, reason)) = group.obstacle() {
            let message = format!("wgpu cannot bind `{}`: {reason}", declaration.name);
            self.warnings.push(Problem::new(message).at(declaration.place.clone()));
        }
        for (resource, sampler) in group.resources.iter().zip(&group.sampler_bindings) {
            let (cause, last) = (&resource.declaration, sampler.unwrap_or(resource.binding));
            self.need(BindGroups, u64::from(group.index) + 1, cause);
            self.need(BindingsPerBindGroup, u64::from(last) + 1, cause);
            self.add_features(resource);
        }
        for resource in shader.interface.resources.iter().filter(|it| it.group == group.index) {
            let size = resource.ty.as_ref().map_or(0, |ty| min_binding_size(shader.interface, ty));
            let limit = match resource.kind {
                ResourceKind::UniformBuffer => UniformBufferBindingSize,
                _ => StorageBufferBindingSize,
            };
            self.need(limit, size, &resource.declaration);
            self.need(BufferSize, size, &resource.declaration);
        }
    }

    /// What the layout needs, whether or not a function uses the resource.
    fn add_features(&mut self, resource: &Resource) {
        let access = match resource.kind {
            ResourceKind::StorageBuffer(access) => access,
            ResourceKind::StorageTexture(texture) => {
                self.requirements.features.extend(storage_features(texture));
                texture.access
            }
            _ => Access::Read,
        };
        if resource.count != Count::One {
            self.requirements.features.extend(Feature::for_array_of(resource.kind));
        }
        if access != Access::Read && resource.visibility.contains(Stage::Vertex) {
            self.requirements.features.extend([Feature::VertexWritableStorage]);
        }
    }

    /// Counts the resources of one pipeline layout as wgpu does.
    fn add_layout(&mut self, groups: &[&GroupItem]) {
        let mut totals = HashMap::<_, u64>::new();
        for resource in groups.iter().flat_map(|group| &group.resources) {
            let stages = [Stage::Vertex, Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh];
            let stages = stages.into_iter().filter(|stage| resource.visibility.contains(*stage));
            let per_stage = stages.flat_map(|stage| {
                costs(resource, stage).into_iter().map(move |cost| (Some(stage), cost))
            });
            let dynamic = resource.dynamic_offset.then_some(match resource.kind {
                ResourceKind::UniformBuffer => DynamicUniformBuffers,
                _ => DynamicStorageBuffers,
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
        let (interface, cause) = (shader.interface, &point.declaration);
        let end = |varying: &Varying| locations(varying).last().map_or(0, |it| u64::from(it) + 1);
        let (outputs, inputs) = (&point.outputs, point.inputs.iter().flat_map(|it| &it.varyings));
        match point.stage {
            Stage::Vertex => {
                let buffers = entry.vertex_buffers.len() as u64;
                self.need(VertexBuffers, buffers, cause);
                // Metal has vertex buffers and bound ones in one table.
                let resources = groups.iter().flat_map(|group| &group.resources);
                let seen = resources.filter(|it| it.visibility.contains(Stage::Vertex));
                let bound = seen
                    .flat_map(|it| costs(it, Stage::Vertex))
                    .filter(|it| it.0 == BuffersAndAccelerationStructures);
                self.need(BuffersAndAccelerationStructures, buffers + bound.count() as u64, cause);
                for input in inputs {
                    self.need(VertexAttributes, end(input), &input.declaration);
                    if input.scalar == Scalar::F64 {
                        self.requirements.features.extend([Feature::VertexAttribute64bit]);
                    }
                }
                let limit = InterStageShaderVariables;
                outputs.iter().for_each(|it| self.need(limit, end(it), &it.declaration));
            }
            Stage::Fragment => {
                let limit = ColorAttachments;
                outputs.iter().for_each(|it| self.need(limit, end(it), &it.declaration));
            }
            Stage::Compute => {
                let axes = [ComputeWorkgroupSizeX, ComputeWorkgroupSizeY, ComputeWorkgroupSizeZ];
                self.add_workgroups(shader, point, ComputeInvocationsPerWorkgroup, axes);
            }
            Stage::Task => {
                let axes = [TaskInvocationsPerDimension; 3];
                self.add_workgroups(shader, point, TaskInvocationsPerWorkgroup, axes);
                self.need(TaskPayloadSize, interface.meshes.payload_size.into(), cause);
            }
            Stage::Mesh => {
                let axes = [MeshInvocationsPerDimension; 3];
                self.add_workgroups(shader, point, MeshInvocationsPerWorkgroup, axes);
                self.need(TaskPayloadSize, interface.meshes.payload_size.into(), cause);
                self.need(MeshOutputVertices, interface.meshes.vertices.into(), cause);
                self.need(MeshOutputPrimitives, interface.meshes.primitives.into(), cause);
                let limit = InterStageShaderVariables;
                outputs.iter().for_each(|it| self.need(limit, end(it), &it.declaration));
            }
            _ => {}
        }
        for immediates in &interface.immediates {
            let size = shader.immediate_size(&immediates.ty);
            self.need(ImmediateSize, size, &immediates.declaration);
            self.requirements.features.extend([Feature::Immediates]);
        }
    }

    fn add_workgroups(
        &mut self,
        shader: &ShaderPlan,
        point: &EntryPoint,
        total: Limit,
        axes: [Limit; 3],
    ) {
        let cause = &point.declaration;
        let built = shader.shader.artifacts.iter().flat_map(|it| &it.usage.entry_points);
        for built in built.filter(|it| it.source_name == cause.name && it.stage == point.stage) {
            let size = built.workgroup_size.map(u64::from);
            self.need(total, size.into_iter().fold(1, u64::saturating_mul), cause);
            axes.into_iter().zip(size).for_each(|(axis, size)| self.need(axis, size, cause));
        }
        self.need(ComputeWorkgroupStorageSize, shader.interface.workgroup_memory.into(), cause);
    }
}
