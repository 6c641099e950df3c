//! Samplers whose kind is in their type.

use super::super::wgpu::{self, AddressMode, FilterMode, MipmapFilterMode, SamplerDescriptor};
use super::error::{TextureError, ensure};
use crate::SamplerKind;
use crate::texture::{self, Comparison, Filtering, NonFiltering, SamplerMarker};

/// A sampler of kind `K`. It is cheap to clone.
pub type Sampler<K> = texture::Sampler<wgpu::Sampler, K>;

impl<K: SamplerMarker> Sampler<K> {
    /// The sampler that `descriptor` describes, if that is of kind `K`.
    pub fn new(
        device: &wgpu::Device,
        descriptor: &SamplerDescriptor,
    ) -> Result<Self, TextureError> {
        let compares = descriptor.compare.is_some();
        ensure(compares == (K::VALUE == SamplerKind::Comparison), || match compares {
            true => format!("a {} sampler cannot have a `compare` function", K::VALUE),
            false => "a comparison sampler needs a `compare` function".to_owned(),
        })?;
        let filters = [descriptor.mag_filter, descriptor.min_filter].contains(&FilterMode::Linear)
            || descriptor.mipmap_filter == MipmapFilterMode::Linear;
        ensure(!filters || K::VALUE != SamplerKind::NonFiltering, || {
            "a non-filtering sampler needs all three of its filters to be `Nearest`".to_owned()
        })?;
        Ok(Self::new_unchecked(device.create_sampler(descriptor)))
    }
}

impl Sampler<Filtering> {
    /// Blends between texels and between mips.
    pub fn linear(device: &wgpu::Device, edges: AddressMode) -> Self {
        let mipmap_filter = MipmapFilterMode::Linear;
        let descriptor = SamplerDescriptor { mipmap_filter, ..plain(FilterMode::Linear, edges) };
        Self::new_unchecked(device.create_sampler(&descriptor))
    }
}

impl Sampler<NonFiltering> {
    /// Takes the nearest texel of the nearest mip.
    pub fn nearest(device: &wgpu::Device, edges: AddressMode) -> Self {
        Self::new_unchecked(device.create_sampler(&plain(FilterMode::Nearest, edges)))
    }
}

impl Sampler<Comparison> {
    /// Compares four depths and blends the results, with edges clamped: what a shadow map needs.
    pub fn comparison(device: &wgpu::Device, compare: wgpu::CompareFunction) -> Self {
        let blended = plain(FilterMode::Linear, AddressMode::ClampToEdge);
        let descriptor = SamplerDescriptor { compare: Some(compare), ..blended };
        Self::new_unchecked(device.create_sampler(&descriptor))
    }
}

fn plain(filter: FilterMode, edges: AddressMode) -> SamplerDescriptor<'static> {
    SamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        address_mode_w: edges,
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    }
}
