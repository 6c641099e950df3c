//! Bind groups and their layouts.
//!
//! Nothing here keeps a layout: wgpu hands out one for each set of entries on a device for as long
//! as it is in use, and a cache of ours would keep every device alive for ever.

use core::marker::PhantomData;
use core::num::{NonZeroU32, NonZeroU64};
use std::borrow::Cow;

use super::pass::Pass;
use super::wgpu;
use super::{BufferRange, DynamicRange, ExternalTexture, compat, texture};
use crate::{
    Access, Count, GroupLayout, Resource, ResourceKind, Stage, Stages, UNSIZED_ARRAY_LENGTH,
};

/// A generated `GroupN`. Only bindings implement it.
pub trait Group: 'static {
    /// Its index and its resources.
    const LAYOUT: &'static GroupLayout;
}

/// A group with its dynamic offsets, as `group.at(…)` gives it.
#[derive(Debug)]
#[must_use = "this sets nothing until it is given to `bind`, or `set` is called"]
pub struct GroupAt<'a, G, const OFFSETS: usize> {
    raw: &'a wgpu::BindGroup,
    offsets: [u32; OFFSETS],
    group: PhantomData<G>,
}

impl<'a, G: Group, const OFFSETS: usize> GroupAt<'a, G, OFFSETS> {
    #[doc(hidden)]
    pub fn new(raw: &'a wgpu::BindGroup, offsets: [u32; OFFSETS]) -> Self {
        Self { raw, offsets, group: PhantomData }
    }

    /// Sets the group at its own index.
    pub fn set(&self, pass: &mut impl Pass) {
        pass.bind_group(G::LAYOUT.index, self.raw, &self.offsets);
    }
}

/// A generated `GroupNOptions`, which has a field for each resource that any variant declares in
/// that group. Where the two stages are of different shaders, give a pair of them.
pub trait GroupOptions<'a> {
    /// The index of the group.
    const INDEX: u32;

    #[doc(hidden)]
    fn offer(self, group: &mut GroupWriter<'a>);
}

impl<'a, A: GroupOptions<'a>, B: GroupOptions<'a>> GroupOptions<'a> for (A, B) {
    const INDEX: u32 = {
        assert!(A::INDEX == B::INDEX, "these options are for two different groups");
        A::INDEX
    };

    fn offer(self, group: &mut GroupWriter<'a>) {
        self.0.offer(group);
        self.1.offer(group);
    }
}

/// A group with the resources of one variant, as `pipeline.group(…)` gives it. It serves every
/// pipeline whose variants declare the same in that group, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct VariantGroup {
    pub(super) raw: wgpu::BindGroup,
    pub(super) index: u32,
}

impl VariantGroup {
    /// Sets it at its own index, with one offset for each dynamic buffer, in the order of bindings.
    pub fn set(&self, pass: &mut impl Pass, offsets: &[u32]) {
        pass.bind_group(self.index, &self.raw, offsets);
    }

    /// The group that it wraps.
    pub fn raw(&self) -> &wgpu::BindGroup {
        &self.raw
    }
}

/// The entries for `resources`, for a device with `features`.
fn layout_entries(
    resources: &[Resource],
    features: wgpu::Features,
) -> impl Iterator<Item = wgpu::BindGroupLayoutEntry> {
    resources.iter().flat_map(move |resource| {
        let entry = |binding, kind| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: shader_stages(resource.visibility, features),
            ty: binding_type(resource, kind),
            count: array_length(resource).and_then(NonZeroU32::new),
        };
        let entries = match (resource.kind, resource.sampler_binding) {
            (ResourceKind::CombinedSampler(texture, sampler), Some(sampler_binding)) => [
                Some(entry(resource.binding, ResourceKind::Texture(texture))),
                Some(entry(sampler_binding, ResourceKind::Sampler(sampler))),
            ],
            (kind, _) => [Some(entry(resource.binding, kind)), None],
        };
        entries.into_iter().flatten()
    })
}

fn array_length(resource: &Resource) -> Option<u32> {
    match resource.count {
        Count::One => None,
        Count::Array(length) => Some(length),
        Count::Unsized => Some(UNSIZED_ARRAY_LENGTH),
    }
}

fn binding_type(resource: &Resource, kind: ResourceKind) -> wgpu::BindingType {
    let ty = match kind {
        ResourceKind::UniformBuffer => wgpu::BufferBindingType::Uniform,
        ResourceKind::StorageBuffer(access) => {
            wgpu::BufferBindingType::Storage { read_only: access == Access::Read }
        }
        _ => return texture::binding_type(kind).expect("bindings leave out what wgpu lacks"),
    };
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: resource.dynamic_offset,
        min_binding_size: NonZeroU64::new(resource.min_size),
    }
}

/// An imported group is visible to every stage, but wgpu refuses one that the device lacks.
fn shader_stages(stages: Stages, features: wgpu::Features) -> wgpu::ShaderStages {
    use wgpu::ShaderStages as Wgpu;
    let has_meshes = features.contains(wgpu::Features::EXPERIMENTAL_MESH_SHADER);
    let has_rays = compat::RAY_TRACING_PIPELINES.is_some_and(|it| features.contains(it));
    stages.iter().fold(Wgpu::empty(), |all, stage| {
        all | match stage {
            Stage::Vertex => Wgpu::VERTEX,
            Stage::Fragment => Wgpu::FRAGMENT,
            Stage::Compute => Wgpu::COMPUTE,
            Stage::Task if has_meshes => Wgpu::TASK,
            Stage::Mesh if has_meshes => Wgpu::MESH,
            Stage::RayGeneration if has_rays => Wgpu::RAY_GENERATION,
            Stage::AnyHit if has_rays => Wgpu::ANY_HIT,
            Stage::ClosestHit if has_rays => Wgpu::CLOSEST_HIT,
            Stage::Miss if has_rays => Wgpu::MISS,
            _ => Wgpu::empty(),
        }
    })
}

