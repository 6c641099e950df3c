//! What a pipeline needs before it draws, as a tree of types: groups, vertex buffers, immediates.

use core::marker::PhantomData;

use super::super::vertex::vertex_format;
use super::super::wgpu;
use super::super::{Group, GroupAt, Pass, Storage, Vertices};
use super::layout::{DescribedGroup, Description, VertexLayout};
use super::list::Tuple;
use crate::{GroupLayout, Vertex};

/// A group index that a shader leaves out, or no immediates.
pub struct Gap;

/// A block of immediates, for which the layout has `SIZE` bytes.
pub struct Immediates<T, const SIZE: u32>(PhantomData<T>);

/// The group `G`. Each need is a type of its own, so that rustc reports the one that is not met.
pub struct Uses<G>(PhantomData<G>);

/// A vertex buffer with one `T` for each vertex.
#[derive(Debug)]
pub struct PerVertex<T>(PhantomData<T>);

/// A vertex buffer with one `T` for each instance.
#[derive(Debug)]
pub struct PerInstance<T>(PhantomData<T>);

pub trait Need {
    /// `More`, inside one `(_,)` for each argument that it takes.
    type Length<More>;

    fn describe(_: &mut Description) {}
}

impl Need for () {
    type Length<More> = More;
}

impl Need for Gap {
    type Length<More> = More;
}

impl<First: Need, Rest: Need> Need for (First, Rest) {
    type Length<More> = First::Length<Rest::Length<More>>;

    fn describe(description: &mut Description) {
        First::describe(description);
        Rest::describe(description);
    }
}

impl<G: Group> Need for Uses<G> {
    type Length<More> = (More,);

    fn describe(description: &mut Description) {
        let GroupLayout { name, index, resources } = *G::LAYOUT;
        let resources = resources.to_vec();
        description.groups.push(DescribedGroup { name, index, resources, ids: Vec::new() });
    }
}

impl<T, const SIZE: u32> Need for Immediates<T, SIZE> {
    type Length<More> = (More,);

    fn describe(description: &mut Description) {
        description.immediate_size = SIZE;
    }
}

/// All that a pipeline needs, as a tuple of references: its groups by index, then its vertex
/// buffers, then its immediates. The groups are all that it declares, or those that it uses.
#[diagnostic::on_unimplemented(
    message = "the pipeline is not given all that it needs",
    note = "give its groups by index, then its vertex buffers, then its immediates"
)]
pub trait Arguments<Needs> {
    /// A bit for each group among them.
    #[doc(hidden)]
    const GROUPS: u8;

    /// Of the groups, it sets those that have a bit in `groups`.
    #[doc(hidden)]
    fn set(self, pass: &mut impl Pass, groups: u8);
}

impl<A: Tuple, Needs: Consumes<A::List, Left: Spent>> Arguments<Needs> for A {
    const GROUPS: u8 = Needs::GROUPS;

    fn set(self, pass: &mut impl Pass, groups: u8) {
        Needs::consume(self.into_list(), pass, &mut Cursor { next_slot: 0, groups });
    }
}

/// A bit for each group among some arguments.
pub(super) fn groups_of<Needs, A: Arguments<Needs>>(_: &A) -> u8 {
    A::GROUPS
}

/// How far a list of arguments has been set.
pub struct Cursor {
    next_slot: u32,
    /// A bit for each group of the pipeline's layout.
    groups: u8,
}

/// A need that takes what it wants from the front of the list `A`.
pub trait Consumes<A> {
    type Left;
    /// A bit for each group that it takes.
    const GROUPS: u8 = 0;
    fn consume(list: A, pass: &mut impl Pass, cursor: &mut Cursor) -> Self::Left;
}

impl<A, First: Consumes<A>, Rest: Consumes<First::Left>> Consumes<A> for (First, Rest) {
    type Left = Rest::Left;
    const GROUPS: u8 = First::GROUPS | Rest::GROUPS;

    fn consume(list: A, pass: &mut impl Pass, cursor: &mut Cursor) -> Self::Left {
        Rest::consume(First::consume(list, pass, cursor), pass, cursor)
    }
}

macro_rules! consumes_nothing {
    ($($need:ty),*) => {$(
        impl<A> Consumes<A> for $need {
            type Left = A;

            fn consume(list: A, _: &mut impl Pass, _: &mut Cursor) -> A {
                list
            }
        }
    )*};
}
consumes_nothing!((), Gap);

#[diagnostic::on_unimplemented(
    message = "the pipeline also needs `{Wanted}`",
    label = "something is missing here",
    note = "give its groups by index, then its vertex buffers, then its immediates"
)]
pub trait HasNext<Wanted> {
    type Next;
    type Left;
    fn split(self) -> (Self::Next, Self::Left);
}

