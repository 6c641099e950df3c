//! Views of textures whose format is known only at run time.
//!
//! A `wgpu::TextureView` does not tell its dimension, mips or aspect, so these conversions take
//! the texture and make the view themselves.

use core::ops::RangeBounds;

use super::super::wgpu::{
    self, Features, TextureAspect, TextureFormatFeatureFlags as Flags, TextureSampleType,
    TextureUsages,
};
use super::error::{TextureError, ensure};
use super::parts::Part;
use super::rules::SingleSampled;
use super::{TextureFormat, TextureShape};
use crate::texture::{self, AccessMarker, SampleMarker};
use crate::{Access, SampleKind};

/// A texture to sample or load, of dimension `D` and sample type `S`. It is cheap to clone.
pub type View<D, S> = texture::View<wgpu::TextureView, D, S>;

/// One mip of a storage texture, of dimension `D` and format `F`, that allows access `A`. It is
/// cheap to clone.
pub type StorageView<D, F, A> = texture::StorageView<wgpu::TextureView, D, F, A>;

impl<D: TextureShape, S: SampleMarker> View<D, S> {
    /// A view of all of `texture`, if its shape, format and usage allow one on this device.
    ///
    /// Of a depth with a stencil, a `Uint` view sees the stencil and any other the depth.
    pub fn from_texture(
        device: &wgpu::Device,
        texture: &wgpu::Texture,
    ) -> Result<Self, TextureError> {
        Self::from_part(device, texture, .., ..)
    }

    /// As [`from_texture`](Self::from_texture), for some of the mips and layers.
    pub fn from_part(
        device: &wgpu::Device,
        texture: &wgpu::Texture,
        mips: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Result<Self, TextureError> {
        check_usage(texture, TextureUsages::TEXTURE_BINDING)?;
        let part = Part::new(texture, mips, layers)?;
        part.check_shape::<D>()?;
        check_sample_type(texture.format(), S::VALUE, device.features())?;
        Ok(Self::new_unchecked(part.view(D::RAW, sampled_aspect(texture.format(), S::VALUE))))
    }
}

impl<D, F, A> StorageView<D, F, A>
where
    D: TextureShape + SingleSampled<Storage = D>,
    F: TextureFormat,
    A: AccessMarker,
{
    /// A view of the first mip of `texture`, if its shape, format and usage allow one on this
    /// device.
    pub fn from_texture(
        device: &wgpu::Device,
        texture: &wgpu::Texture,
    ) -> Result<Self, TextureError> {
        Self::from_part(device, texture, 0, ..)
    }

    /// As [`from_texture`](Self::from_texture), for any one mip and some of the layers.
    pub fn from_part(
        device: &wgpu::Device,
        texture: &wgpu::Texture,
        mip: u32,
        layers: impl RangeBounds<u32>,
    ) -> Result<Self, TextureError> {
        check_format(texture, F::RAW)?;
        check_usage(texture, TextureUsages::STORAGE_BINDING)?;
        if A::VALUE == Access::Atomic {
            check_usage(texture, TextureUsages::STORAGE_ATOMIC)?;
        }
        let part = Part::new(texture, mip..=mip, layers)?;
        part.check_shape::<D>()?;
        check_access(F::RAW, A::VALUE, device.features())?;
        Ok(Self::new_unchecked(part.view(D::RAW, TextureAspect::All)))
    }
}

/// A shader sees one aspect of a depth with a stencil.
pub(super) fn sampled_aspect(format: wgpu::TextureFormat, sample: SampleKind) -> TextureAspect {
    match (format.is_combined_depth_stencil_format(), sample) {
        (false, _) => TextureAspect::All,
        (true, SampleKind::Uint) => TextureAspect::StencilOnly,
        (true, _) => TextureAspect::DepthOnly,
    }
}

pub(super) fn check_format(
    texture: &wgpu::Texture,
    wanted: wgpu::TextureFormat,
) -> Result<(), TextureError> {
    let format = texture.format();
    ensure(format == wanted, || format!("the texture's format is {format:?}, not {wanted:?}"))
}

pub(super) fn check_usage(
    texture: &wgpu::Texture,
    wanted: TextureUsages,
) -> Result<(), TextureError> {
    let missing = wanted - texture.usage();
    ensure(missing.is_empty(), || {
        let names: Vec<_> = missing.iter_names().map(|(name, _)| name).collect();
        format!("the texture was made without the usage {}", names.join(" | "))
    })
}

fn check_sample_type(
    format: wgpu::TextureFormat,
    wanted: SampleKind,
    features: Features,
) -> Result<(), TextureError> {
    let found = match format.sample_type(Some(sampled_aspect(format, wanted)), Some(features)) {
        Some(TextureSampleType::Float { filterable: true }) => Some(SampleKind::Float),
        Some(TextureSampleType::Float { filterable: false }) => Some(SampleKind::UnfilterableFloat),
        Some(TextureSampleType::Depth) => Some(SampleKind::Depth),
        Some(TextureSampleType::Sint) => Some(SampleKind::Sint),
        Some(TextureSampleType::Uint) => Some(SampleKind::Uint),
        None => None,
    };
    let unfiltered = wanted == SampleKind::UnfilterableFloat
        && matches!(found, Some(SampleKind::Float | SampleKind::Depth));
    ensure(found == Some(wanted) || unfiltered, || match (found, wanted) {
        (Some(SampleKind::UnfilterableFloat), SampleKind::Float) => format!(
            "{format:?} is filterable only with the device feature FLOAT32_FILTERABLE: request \
             it, or note the texture `unfilterable` and its sampler `non-filtering` in the shader"
        ),
        (Some(found), _) => format!("{format:?} holds {found} texels, not {wanted}"),
        (None, _) => format!("{format:?} has several planes, and a view sees only one"),
    })
}

fn check_access(
    format: wgpu::TextureFormat,
    access: Access,
    features: Features,
) -> Result<(), TextureError> {
    let needed = match access {
        Access::Read => Flags::STORAGE_READ_ONLY,
        Access::Write => Flags::STORAGE_WRITE_ONLY,
        Access::ReadWrite => Flags::STORAGE_READ_WRITE,
        Access::Atomic => Flags::STORAGE_ATOMIC,
    };
    // A device does not lead back to its adapter, so with this feature the group's layout judges.
    let up_to_adapter = features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
    ensure(
        up_to_adapter || format.guaranteed_format_features(features).flags.contains(needed),
        || {
            format!(
                "{access} access to {format:?} needs the device feature \
             TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES"
            )
        },
    )
}
