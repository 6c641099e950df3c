//! What each dimension marker is in wgpu.

use super::super::wgpu;
use crate::texture::sealed::Sealed;
use crate::texture::{Cube, CubeArray, D1, D2, D2Array, D2Multisampled, D3};

/// A dimension marker that wgpu has, and how its size is written.
///
/// | marker | size |
/// |---|---|
/// | [`D1`] | `width` |
/// | [`D2`] | `[width, height]` |
/// | [`D2Array`] | `[width, height, layers]` |
/// | [`D3`] | `[width, height, depth]` |
/// | [`Cube`] | `side` |
/// | [`CubeArray`] | `[side, cubes]` |
/// | [`D2Multisampled`] | `([width, height], samples)` |
pub trait TextureShape: Sealed {
    /// Its size, as in the table.
    type Size;
    /// wgpu's name for it.
    const RAW: wgpu::TextureViewDimension;
    #[doc(hidden)]
    const MULTISAMPLED: bool;
    /// Width, height, depth or layers, and samples.
    #[doc(hidden)]
    fn measure(size: Self::Size) -> [u32; 4];
}

macro_rules! shapes {
    ($($name:ident: $raw:ident, $multisampled:literal, |$size:tt: $type:ty| $measure:expr;)*) => {$(
        impl TextureShape for $name {
            type Size = $type;
            const RAW: wgpu::TextureViewDimension = wgpu::TextureViewDimension::$raw;
            const MULTISAMPLED: bool = $multisampled;

            fn measure($size: $type) -> [u32; 4] {
                $measure
            }
        }
    )*};
}

shapes! {
    D1: D1, false, |width: u32| [width, 1, 1, 1];
    D2: D2, false, |[width, height]: [u32; 2]| [width, height, 1, 1];
    D2Array: D2Array, false, |[width, height, layers]: [u32; 3]| [width, height, layers, 1];
    D3: D3, false, |[width, height, depth]: [u32; 3]| [width, height, depth, 1];
    Cube: Cube, false, |side: u32| [side, side, 6, 1];
    CubeArray: CubeArray, false, |[side, cubes]: [u32; 2]| [side, side, cubes.saturating_mul(6), 1];
    D2Multisampled: D2, true, |([width, height], samples): ([u32; 2], u32)| [width, height, 1, samples];
}