impl<Wanted, Next, Left> HasNext<Wanted> for (Next, Left) {
    type Next = Next;
    type Left = Left;

    fn split(self) -> Self {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "the pipeline is given more than it needs",
    label = "it has no use for `{Self}`"
)]
pub trait Spent {}

impl Spent for () {}

/// What `bind` takes for the group `G`.
#[diagnostic::on_unimplemented(
    message = "the pipeline needs the group `{G}` here, not `{Self}`",
    note = "give its groups by index, then its vertex buffers, then its immediates",
    note = "give a group that has dynamic offsets as `&group.at(offset)`"
)]
pub trait SetsGroup<G> {
    /// Sets it at its own index.
    fn set_group(&self, pass: &mut impl Pass);
}

impl<G: Group, const OFFSETS: usize> SetsGroup<G> for GroupAt<'_, G, OFFSETS> {
    fn set_group(&self, pass: &mut impl Pass) {
        self.set(pass);
    }
}

#[diagnostic::do_not_recommend]
impl<G, T: SetsGroup<G>> SetsGroup<G> for &T {
    fn set_group(&self, pass: &mut impl Pass) {
        T::set_group(self, pass);
    }
}

impl<G: Group, A: HasNext<G, Next: SetsGroup<G>>> Consumes<A> for Uses<G> {
    type Left = A::Left;
    const GROUPS: u8 = 1_u8.unbounded_shl(G::LAYOUT.index);

    fn consume(list: A, pass: &mut impl Pass, cursor: &mut Cursor) -> A::Left {
        let (group, left) = list.split();
        if cursor.groups & <Self as Consumes<A>>::GROUPS != 0 {
            group.set_group(pass);
        }
        left
    }
}

#[diagnostic::on_unimplemented(
    message = "the pipeline needs a vertex buffer of `{T}` here, not `{Self}`",
    note = "that is a `&Vertices<{T}>`, or a `&Storage<[{T}]>` with the usage `VERTEX`"
)]
pub trait HoldsVertices<T> {
    fn vertices(&self) -> wgpu::BufferSlice<'_>;
}

impl<T: Vertex> HoldsVertices<T> for &Vertices<T> {
    fn vertices(&self) -> wgpu::BufferSlice<'_> {
        self.slice()
    }
}

impl<T: Vertex + crate::data::Fixed, Access> HoldsVertices<T> for &Storage<[T], Access> {
    fn vertices(&self) -> wgpu::BufferSlice<'_> {
        self.slice()
    }
}

macro_rules! vertex_buffer {
    ($($need:ident => $step_mode:ident),*) => {$(
        impl<T: Vertex> Need for $need<T> {
            type Length<More> = (More,);

            fn describe(description: &mut Description) {
                let layout = vertex_layout::<T>(wgpu::VertexStepMode::$step_mode);
                description.vertex_buffers.push(Some(layout));
            }
        }

        impl<T, A: HasNext<Vertices<T>, Next: HoldsVertices<T>>> Consumes<A> for $need<T> {
            type Left = A::Left;

            fn consume(list: A, pass: &mut impl Pass, cursor: &mut Cursor) -> A::Left {
                let (buffer, left) = list.split();
                pass.bind_vertices(cursor.next_slot, buffer.vertices());
                cursor.next_slot += 1;
                left
            }
        }
    )*};
}
vertex_buffer!(PerVertex => Vertex, PerInstance => Instance);

fn vertex_layout<T: Vertex>(step_mode: wgpu::VertexStepMode) -> VertexLayout {
    let attributes = T::ATTRIBUTES.iter().map(|attribute| wgpu::VertexAttribute {
        format: vertex_format(attribute.format),
        offset: attribute.offset.into(),
        shader_location: attribute.location,
    });
    VertexLayout { stride: size_of::<T>() as u64, step_mode, attributes: attributes.collect() }
}

#[diagnostic::on_unimplemented(message = "the pipeline's immediates are a `&{T}`, not `{Self}`")]
pub trait HoldsImmediates<T> {
    fn bytes(&self) -> &[u8];
}

impl<T: bytemuck::Pod> HoldsImmediates<T> for &T {
    fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(*self)
    }
}

impl<T, A: HasNext<T, Next: HoldsImmediates<T>>, const SIZE: u32> Consumes<A>
    for Immediates<T, SIZE>
{
    type Left = A::Left;

    fn consume(list: A, pass: &mut impl Pass, _: &mut Cursor) -> A::Left {
        let (value, left) = list.split();
        pass.bind_immediates(value.bytes());
        left
    }
}
