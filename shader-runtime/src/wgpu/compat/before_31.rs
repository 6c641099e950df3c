//! What wgpu 29 and 30 have in common, and 31 does otherwise.

use super::wgpu::{self, RenderBundleEncoder};

pub const SNORM_10_10_10_2: Option<wgpu::VertexFormat> = None;

macro_rules! texture_descriptor {
    ($bound_as:expr, { $($fields:tt)* }) => {
        wgpu::TextureDescriptor { $($fields)* }
    };
}
pub(crate) use texture_descriptor;

pub fn only_bound_as(_: &wgpu::Texture) -> Option<wgpu::TextureViewDimension> {
    None
}

/// Lets an encoder take what is borrowed only for the call, as later versions do.
///
/// It records ids, and looks them up in `finish`, which panics if one of them is gone. That is so
/// for groups already, whose lifetime wgpu does not tie to the encoder.
pub fn for_one_call<'a>(
    bundle: &'a mut RenderBundleEncoder<'_>,
) -> &'a mut RenderBundleEncoder<'a> {
    // SAFETY: the lifetime is only in a `PhantomData`. The encoder keeps no reference.
    unsafe { &mut *core::ptr::from_mut(bundle).cast() }
}
