//! The mips and layers that a view covers, and whether they have the shape that it claims.

use core::ops::{Bound, Range, RangeBounds};

use super::super::compat;
use super::super::wgpu::{self, TextureAspect, TextureDimension, TextureViewDimension as Shape};
use super::TextureShape;
use super::error::{TextureError, ensure};

/// Mips and layers that the texture is known to have.
pub(super) struct Part<'a> {
    texture: &'a wgpu::Texture,
    mips: Range<u32>,
    layers: Range<u32>,
}

impl<'a> Part<'a> {
    pub fn new(
        texture: &'a wgpu::Texture,
        mips: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Result<Self, TextureError> {
        let layer_count = match texture.dimension() {
            TextureDimension::D2 => texture.depth_or_array_layers(),
            TextureDimension::D1 | TextureDimension::D3 => 1,
        };
        let mips = within("mips", mips, texture.mip_level_count())?;
        Ok(Self { texture, mips, layers: within("layers", layers, layer_count)? })
    }

    /// For a texture whose type vouches for all but the numbers, which panic as indices do.
    #[track_caller]
    pub fn indexed(
        texture: &'a wgpu::Texture,
        mips: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Self {
        match Self::new(texture, mips, layers) {
            Ok(part) => part,
            Err(error) => panic!("{error}"),
        }
    }

    pub fn check_shape<D: TextureShape>(&self) -> Result<(), TextureError> {
        let (texture, wanted) = (self.texture, D::RAW);
        ensure(texture.dimension() == wanted.compatible_texture_dimension(), || {
            format!("a {:?} texture has no {wanted:?} view", texture.dimension())
        })?;
        ensure((texture.sample_count() > 1) == D::MULTISAMPLED, || match D::MULTISAMPLED {
            true => "the texture is not multisampled".to_owned(),
            false => format!("the texture is multisampled, {} times", texture.sample_count()),
        })?;
        let layers = self.layers.len();
        let (fits, needed) = match wanted {
            Shape::D1 | Shape::D2 | Shape::D3 => (layers == 1, "one layer"),
            Shape::D2Array => (true, "any layers"),
            Shape::Cube => (layers == 6, "six layers"),
            Shape::CubeArray => (layers.is_multiple_of(6), "a multiple of six layers"),
        };
        ensure(fits, || format!("a {wanted:?} view needs {needed}, not {layers}"))?;
        let (width, height) = (texture.width(), texture.height());
        ensure(width == height || !matches!(wanted, Shape::Cube | Shape::CubeArray), || {
            format!("the faces of a cube are square, not {width} by {height}")
        })?;
        match compat::only_bound_as(texture) {
            Some(only) => ensure(only == wanted, || {
                format!("this device binds the texture only as {only:?}, not as {wanted:?}")
            }),
            None => Ok(()),
        }
    }

    pub fn view(&self, shape: Shape, aspect: TextureAspect) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(shape),
            aspect,
            base_mip_level: self.mips.start,
            mip_level_count: Some(self.mips.end - self.mips.start),
            base_array_layer: self.layers.start,
            array_layer_count: Some(self.layers.end - self.layers.start),
            ..Default::default()
        })
    }
}

fn within(
    what: &str,
    range: impl RangeBounds<u32>,
    count: u32,
) -> Result<Range<u32>, TextureError> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => count,
    };
    ensure(start < end && end <= count, || {
        format!("the view asks for {what} {start}..{end}, but the texture has {what} 0..{count}")
    })?;
    Ok(start..end)
}
