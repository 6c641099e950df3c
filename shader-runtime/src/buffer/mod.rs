//! Buffers that know what they hold, over any engine's handle.
//!
//! A field of `GroupNResources` asks for one of the three `Bind…` traits, so the wrong contents,
//! kind or access does not compile. `H` is the engine's handle, such as `vk::DescriptorBufferInfo`.

use core::fmt;
use core::marker::PhantomData;

use crate::texture::{Read, ReadWrite};

/// What can be bound where a shader declares a uniform buffer of `T`.
#[diagnostic::on_unimplemented(
    message = "the shader declares a uniform buffer of `{T}` here",
    label = "this is `{Self}`",
    note = "pass a `Uniform` of `{T}`; with wgpu, it is inside a `Dynamic` if and only if the binding has the note `dynamic-offset`"
)]
pub trait BindUniform<H, T: ?Sized> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

/// What can be bound where a shader reads a storage buffer of `T`.
#[diagnostic::on_unimplemented(
    message = "the shader declares a storage buffer of `{T}` here",
    label = "this is `{Self}`",
    note = "pass a `Storage` of `{T}`; with wgpu, it is inside a `Dynamic` if and only if the binding has the note `dynamic-offset`"
)]
pub trait BindStorage<H, T: ?Sized> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

/// What can be bound where a shader writes a storage buffer of `T`.
#[diagnostic::on_unimplemented(
    message = "the shader declares a writable storage buffer of `{T}` here",
    label = "this is `{Self}`",
    note = "pass a `Storage` of `{T}` that is not read-only; with wgpu, it is inside a `Dynamic` if and only if the binding has the note `dynamic-offset`"
)]
pub trait BindStorageMut<H, T: ?Sized> {
    /// The engine's own handle.
    fn handle(&self) -> &H;
}

/// An engine's handle to a uniform buffer that holds a `T`.
pub struct Uniform<H, T: ?Sized> {
    handle: H,
    contents: PhantomData<fn(&T)>,
}

/// An engine's handle to a storage buffer that holds a `T`. `A` is [`ReadWrite`] or [`Read`].
pub struct Storage<H, T: ?Sized, A = ReadWrite> {
    handle: H,
    contents: PhantomData<fn(&T, A)>,
}

macro_rules! wrapper {
    ($name:ident $(, $access:ident)?) => {
        impl<H, T: ?Sized $(, $access)?> $name<H, T $(, $access)?> {
            /// Wraps `handle`, on the caller's word that the buffer is of this kind and holds a `T`.
            pub const fn new_unchecked(handle: H) -> Self {
                Self { handle, contents: PhantomData }
            }

            /// The engine's own handle.
            pub const fn raw(&self) -> &H {
                &self.handle
            }

            /// Gives the engine's own handle back.
            pub fn into_raw(self) -> H {
                self.handle
            }
        }

        impl<H: Clone, T: ?Sized $(, $access)?> Clone for $name<H, T $(, $access)?> {
            fn clone(&self) -> Self {
                Self::new_unchecked(self.handle.clone())
            }
        }

        impl<H: Copy, T: ?Sized $(, $access)?> Copy for $name<H, T $(, $access)?> {}

        impl<H: fmt::Debug, T: ?Sized $(, $access)?> fmt::Debug for $name<H, T $(, $access)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.handle).finish()
            }
        }
    };
}
wrapper!(Uniform);
wrapper!(Storage, A);

impl<H: Clone, T: ?Sized> Storage<H, T> {
    /// The same buffer, for shaders that only read it.
    pub fn read_only(&self) -> Storage<H, T, Read> {
        Storage::new_unchecked(self.handle.clone())
    }
}

impl<H, T: ?Sized> BindUniform<H, T> for Uniform<H, T> {
    fn handle(&self) -> &H {
        &self.handle
    }
}

impl<H, T: ?Sized, A> BindStorage<H, T> for Storage<H, T, A> {
    fn handle(&self) -> &H {
        &self.handle
    }
}

impl<H, T: ?Sized> BindStorageMut<H, T> for Storage<H, T> {
    fn handle(&self) -> &H {
        &self.handle
    }
}
