//! Typed wrappers over an engine's handles, and the traits by which groups take them.

use core::marker::PhantomData;

use super::fits;

/// Declares a wrapper that adds markers to a handle `H`, and nothing at run time.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident<H $(, $marker:ident)*>) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<H $(, $marker)*>(H, PhantomData<($($marker,)*)>);

        impl<H $(, $marker)*> $name<H $(, $marker)*> {
            /// Takes your word that `raw` is what this type says.
            pub const fn new_unchecked(raw: H) -> Self {
                Self(raw, PhantomData)
            }

            /// The engine's own handle.
            pub const fn raw(&self) -> &H {
                &self.0
            }

            /// The engine's own handle, by value.
            pub fn into_raw(self) -> H {
                self.0
            }
        }
    };
}

handle! {
    /// A texture to sample or load, of dimension `D` and sample type `S`.
    View<H, D, S>
}

handle! {
    /// One mip of a storage texture, of dimension `D` and format `F`, that allows access `A`.
    StorageView<H, D, F, A>
}

handle! {
    /// A sampler of kind `K`.
    Sampler<H, K>
}

handle! {
    /// A top-level acceleration structure. `V` is [`HitsOnly`](super::HitsOnly) or
    /// [`VertexReturn`](super::VertexReturn).
    AccelerationStructure<H, V>
}

handle! {
    /// A video frame, for WGSL's `texture_external`.
    ExternalTexture<H>
}

impl<H> ExternalTexture<H> {
    #[doc(hidden)]
    pub const fn handle(&self) -> &H {
        &self.0
    }
}

/// What may be bound where a shader declares a texture of dimension `D` and sample type `S`.
#[diagnostic::on_unimplemented(
    message = "the shader declares a sampled texture here, but `{Self}` is not one",
    label = "expected a `View<{D}, {S}>` over `{H}`",
    note = "a raw texture enters by `View::from_texture`, or by `View::new_unchecked`"
)]
pub trait BindTexture<H, D, S> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

impl<H, D, S, WantedD, WantedS> BindTexture<H, WantedD, WantedS> for View<H, D, S>
where
    D: fits::Dimension<WantedD>,
    S: fits::SampleType<WantedS> + fits::Filterable<WantedS>,
{
    fn handle(&self) -> &H {
        &self.0
    }
}

/// What may be bound where a shader declares a storage texture of dimension `D`, format `F` and
/// access `A`.
#[diagnostic::on_unimplemented(
    message = "the shader declares a storage texture here, but `{Self}` is not one",
    label = "expected a `StorageView<{D}, {F}, {A}>` over `{H}`",
    note = "a raw texture enters by `StorageView::from_texture`, or by `StorageView::new_unchecked`"
)]
pub trait BindStorageTexture<H, D, F, A> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

impl<H, D, F, A, WantedD, WantedF, WantedA> BindStorageTexture<H, WantedD, WantedF, WantedA>
    for StorageView<H, D, F, A>
where
    D: fits::Dimension<WantedD>,
    F: fits::Format<WantedF>,
    A: fits::Access<WantedA>,
{
    fn handle(&self) -> &H {
        &self.0
    }
}

/// What may be bound where a shader declares a sampler of kind `K`.
#[diagnostic::on_unimplemented(
    message = "the shader declares a sampler here, but `{Self}` is not a typed sampler",
    label = "expected a `Sampler<{K}>` over `{H}`",
    note = "a raw sampler enters by `Sampler::new_unchecked`"
)]
pub trait BindSampler<H, K> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

impl<H, K, Wanted> BindSampler<H, Wanted> for Sampler<H, K>
where
    K: fits::SamplerKind<Wanted> + fits::Nearest<Wanted>,
{
    fn handle(&self) -> &H {
        &self.0
    }
}

/// What may be bound where a shader declares an acceleration structure.
#[diagnostic::on_unimplemented(
    message = "the shader declares a `{V}` acceleration structure here, but `{Self}` is not one",
    label = "expected an `AccelerationStructure<{H}, {V}>`"
)]
pub trait BindAccelerationStructure<H, V> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

impl<H, V: fits::Vertices<Wanted>, Wanted> BindAccelerationStructure<H, Wanted>
    for AccelerationStructure<H, V>
{
    fn handle(&self) -> &H {
        &self.0
    }
}