#[doc(hidden)]
pub fn group_layout(device: &wgpu::Device, layout: &GroupLayout) -> wgpu::BindGroupLayout {
    layout_of(device, layout.name, layout.resources)
}

pub(super) fn layout_of(
    device: &wgpu::Device,
    name: &str,
    resources: &[Resource],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = layout_entries(resources, device.features()).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(name), entries: &entries };
    device.create_bind_group_layout(&descriptor)
}

/// The handles of one binding.
pub enum Handles<'a> {
    Buffers(Vec<wgpu::BufferBinding<'a>>),
    Views(Vec<&'a wgpu::TextureView>),
    Samplers(Vec<&'a wgpu::Sampler>),
    AccelerationStructures(Vec<&'a wgpu::Tlas>),
    External(&'a ExternalTexture),
}

/// What a field of a `GroupNResources` holds.
pub trait RawHandle {
    fn gather<'a>(handles: impl Iterator<Item = &'a Self>) -> Handles<'a>
    where
        Self: 'a;
}

macro_rules! raw_handles {
    ($($handle:ty => $variant:ident $(by $convert:path)?,)*) => {$(
        impl RawHandle for $handle {
            fn gather<'a>(handles: impl Iterator<Item = &'a Self>) -> Handles<'a> {
                Handles::$variant(handles $(.map($convert))? .collect())
            }
        }
    )*};
}
raw_handles! {
    BufferRange => Buffers by BufferRange::binding,
    DynamicRange => Buffers by DynamicRange::binding,
    wgpu::TextureView => Views,
    wgpu::Sampler => Samplers,
    wgpu::Tlas => AccelerationStructures,
}

impl Handles<'_> {
    fn resource(&self, is_array: bool) -> wgpu::BindingResource<'_> {
        use wgpu::BindingResource as Wgpu;
        match self {
            Self::Buffers(all) if is_array => Wgpu::BufferArray(all),
            Self::Buffers(all) => Wgpu::Buffer(all[0].clone()),
            Self::Views(all) if is_array => Wgpu::TextureViewArray(all),
            Self::Views(all) => Wgpu::TextureView(all[0]),
            Self::Samplers(all) if is_array => Wgpu::SamplerArray(all),
            Self::Samplers(all) => Wgpu::Sampler(all[0]),
            Self::AccelerationStructures(all) if is_array => Wgpu::AccelerationStructureArray(all),
            Self::AccelerationStructures(all) => Wgpu::AccelerationStructure(all[0]),
            Self::External(texture) => texture.binding(),
        }
    }
}

/// Gathers the handles of a `GroupNResources`.
pub struct GroupWriter<'a> {
    name: &'static str,
    resources: Cow<'static, [Resource]>,
    /// For a variant's group: the id and the name of each resource that is still to come.
    pub(super) missing: Vec<(u64, &'static str)>,
    /// The binding, whether it is an array, and its handles.
    entries: Vec<(u32, bool, Handles<'a>)>,
}

#[doc(hidden)]
impl<'a> GroupWriter<'a> {
    pub fn new(layout: &'static GroupLayout) -> Self {
        Self::of(layout.name, layout.resources.into())
    }

    pub(super) fn of(name: &'static str, resources: Cow<'static, [Resource]>) -> Self {
        Self { name, entries: Vec::with_capacity(resources.len()), resources, missing: Vec::new() }
    }

    /// `option`, if the variant declares the resource with this id and nothing has given it yet.
    pub fn wanted<T>(&mut self, id: u64, option: Option<T>) -> Option<T> {
        let index = self.missing.iter().position(|(missing, _)| *missing == id)?;
        option.inspect(|_| _ = self.missing.remove(index))
    }

    pub fn one(&mut self, binding: u32, handle: &'a impl RawHandle) {
        self.entries.push((binding, false, RawHandle::gather([handle].into_iter())));
    }

    pub fn external(&mut self, binding: u32, texture: &'a ExternalTexture) {
        self.entries.push((binding, false, Handles::External(texture)));
    }

    /// An open array is filled up with its last element, so it needs no partial binding.
    #[track_caller]
    pub fn array<T, H: RawHandle + 'a>(
        &mut self,
        binding: u32,
        elements: &'a [T],
        handle: impl Fn(&'a T) -> &'a H,
    ) {
        let serves = |r: &&Resource| r.binding == binding || r.sampler_binding == Some(binding);
        let resource = self.resources.iter().find(serves).expect("a declared binding");
        let (given, length) = (elements.len(), array_length(resource).unwrap_or(1) as usize);
        assert!(
            (1..=length).contains(&given),
            "`{}` of `{}` takes 1 to {length} elements, not {given}; \
             for more, give the array a length in the shader",
            resource.name,
            self.name,
        );
        let handles = (0..length).map(|index| handle(&elements[index.min(given - 1)]));
        self.entries.push((binding, true, H::gather(handles)));
    }

    pub fn finish(self, device: &wgpu::Device) -> wgpu::BindGroup {
        let entries = self.entries.iter().map(|(binding, is_array, handles)| {
            wgpu::BindGroupEntry { binding: *binding, resource: handles.resource(*is_array) }
        });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.name),
            layout: &layout_of(device, self.name, &self.resources),
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}
