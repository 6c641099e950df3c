//! Typed textures and samplers for wgpu.
//!
//! There are two ways in. A [`Texture`] has its dimension, format and usage in its type, so its
//! views need no check. Any other `wgpu::Texture` enters by a conversion such as
//! [`View::from_texture`], which checks what wgpu would check when the view is bound.

mod checked;
mod error;
mod external;
mod formats;
mod layout;
mod parts;
#[doc(hidden)]
pub mod rules;
mod sampler;
mod shapes;
mod typed;
pub mod usage;

pub use checked::{StorageView, View};
pub use error::TextureError;
pub use external::ExternalTexture;
pub use formats::{ColorFormat, TextureFormat};
pub(crate) use layout::binding_type;
pub use sampler::Sampler;
pub use shapes::TextureShape;
pub use typed::{RenderTarget, StorageTexture, Texture};

pub use crate::texture::{
    Atomic, Comparison, Cube, CubeArray, D1, D2, D2Array, D2Multisampled, D3, Depth, Filtering,
    Float, NonFiltering, Read, ReadWrite, Sint, Uint, UnfilterableFloat, Write, format,
};
