//! Textures and samplers whose types say what a shader cares about, for any engine.
//!
//! A *marker* names one property: a dimension, a sample type, a format, an access or a kind of
//! sampler. A *handle* such as [`View`] wraps an engine's own handle and carries markers. A field
//! of a generated group is a `&dyn` of one of the `Bind` traits, with the markers that the shader
//! declares, so a handle that does not fit is a compile error that names the one wrong property.
//!
//! ```
//! use shader_runtime::texture::{BindTexture, D2, Float, UnfilterableFloat, View};
//!
//! struct ImageView(u64);
//! let bricks: View<ImageView, D2, Float> = View::new_unchecked(ImageView(7));
//! // What can be filtered can also be read without filtering.
//! let field: &dyn BindTexture<ImageView, D2, UnfilterableFloat> = &bricks;
//! assert_eq!(field.handle().0, 7);
//! ```

#[doc(hidden)]
pub mod fits;
pub mod format;
mod handles;
mod markers;

pub use handles::*;
pub use markers::*;

pub(crate) mod sealed {
    /// Keeps the sets of markers ours to extend.
    pub trait Sealed: 'static {}
}

/// Declares types that hold nothing, and stand in other types.
macro_rules! marker_types {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name;

        impl $crate::texture::sealed::Sealed for $name {}
    )*};
}
pub(crate) use marker_types;
