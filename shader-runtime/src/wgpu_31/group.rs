//! Bind groups and their layouts.
//!
//! Nothing here keeps a layout: wgpu hands out one for each set of entries on a device for as long
//! as it is in use, and a cache of ours would keep every device alive for ever.

use core::marker::PhantomData;
use core::num::{NonZeroU32, NonZeroU64};

use super::pass::Pass;
use super::{BufferRange, DynamicRange, ExternalTexture, texture};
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

/// The entries of `layout`, for a device with `features`.
fn layout_entries(
    layout: &GroupLayout,
    features: wgpu::Features,
) -> impl Iterator<Item = wgpu::BindGroupLayoutEntry> {
    layout.resources.iter().flat_map(move |resource| {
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
    let has_rays = features.contains(wgpu::Features::EXPERIMENTAL_RAY_TRACING_PIPELINES);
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
    let entries: Vec<_> = layout_entries(layout, device.features()).collect();
    let descriptor =
        wgpu::BindGroupLayoutDescriptor { label: Some(layout.name), entries: &entries };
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
    layout: &'static GroupLayout,
    /// The binding, whether it is an array, and its handles.
    entries: Vec<(u32, bool, Handles<'a>)>,
}

#[doc(hidden)]
impl<'a> GroupWriter<'a> {
    pub fn new(layout: &'static GroupLayout) -> Self {
        Self { layout, entries: Vec::with_capacity(layout.resources.len()) }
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
        let resource = self.layout.resources.iter().find(serves).expect("a declared binding");
        let (given, length) = (elements.len(), array_length(resource).unwrap_or(1) as usize);
        assert!(
            (1..=length).contains(&given),
            "`{}` of `{}` takes 1 to {length} elements, not {given}; \
             for more, give the array a length in the shader",
            resource.name,
            self.layout.name,
        );
        let handles = (0..length).map(|index| handle(&elements[index.min(given - 1)]));
        self.entries.push((binding, true, H::gather(handles)));
    }

    pub fn finish(self, device: &wgpu::Device) -> wgpu::BindGroup {
        let entries = self.entries.iter().map(|(binding, is_array, handles)| {
            wgpu::BindGroupEntry { binding: *binding, resource: handles.resource(*is_array) }
        });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.layout.name),
            layout: &group_layout(device, self.layout),
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}
