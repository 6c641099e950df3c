//! What bindings say of an entry point, and the rules for joining two.

use core::marker::PhantomData;

use super::super::{Group, wgpu};
use super::list::Tuple;
use super::load::Sources;
use super::needs::{Gap, Immediates, Need, Uses};
use super::used::{Bits, Groups};
use crate::EntryPoint;

/// Declares a trait that no entry point has unless wgpu can run it.
macro_rules! runnable {
    ($(#[$doc:meta])* $name:ident: $parent:ident, $message:literal, $items:tt) => {
        $(#[$doc])*
        ///
        /// Only bindings implement it.
        #[diagnostic::on_unimplemented(
            message = $message,
            note = "wgpu needs \"wgsl\" or \"spirv-wgpu\" in the shader's `targets`, under [package.metadata.shaders]",
            note = "the documentation of `{Self}` says if there is something else that wgpu lacks"
        )]
        pub trait $name: $parent $items
    };
}

runnable! {
    /// An entry point that wgpu can run.
    Loadable: EntryPoint, "wgpu cannot run `{Self}`", {
        #[doc(hidden)]
        type Groups: Tuple<List: JoinsAll<()>>;
        #[doc(hidden)]
        type Used: Tuple<List: Bits>;
        #[doc(hidden)]
        type Immediates: Need;
        #[doc(hidden)]
        const SOURCES: Sources;
    }
}

runnable! {
    /// A vertex entry point.
    VertexShader: Loadable, "`{Self}` is not a vertex shader that wgpu can run", {
        #[doc(hidden)]
        type Buffers: Tuple<List: Need>;
        /// The entry point whose outputs it has.
        #[doc(hidden)]
        type Outputs;
        #[doc(hidden)]
        const IS_FED: bool = false;
    }
}

runnable! {
    /// A fragment entry point.
    FragmentShader: Loadable, "`{Self}` is not a fragment shader that wgpu can run", {
        #[doc(hidden)]
        type Outputs: Tuple;
    }
}

runnable! {
    /// A compute entry point.
    ComputeShader: Loadable, "`{Self}` is not a compute shader that wgpu can run", {}
}

runnable! {
    /// A mesh entry point.
    MeshShader: Loadable, "`{Self}` is not a mesh shader that wgpu can run", {
        #[doc(hidden)]
        const TOPOLOGY: wgpu::PrimitiveTopology;
    }
}

runnable! {
    /// A task entry point.
    TaskShader: Loadable, "`{Self}` is not a task shader that wgpu can run", {}
}

pub(super) type Declared<E> = <<E as Loadable>::Groups as Tuple>::List;
pub type GroupsOf<E> = <Declared<E> as JoinsAll<()>>::Joined;
pub(super) type UsedBy<E> = <<E as Loadable>::Used as Tuple>::List;
pub type UsedGroupsOf<E> = <GroupsOf<E> as Groups>::Kept<UsedBy<E>, ()>;
pub type BuffersOf<V> = <<V as VertexShader>::Buffers as Tuple>::List;

/// A fragment shader that fits the vertex shader `V`, or `()` for none.
///
/// `V` writes all that it reads, and where both have a group or immediates they are the same type.
pub trait Follows<V> {
    #[doc(hidden)]
    type Groups: Need;
    #[doc(hidden)]
    type UsedGroups;
    #[doc(hidden)]
    type Immediates: Need;
}

impl<V: VertexShader> Follows<V> for () {
    type Groups = GroupsOf<V>;
    type UsedGroups = UsedGroupsOf<V>;
    type Immediates = V::Immediates;
}

impl<V: VertexShader, F: FragmentShader + Reads<V::Outputs>> Follows<V> for F
where
    Declared<V>: JoinsAll<Declared<F>>,
    V::Immediates: JoinsImmediates<F::Immediates>,
{
    type Groups = <Declared<V> as JoinsAll<Declared<F>>>::Joined;
    type UsedGroups =
        <<Declared<V> as JoinsAll<Declared<F>>>::Joined as Groups>::Kept<UsedBy<V>, UsedBy<F>>;
    type Immediates = <V::Immediates as JoinsImmediates<F::Immediates>>::Joined;
}

/// Bindings implement it wherever `V` [`Writes`] each input.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a fragment shader that wgpu can run")]
pub trait Reads<V> {}

/// A vertex shader with this output.
#[diagnostic::on_unimplemented(
    message = "the fragment shader reads `{T}` at location {LOCATION}, which `{Self}` does not write",
    label = "this fragment shader does not fit the vertex shader",
    note = "the interpolation must agree too"
)]
pub trait Writes<const LOCATION: u32, T, Interpolation = Perspective, Sampling = Center> {}

macro_rules! manners {
    ($($name:ident)*) => {$(
        /// A word of `@interpolate`.
        pub struct $name;
    )*};
}
manners!(Perspective Linear Flat Center Centroid Sample Either);

pub trait JoinsAll<Other> {
    type Joined: Groups;
}

impl JoinsAll<()> for () {
    type Joined = ();
}

impl<A: Joins<Gap>, As: JoinsAll<()>> JoinsAll<()> for (A, As) {
    type Joined = (A::Joined, As::Joined);
}

impl<B: Joins<Gap>, Bs: JoinsAll<()>> JoinsAll<(B, Bs)> for () {
    type Joined = (B::Joined, Bs::Joined);
}

impl<A: Joins<B>, As: JoinsAll<Bs>, B, Bs> JoinsAll<(B, Bs)> for (A, As) {
    type Joined = (A::Joined, As::Joined);
}

/// The group `G`, or another reading of it where two declarations share a binding.
pub struct AnyOf<G>(PhantomData<G>);

/// What two stages have at one group index, where a pipeline can serve both.
#[diagnostic::on_unimplemented(
    message = "the vertex shader has the group `{Self}` where the fragment shader has `{Other}`",
    label = "these shaders declare different groups at one index",
    note = "declare the group in a file that both import, or give one of them another index"
)]
pub trait Joins<Other> {
    /// What the pipeline has there.
    type Joined: Need;
}

#[diagnostic::on_unimplemented(
    message = "the vertex shader has `{Self}` and the fragment shader `{Other}`",
    label = "these shaders declare different immediates",
    note = "declare their type in a file that both import"
)]
pub trait JoinsImmediates<Other> {
    type Joined: Need;
}

macro_rules! joins {
    ($($joins:ident [$($params:tt)*]: $a:ty, $b:ty => $joined:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($params)*> $joins<$b> for $a {
            type Joined = $joined;
        }
    )*};
}
joins! {
    Joins []: Gap, Gap => Gap;
    Joins [G: Group]: G, Gap => Uses<G>;
    Joins [G: Group]: Gap, G => Uses<G>;
    Joins [G: Group]: G, G => Uses<G>;
    Joins [G: Group]: AnyOf<G>, Gap => Uses<G>;
    Joins [G: Group]: AnyOf<G>, G => Uses<G>;
    Joins [G: Group]: Uses<G>, Gap => Uses<G>;
    Joins [G: Group]: Uses<G>, G => Uses<G>;
    JoinsImmediates []: Gap, Gap => Gap;
    JoinsImmediates [T, const N: u32]: Immediates<T, N>, Gap => Immediates<T, N>;
    JoinsImmediates [T, const N: u32]: Gap, Immediates<T, N> => Immediates<T, N>;
    JoinsImmediates [T, const N: u32]: Immediates<T, N>, Immediates<T, N> => Immediates<T, N>;
}
