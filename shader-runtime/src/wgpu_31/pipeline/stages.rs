//! What bindings say of an entry point, and the rules for joining two.

use super::list::Tuple;
use super::load::Sources;
use super::needs::{AnyOf, Gap, Immediates, Need};
use crate::EntryPoint;
use crate::wgpu_31::Group;

/// An entry point that wgpu can run. Only bindings implement it.
#[diagnostic::on_unimplemented(
    message = "wgpu cannot run `{Self}`",
    note = "its shader needs \"wgsl\" or \"spirv-wgpu\" in `targets`, under [package.metadata.shaders]",
    note = "if it has one, the documentation of `{Self}` says what wgpu lacks"
)]
pub trait Loadable: EntryPoint {
    #[doc(hidden)]
    type Groups: Tuple<List: Need>;
    #[doc(hidden)]
    type Immediates: Need;
    #[doc(hidden)]
    const SOURCES: Sources;
}

/// A vertex entry point. Only bindings implement it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a vertex shader")]
pub trait VertexShader: Loadable {
    #[doc(hidden)]
    type Buffers: Tuple<List: Need>;
    /// The entry point whose outputs it has.
    #[doc(hidden)]
    type Outputs;
}

/// A fragment entry point. Only bindings implement it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a fragment shader")]
pub trait FragmentShader: Loadable {
    #[doc(hidden)]
    type Outputs: Tuple;
}

/// A compute entry point. Only bindings implement it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a compute shader")]
pub trait ComputeShader: Loadable {}

pub type GroupsOf<E> = <<E as Loadable>::Groups as Tuple>::List;
pub type BuffersOf<V> = <<V as VertexShader>::Buffers as Tuple>::List;

/// A fragment shader that fits the vertex shader `V`, or `()` for none.
///
/// `V` writes all that it reads, and where both have a group or immediates they are the same type.
pub trait Follows<V> {
    #[doc(hidden)]
    type Groups: Need;
    #[doc(hidden)]
    type Immediates: Need;
}

impl<V: VertexShader> Follows<V> for () {
    type Groups = GroupsOf<V>;
    type Immediates = V::Immediates;
}

impl<V: VertexShader, F: FragmentShader + Reads<V::Outputs>> Follows<V> for F
where
    GroupsOf<V>: JoinsAll<GroupsOf<F>>,
    V::Immediates: JoinsImmediates<F::Immediates>,
{
    type Groups = <GroupsOf<V> as JoinsAll<GroupsOf<F>>>::Joined;
    type Immediates = <V::Immediates as JoinsImmediates<F::Immediates>>::Joined;
}

/// Bindings implement it wherever `V` [`Writes`] each input.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a fragment shader")]
pub trait Reads<V> {}

/// A vertex shader with this output.
#[diagnostic::on_unimplemented(
    message = "the fragment shader reads `{T}` at location {LOCATION}, which `{Self}` does not write",
    label = "this fragment shader does not fit the vertex shader",
    note = "the interpolation must agree too: the fragment shader's is `{Interpolation}`, `{Sampling}`"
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
    type Joined: Need;
}

impl<Other: Need> JoinsAll<Other> for () {
    type Joined = Other;
}

impl<First: Need, Rest: Need> JoinsAll<()> for (First, Rest) {
    type Joined = Self;
}

impl<A: Joins<B>, As: JoinsAll<Bs>, B, Bs> JoinsAll<(B, Bs)> for (A, As) {
    type Joined = (A::Joined, As::Joined);
}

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
    ($($joins:ident $(<$param:ident $(: $bound:ident)?>)?: $a:ty, $b:ty => $joined:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl $(<$param $(: $bound)?>)? $joins<$b> for $a {
            type Joined = $joined;
        }
    )*};
}
joins! {
    Joins: Gap, Gap => Gap;
    Joins<G: Group>: G, Gap => G;
    Joins<G: Group>: Gap, G => G;
    Joins<G: Group>: G, G => G;
    Joins<G: Group>: AnyOf<G>, Gap => G;
    Joins<G: Group>: AnyOf<G>, G => G;
    JoinsImmediates: Gap, Gap => Gap;
    JoinsImmediates<T>: Immediates<T>, Gap => Immediates<T>;
    JoinsImmediates<T>: Gap, Immediates<T> => Immediates<T>;
    JoinsImmediates<T>: Immediates<T>, Immediates<T> => Immediates<T>;
}
