//! What WGSL's `texture_external` takes.

use super::super::wgpu;
use super::checked::check_usage;
use super::error::{TextureError, ensure};
use super::parts::Part;
use super::rules::Video;
use super::{Texture, TextureShape};
use crate::texture::D2;

/// A video frame, or a plain image in its place. It is cheap to clone.
///
/// It is made `from` a `wgpu::ExternalTexture` or a [`Texture`], or by a checked conversion.
#[derive(Clone, Debug)]
pub struct ExternalTexture(Source);

#[derive(Clone, Debug)]
enum Source {
    Video(wgpu::ExternalTexture),
    Image(wgpu::TextureView),
}

impl ExternalTexture {
    /// The first mip of `texture`, if its shape, format and usage let it stand for a video frame.
    pub fn from_texture(texture: &wgpu::Texture) -> Result<Self, TextureError> {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm, Rgba16Float};
        let format = texture.format();
        ensure(matches!(format, Rgba8Unorm | Bgra8Unorm | Rgba16Float), || {
            format!("an external texture is Rgba8Unorm, Bgra8Unorm or Rgba16Float, not {format:?}")
        })?;
        check_usage(texture, wgpu::TextureUsages::TEXTURE_BINDING)?;
        let part = Part::new(texture, 0..1, ..)?;
        part.check_shape::<D2>()?;
        Ok(Self(Source::Image(part.view(D2::RAW, wgpu::TextureAspect::All))))
    }

    /// What a `wgpu::BindGroupEntry` takes.
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match &self.0 {
            Source::Video(video) => wgpu::BindingResource::ExternalTexture(video),
            Source::Image(view) => wgpu::BindingResource::TextureView(view),
        }
    }
}

impl From<wgpu::ExternalTexture> for ExternalTexture {
    fn from(video: wgpu::ExternalTexture) -> Self {
        Self(Source::Video(video))
    }
}

impl<F: Video, U> From<&Texture<D2, F, U>> for ExternalTexture {
    fn from(image: &Texture<D2, F, U>) -> Self {
        Self(Source::Image(image.first_mip().clone()))
    }
}
