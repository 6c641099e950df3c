//! Typed groups over the handles of an engine that does not use wgpu.

use crate::{GroupLayout, Resource};

/// An engine's handle types, and its way of making a group from them.
///
/// `GroupN::new` checks the type of every resource at compile time, and then calls this. Use `()`
/// for a kind of handle that the engine does not have.
pub trait Engine {
    /// A range of a buffer, such as a `vk::DescriptorBufferInfo`.
    type Buffer: 'static;
    /// A view of a texture, such as a `vk::ImageView`.
    type View: 'static;
    /// Such as a `vk::Sampler`.
    type Sampler: 'static;
    /// Such as a `vk::BufferView`.
    type TexelBuffer: 'static;
    /// Such as a `vk::AccelerationStructureKHR`.
    type AccelerationStructure: 'static;
    /// What a generated `GroupN` holds, such as a `vk::DescriptorSet`, or a `Result` of one.
    type Group;

    /// Makes a group. `bindings` are in the order of `layout`, one for each element of an array.
    fn create_group(
        &mut self,
        layout: &'static GroupLayout,
        bindings: &[Binding<'_, Self>],
    ) -> Self::Group;
}

/// No engine. It lets `GroupN::LAYOUT` be named without one.
impl Engine for () {
    type Buffer = ();
    type View = ();
    type Sampler = ();
    type TexelBuffer = ();
    type AccelerationStructure = ();
    type Group = ();

    fn create_group(&mut self, _: &'static GroupLayout, _: &[Binding<'_, Self>]) {}
}

/// One handle and its place in a group.
#[non_exhaustive]
pub struct Binding<'a, E: Engine + ?Sized> {
    /// The declaration that it serves.
    pub resource: &'static Resource,
    /// Its index in a binding array, or zero.
    pub element: u32,
    /// The engine's own handle.
    pub handle: Handle<'a, E>,
}

/// One of an [`Engine`]'s handles.
#[non_exhaustive]
pub enum Handle<'a, E: Engine + ?Sized> {
    /// A uniform or storage buffer.
    Buffer(&'a E::Buffer),
    /// A sampled, storage or external texture, or an input attachment.
    View(&'a E::View),
    /// A sampler.
    Sampler(&'a E::Sampler),
    /// A texture and its sampler in one binding.
    Combined(&'a E::View, &'a E::Sampler),
    /// A buffer of texels.
    TexelBuffer(&'a E::TexelBuffer),
    /// An acceleration structure.
    AccelerationStructure(&'a E::AccelerationStructure),
}

/// Gathers the handles of a `GroupNResources`, in the order of their bindings.
#[doc(hidden)]
pub struct GroupWriter<'a, E: Engine> {
    layout: &'static GroupLayout,
    bindings: Vec<Binding<'a, E>>,
}

impl<'a, E: Engine> GroupWriter<'a, E> {
    pub fn new(layout: &'static GroupLayout) -> Self {
        Self { layout, bindings: Vec::with_capacity(layout.resources.len()) }
    }

    pub fn push(&mut self, binding: u32, handle: Handle<'a, E>) {
        let resources = self.layout.resources;
        let resource = &resources[resources.partition_point(|other| other.binding < binding)];
        let previous = self.bindings.last().filter(|last| last.resource.binding == binding);
        let element = previous.map_or(0, |last| last.element + 1);
        self.bindings.push(Binding { resource, element, handle });
    }

    pub fn finish(self, engine: &mut E) -> E::Group {
        engine.create_group(self.layout, &self.bindings)
    }
}
