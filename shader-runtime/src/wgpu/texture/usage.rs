//! What a [`Texture`](super::Texture) is made for. Each can also be sampled and copied.

use super::super::wgpu::TextureUsages as Raw;
use crate::texture::marker_types;
use crate::texture::sealed::Sealed;

/// A marker for what a texture is made for.
pub trait Usage: Sealed {
    /// What it asks of wgpu, beside `COPY_SRC` and `COPY_DST`.
    const RAW: Raw;
}

macro_rules! usages {
    ($($(#[$doc:meta])* $name:ident = $($flag:ident)|*;)*) => {$(
        marker_types! { $(#[$doc])* $name, }

        impl Usage for $name {
            const RAW: Raw = Raw::TEXTURE_BINDING$(.union(Raw::$flag))*;
        }
    )*};
}

usages! {
    /// Uploaded, and then only read.
    Sampled = ;
    /// Drawn to.
    Render = RENDER_ATTACHMENT;
    /// Bound as a storage texture.
    Storage = STORAGE_BINDING;
    /// Drawn to, and bound as a storage texture.
    RenderAndStorage = RENDER_ATTACHMENT | STORAGE_BINDING;
    /// Bound as a storage texture, with atomic operations.
    AtomicStorage = STORAGE_BINDING | STORAGE_ATOMIC;
}
