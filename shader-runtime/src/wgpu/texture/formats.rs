//! What each format marker is in wgpu, and what WebGPU guarantees for it.

use super::super::wgpu;
use super::rules::{Atomics, HasStencil, Multisample, Renderable, Storable, Video};
use crate::StorageFormat;
use crate::texture::format::*;
use crate::texture::sealed::Sealed;
use crate::texture::{Depth, Float, SampleMarker, Sint, Uint, UnfilterableFloat};

/// A [`format`](crate::texture::format) marker that wgpu has.
pub trait TextureFormat: Sealed {
    /// wgpu's name for it.
    const RAW: wgpu::TextureFormat;
    /// What reading it gives on every device. For a depth with a stencil, that is the depth.
    type Sample: SampleMarker;
}

/// A format whose texels can be uploaded.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a colour format",
    note = "a depth or stencil texture is never 1D or 3D, and is filled only by drawing to it"
)]
pub trait ColorFormat: TextureFormat {
    /// One texel in memory. A 16-bit float is its bits, and a packed format is one `u32`.
    type Texel: bytemuck::Pod;
}

macro_rules! format_marker {
    ($name:ident: $sample:ident $(, $rule:ident)*) => {
        impl TextureFormat for $name {
            const RAW: wgpu::TextureFormat = wgpu::TextureFormat::$name;
            type Sample = $sample;
        }
        $(#[diagnostic::do_not_recommend] impl $rule for $name {})*
    };
}

macro_rules! color_formats {
    ($($name:ident: $sample:ident, $texel:ty $(, $rule:ident)*;)*) => {
        $(
            format_marker!($name: $sample $(, $rule)*);
            #[diagnostic::do_not_recommend]
            impl ColorFormat for $name {
                type Texel = $texel;
            }
        )*

        const COLOR_FORMATS: &[(&str, wgpu::TextureFormat)] = &[$((stringify!($name), $name::RAW)),*];
    };
}

color_formats! {
    R8Unorm: Float, u8, Renderable, Multisample;
    R8Snorm: Float, i8;
    R8Uint: Uint, u8, Renderable, Multisample;
    R8Sint: Sint, i8, Renderable, Multisample;
    R16Unorm: Float, u16, Storable;
    R16Snorm: Float, i16, Storable;
    R16Uint: Uint, u16, Renderable, Multisample;
    R16Sint: Sint, i16, Renderable, Multisample;
    R16Float: Float, u16, Renderable, Multisample;
    Rg8Unorm: Float, [u8; 2], Renderable, Multisample;
    Rg8Snorm: Float, [i8; 2];
    Rg8Uint: Uint, [u8; 2], Renderable, Multisample;
    Rg8Sint: Sint, [i8; 2], Renderable, Multisample;
    R32Uint: Uint, u32, Renderable, Storable, Atomics;
    R32Sint: Sint, i32, Renderable, Storable, Atomics;
    R32Float: UnfilterableFloat, f32, Renderable, Multisample, Storable;
    Rg16Unorm: Float, [u16; 2], Storable;
    Rg16Snorm: Float, [i16; 2], Storable;
    Rg16Uint: Uint, [u16; 2], Renderable, Multisample;
    Rg16Sint: Sint, [i16; 2], Renderable, Multisample;
    Rg16Float: Float, [u16; 2], Renderable, Multisample;
    Rgba8Unorm: Float, [u8; 4], Renderable, Multisample, Storable, Video;
    Rgba8Snorm: Float, [i8; 4], Storable;
    Rgba8Uint: Uint, [u8; 4], Renderable, Multisample, Storable;
    Rgba8Sint: Sint, [i8; 4], Renderable, Multisample, Storable;
    Bgra8Unorm: Float, [u8; 4], Renderable, Multisample, Video;
    Rgb10a2Uint: Uint, u32, Renderable, Multisample;
    Rgb10a2Unorm: Float, u32, Renderable, Multisample;
    Rg11b10Ufloat: Float, u32;
    R64Uint: Uint, u64, Storable, Atomics;
    Rg32Uint: Uint, [u32; 2], Renderable, Storable;
    Rg32Sint: Sint, [i32; 2], Renderable, Storable;
    Rg32Float: UnfilterableFloat, [f32; 2], Renderable, Storable;
    Rgba16Unorm: Float, [u16; 4], Storable;
    Rgba16Snorm: Float, [i16; 4], Storable;
    Rgba16Uint: Uint, [u16; 4], Renderable, Multisample, Storable;
    Rgba16Sint: Sint, [i16; 4], Renderable, Multisample, Storable;
    Rgba16Float: Float, [u16; 4], Renderable, Multisample, Storable, Video;
    Rgba32Uint: Uint, [u32; 4], Renderable, Storable;
    Rgba32Sint: Sint, [i32; 4], Renderable, Storable;
    Rgba32Float: UnfilterableFloat, [f32; 4], Renderable, Storable;
    Rgba8UnormSrgb: Float, [u8; 4], Renderable, Multisample;
    Bgra8UnormSrgb: Float, [u8; 4], Renderable, Multisample;
    Rgb9e5Ufloat: Float, u32;
}

format_marker!(Stencil8: Uint, Renderable, Multisample, HasStencil);
format_marker!(Depth16Unorm: Depth, Renderable, Multisample);
format_marker!(Depth24Plus: Depth, Renderable, Multisample);
format_marker!(Depth24PlusStencil8: Depth, Renderable, Multisample, HasStencil);
format_marker!(Depth32Float: Depth, Renderable, Multisample);
format_marker!(Depth32FloatStencil8: Depth, Renderable, Multisample, HasStencil);

/// wgpu's name for a format that a shader declares, if it has one.
pub(super) fn storage_format(format: StorageFormat) -> Option<wgpu::TextureFormat> {
    let found = COLOR_FORMATS.iter().find(|(name, _)| name.eq_ignore_ascii_case(format.name()));
    found.map(|(_, raw)| *raw)
}
