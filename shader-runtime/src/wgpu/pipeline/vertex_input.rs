//! Feeding a vertex shader from other structs than its own.

use core::marker::PhantomData;

use super::list::Tuple;
use super::load::Sources;
use super::needs::{Need, PerInstance, PerVertex};
use super::stages::{Loadable, VertexShader};
use crate::{Attribute, Entry, EntryPoint, Interface, Scalar, Vertex, VertexFormat};

/// The vertex shader `V`, reading the buffers `B` in place of those that it declares.
///
/// `B` is a tuple of [`PerVertex`] and [`PerInstance`]. A shadow pass can so read only the
/// positions of a full mesh, and a game can keep vertex structs of its own.
#[derive(Debug)]
pub struct Fed<V, B>(PhantomData<(V, B)>);

/// A tuple of [`PerVertex`] and [`PerInstance`].
pub trait VertexBuffers: Tuple<List: Need + Buffers> + 'static {}

impl<B: Tuple<List: Need + Buffers> + 'static> VertexBuffers for B {}

impl<V: VertexShader, B: VertexBuffers> Fed<V, B> {
    /// `entry`, fed from `B`.
    ///
    /// If `B` does not give each input once, as the right kind of number, `cargo build` fails.
    /// `cargo check` does not evaluate this. An input that only some variants read is left to wgpu.
    pub fn entry(entry: Entry<V>) -> Entry<Self> {
        const { check::<V>(B::List::CHAIN) };
        let Entry { variant, key, overrides, .. } = entry;
        Entry { variant, key, overrides, entry_point: PhantomData }
    }
}

impl<V: EntryPoint, B: 'static> EntryPoint for Fed<V, B> {
    type Shader = V::Shader;
    const INTERFACE: &'static Interface = V::INTERFACE;
    const INDEX: usize = V::INDEX;
    const UNSURE_INPUTS: u128 = V::UNSURE_INPUTS;
}

impl<V: Loadable, B: 'static> Loadable for Fed<V, B> {
    type Groups = V::Groups;
    type Used = V::Used;
    type Immediates = V::Immediates;
    const SOURCES: Sources = V::SOURCES;
}

impl<V: VertexShader, B: VertexBuffers> VertexShader for Fed<V, B> {
    type Buffers = B;
    type Outputs = V::Outputs;
    const IS_FED: bool = true;
}

/// The attributes of each buffer, in a form that a constant can walk.
pub struct Chain(&'static [Attribute], Option<&'static Chain>);

#[diagnostic::on_unimplemented(message = "each vertex buffer is a `PerVertex` or a `PerInstance`")]
pub trait Buffers {
    const CHAIN: Option<&'static Chain>;
}

impl Buffers for () {
    const CHAIN: Option<&'static Chain> = None;
}

impl<T: Vertex, Rest: Buffers> Buffers for (PerVertex<T>, Rest) {
    const CHAIN: Option<&'static Chain> = Some(&Chain(T::ATTRIBUTES, Rest::CHAIN));
}

impl<T: Vertex, Rest: Buffers> Buffers for (PerInstance<T>, Rest) {
    const CHAIN: Option<&'static Chain> = <(PerVertex<T>, Rest)>::CHAIN;
}

const fn check<V: EntryPoint>(buffers: Option<&Chain>) {
    let mut inputs = V::INTERFACE.entry_points[V::INDEX].inputs;
    while let [input, rest @ ..] = inputs {
        match find(buffers, input.location) {
            _ if V::UNSURE_INPUTS & 1_u128.unbounded_shl(input.location) != 0 => {}
            None => panic!("the vertex shader reads a location that no buffer has"),
            Some(format) => assert!(
                feeds(format, input.scalar),
                "an attribute holds floats, signed or unsigned integers, and its input another kind"
            ),
        }
        inputs = rest;
    }
    let mut chain = buffers;
    let mut seen = 0_u128;
    while let Some(&Chain(mut attributes, next)) = chain {
        while let [attribute, rest @ ..] = attributes {
            let bit = 1_u128.unbounded_shl(attribute.location);
            assert!(seen & bit == 0, "two vertex attributes have the same location");
            seen |= bit;
            attributes = rest;
        }
        chain = next;
    }
}

const fn find(mut chain: Option<&Chain>, location: u32) -> Option<VertexFormat> {
    while let Some(&Chain(mut attributes, next)) = chain {
        while let [attribute, rest @ ..] = attributes {
            if attribute.location == location {
                return Some(attribute.format);
            }
            attributes = rest;
        }
        chain = next;
    }
    None
}

const fn feeds(format: VertexFormat, input: Scalar) -> bool {
    match format.name().as_bytes() {
        [b'u', b'i', ..] => matches!(input, Scalar::U8 | Scalar::U16 | Scalar::U32),
        [b's', b'i', ..] => matches!(input, Scalar::I8 | Scalar::I16 | Scalar::I32),
        _ => matches!(input, Scalar::F16 | Scalar::F32 | Scalar::F64),
    }
}
