//! Texel formats, as types. They have WebGPU's names.

use core::marker::PhantomData;

use super::fits::{Format, fit};
use super::sealed::Sealed;
use super::{Float, Sint, Uint, marker_types};

/// The format of a storage texture that leaves it open, as GLSL and HLSL may. Every format whose
/// texels are `S` fits it: [`Float`], [`Sint`] or [`Uint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnyFormat<S>(PhantomData<S>);

impl<S: Sealed> Sealed for AnyFormat<S> {}

macro_rules! storage_formats {
    ($($texel:ident => $($name:ident),+;)+) => {$(
        marker_types! { $(#[doc = concat!("A colour format of `", stringify!($texel), "` texels.")] $name,)+ }
        fit! { Format:
            AnyFormat<$texel> => AnyFormat<$texel>;
            $($name => $name, AnyFormat<$texel>;)+
        }
    )+};
}

storage_formats! {
    Float =>
        R8Unorm, R8Snorm, R16Unorm, R16Snorm, R16Float, Rg8Unorm, Rg8Snorm, R32Float, Rg16Unorm,
        Rg16Snorm, Rg16Float, Rgba8Unorm, Rgba8Snorm, Bgra8Unorm, Rgb10a2Unorm, Rg11b10Ufloat,
        Rg32Float, Rgba16Unorm, Rgba16Snorm, Rgba16Float, Rgba32Float;
    Sint =>
        R8Sint, R16Sint, Rg8Sint, R32Sint, Rg16Sint, Rgba8Sint, R64Sint, Rg32Sint, Rgba16Sint,
        Rgba32Sint;
    Uint =>
        R8Uint, R16Uint, Rg8Uint, R32Uint, Rg16Uint, Rgba8Uint, Rgb10a2Uint, R64Uint, Rg32Uint,
        Rgba16Uint, Rgba32Uint;
}

marker_types! {
    /// Eight bits a channel, in sRGB. It cannot be a storage texture.
    Rgba8UnormSrgb,
    /// Eight bits a channel, in sRGB, blue first. It cannot be a storage texture.
    Bgra8UnormSrgb,
    /// Three floats with one exponent. It cannot be a storage texture.
    Rgb9e5Ufloat,
    /// An 8-bit stencil.
    Stencil8,
    /// A 16-bit depth.
    Depth16Unorm,
    /// A depth of at least 24 bits.
    Depth24Plus,
    /// A depth of at least 24 bits, and a stencil.
    Depth24PlusStencil8,
    /// A 32-bit depth.
    Depth32Float,
    /// A 32-bit depth, and a stencil.
    Depth32FloatStencil8,
}
