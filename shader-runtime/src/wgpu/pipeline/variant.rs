//! Pipelines whose layouts follow a variant that is known only at run time.

use super::super::vertex::vertex_format;
use super::super::wgpu;
use super::layout::{DescribedGroup, Description, VertexLayout};
use super::load::{Sources, Stage};
use super::stages::{BuffersOf, ComputeShader, FragmentShader, VertexShader};
use crate::variants::holds;
use crate::{Entry, EntryPoint, Resource, Stages};

/// The stage of a [`Runnable`] vertex shader.
pub struct VertexStage;
/// The stage of a [`Runnable`] fragment shader.
pub struct FragmentStage;
/// The stage of a [`Runnable`] compute shader.
pub struct ComputeStage;

/// An entry point of the stage `S` that `for_variant` takes, even if its variants differ in their
/// types. Only bindings implement it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a `{S}` shader that wgpu can run")]
pub trait Runnable<S>: EntryPoint {
    #[doc(hidden)]
    const CODE: Sources;

    /// Its vertex buffers, where they do not depend on its variant.
    #[doc(hidden)]
    fn fixed_buffers() -> Option<Description> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<E: VertexShader> Runnable<VertexStage> for E {
    const CODE: Sources = E::SOURCES;

    fn fixed_buffers() -> Option<Description> {
        (E::IS_FED || E::INTERFACE.variants.inputs.is_empty()).then(Description::of::<BuffersOf<E>>)
    }
}

#[diagnostic::do_not_recommend]
impl<E: FragmentShader> Runnable<FragmentStage> for E {
    const CODE: Sources = E::SOURCES;
}

#[diagnostic::do_not_recommend]
impl<E: ComputeShader> Runnable<ComputeStage> for E {
    const CODE: Sources = E::SOURCES;
}

impl Description {
    /// Adds what the variant of `entry` declares, and gives its stage.
    pub(super) fn add_variant<S, E: Runnable<S>>(&mut self, entry: &Entry<E>) -> Stage {
        let (interface, key) = (E::INTERFACE, entry.key());
        for (index, resource, id) in entry.identified_resources() {
            self.add_resource(interface.name, index, resource, id);
        }
        let listed = interface.variants.immediates;
        let own = listed.iter().filter(|(when, _)| holds(when, key)).map(|(_, size)| *size);
        let common = interface.immediates.iter().filter(|_| listed.is_empty());
        let sizes = own.chain(common.map(|it| it.size.next_multiple_of(4)));
        self.immediate_size = sizes.fold(self.immediate_size, u32::max);
        match E::fixed_buffers() {
            Some(fixed) => self.vertex_buffers = fixed.vertex_buffers,
            None => self.vertex_buffers.extend(packed_buffers(entry).map(Some)),
        }
        // Our SPIR-V numbers its bindings by their rank among those of all variants.
        Stage::from_sources(entry, E::CODE.without_spirv())
    }

    /// Where two stages disagree about a binding the first wins, and wgpu refuses the other's use.
    fn add_resource(&mut self, name: &'static str, index: u32, resource: &Resource, id: u64) {
        let at = self.groups.binary_search_by_key(&index, |it| it.index).unwrap_or_else(|at| {
            let empty = DescribedGroup { name, index, resources: Vec::new(), ids: Vec::new() };
            self.groups.insert(at, empty);
            at
        });
        let DescribedGroup { resources, ids, .. } = &mut self.groups[at];
        match resources.binary_search_by_key(&resource.binding, |it| it.binding) {
            Ok(at) => {
                resources[at].visibility =
                    Stages::union(resources[at].visibility, resource.visibility);
                // A shader whose variants all declare the same has no ids.
                ids[at] = if ids[at] == 0 { id } else { ids[at] };
            }
            Err(at) => {
                resources.insert(at, *resource);
                ids.insert(at, id);
            }
        }
    }
}

/// The variant's vertex buffers, packed as its generated vertex structs are.
fn packed_buffers<E: EntryPoint>(entry: &Entry<E>) -> impl Iterator<Item = VertexLayout> {
    let inputs = E::INTERFACE.variants.inputs.iter();
    let own = inputs.filter(|it| it.entry_point == E::INDEX && holds(it.when, entry.key()));
    let own: Vec<_> = own.collect();
    let buffers = own.chunk_by(|a, b| a.buffer == b.buffer).map(|inputs| {
        let mut end = 0_u32;
        let attributes = inputs.iter().map(|input| {
            let (size, (scalar, _)) = (input.format.size(), input.format.parts());
            let offset = end.next_multiple_of(size.min(4).max(scalar));
            end = offset + size;
            let (format, shader_location) = (vertex_format(input.format), input.location);
            wgpu::VertexAttribute { format, offset: offset.into(), shader_location }
        });
        let attributes = attributes.collect();
        let step_mode = match inputs[0].per_instance {
            true => wgpu::VertexStepMode::Instance,
            false => wgpu::VertexStepMode::Vertex,
        };
        VertexLayout { stride: end.next_multiple_of(4).into(), step_mode, attributes }
    });
    buffers.collect::<Vec<_>>().into_iter()
}
