//! Which dimensions, formats and usages go together in WebGPU. Each rule is a trait of its own,
//! which carries the message for breaking it.

use super::formats::ColorFormat;
use super::usage::{AtomicStorage, Render, RenderAndStorage, Sampled, Storage};
use crate::texture::fits::fit;
use crate::texture::sealed::Sealed;
use crate::texture::{
    Atomic, Cube, CubeArray, D1, D2, D2Array, D2Multisampled, D3, Read, ReadWrite, Write,
};

#[diagnostic::on_unimplemented(
    message = "not every device can draw to `{Self}` textures",
    note = "where yours can, make the texture with wgpu and pass it to `Texture::from_raw`"
)]
pub trait Renderable: Sealed {}

#[diagnostic::on_unimplemented(
    message = "not every device can multisample `{Self}` textures",
    note = "where yours can, make the texture with wgpu and pass it to `Texture::from_raw`"
)]
pub trait Multisample: Sealed {}

#[diagnostic::on_unimplemented(
    message = "not every device can use `{Self}` textures for storage",
    note = "where yours can, make the texture with wgpu and pass it to `Texture::from_raw`"
)]
pub trait Storable: Sealed {}

#[diagnostic::on_unimplemented(message = "`{Self}` textures have no atomic operations")]
pub trait Atomics: Sealed {}

#[diagnostic::on_unimplemented(message = "`{Self}` textures have no stencil")]
pub trait HasStencil: Sealed {}

#[diagnostic::on_unimplemented(
    message = "a `{Self}` texture cannot be bound as an external texture",
    note = "only `Rgba8Unorm`, `Bgra8Unorm` and `Rgba16Float` can"
)]
pub trait Video: Sealed {}

/// A usage that every device allows for format `F`.
pub trait UsageOf<F>: Sealed {}

impl<F> UsageOf<F> for Sampled {}
impl<F: Renderable> UsageOf<F> for Render {}
impl<F: Storable> UsageOf<F> for Storage {}
impl<F: Renderable + Storable> UsageOf<F> for RenderAndStorage {}
impl<F: Atomics> UsageOf<F> for AtomicStorage {}

#[diagnostic::on_unimplemented(
    message = "a `{Self}` texture cannot be made with `usage::{U}`",
    note = "a multisampled texture is a `RenderTarget`, and a 1D texture is never one"
)]
pub trait ShapeOf<F, U>: Sealed {}

impl<F: ColorFormat> ShapeOf<F, Sampled> for D1 {}
impl<F: ColorFormat> ShapeOf<F, Storage> for D1 {}
impl<F: ColorFormat> ShapeOf<F, AtomicStorage> for D1 {}
impl<F, U> ShapeOf<F, U> for D2 {}
impl<F, U> ShapeOf<F, U> for D2Array {}
impl<F, U> ShapeOf<F, U> for Cube {}
impl<F, U> ShapeOf<F, U> for CubeArray {}
impl<F: ColorFormat, U> ShapeOf<F, U> for D3 {}
impl<F: Multisample> ShapeOf<F, Render> for D2Multisampled {}

#[diagnostic::on_unimplemented(
    message = "a texture made with `usage::{Self}` cannot be bound for storage with `{A}` access",
    note = "make it a `StorageTexture`, or give it `usage::AtomicStorage` for atomic operations"
)]
pub trait StoresWith<A>: Sealed {}

fit! { StoresWith:
    Storage => Read, Write, ReadWrite;
    RenderAndStorage => Read, Write, ReadWrite;
    AtomicStorage => Read, Write, ReadWrite, Atomic;
}

#[diagnostic::on_unimplemented(
    message = "a texture made with `usage::{Self}` cannot be drawn to",
    note = "make it a `RenderTarget`"
)]
pub trait DrawnTo: Sealed {}

impl DrawnTo for Render {}
impl DrawnTo for RenderAndStorage {}

#[diagnostic::on_unimplemented(message = "a `{Self}` texture has no layers")]
pub trait Layered: Sealed {}

impl Layered for D2Array {}
impl Layered for Cube {}
impl Layered for CubeArray {}

#[diagnostic::on_unimplemented(
    message = "a multisampled texture has no mips, uploads or storage views"
)]
pub trait SingleSampled: Sealed {
    /// The dimension of its storage views, where a cube is six layers.
    type Storage: super::TextureShape;
}

macro_rules! single_sampled {
    ($($shape:ident => $storage:ident),*) => {$(
        impl SingleSampled for $shape {
            type Storage = $storage;
        }
    )*};
}

single_sampled!(D1 => D1, D2 => D2, D2Array => D2Array, D3 => D3, Cube => D2Array, CubeArray => D2Array);
