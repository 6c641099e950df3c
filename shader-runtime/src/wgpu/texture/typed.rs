//! Textures whose dimension, format and usage are in their type.

use core::marker::PhantomData;
use core::ops::RangeBounds;

use super::super::compat;
use super::super::wgpu::{self, TextureAspect, TextureUsages, TextureViewDimension};
use super::checked::{check_format, check_usage, sampled_aspect};
use super::parts::Part;
use super::rules::{DrawnTo, HasStencil, Layered, ShapeOf, SingleSampled, StoresWith, UsageOf};
use super::usage::{self, Usage};
use super::{ColorFormat, StorageView, TextureError, TextureFormat, TextureShape, View};
use crate::texture::{
    BindStorageTexture, BindTexture, Cube, CubeArray, D2, D2Array, SampleMarker, Uint, fits,
};

/// A texture of dimension `D` and format `F`, made for usage `U`. It is cheap to clone.
///
/// A group takes it as it is: whole where the shader samples it, and by its first mip where the
/// shader declares a storage texture. A method that takes a mip or a layer panics if the texture
/// has no such one.
#[derive(Clone, Debug)]
pub struct Texture<D, F, U = usage::Sampled> {
    whole: wgpu::TextureView,
    /// The first mip with every aspect, as passes and storage bindings need it.
    top: wgpu::TextureView,
    markers: PhantomData<(D, F, U)>,
}

/// A texture that is drawn to.
pub type RenderTarget<D, F> = Texture<D, F, usage::Render>;

/// A texture that shaders write to.
pub type StorageTexture<D, F> = Texture<D, F, usage::Storage>;

// Rules are bounds of methods, since rustc shows their messages only there.
impl<D: TextureShape, F: TextureFormat, U: Usage> Texture<D, F, U> {
    /// A texture of zeroes with one mip. [`TextureShape`] says how `size` is written.
    ///
    /// wgpu reports a size beyond the device's limits, and a format that needs a feature.
    ///
    /// # Panics
    /// If a multisampled texture is given one sample.
    #[track_caller]
    pub fn new(device: &wgpu::Device, label: &str, size: D::Size) -> Self
    where
        D: ShapeOf<F, U>,
        U: UsageOf<F>,
    {
        Self::create(device, label, size, 1)
    }

    /// A texture of zeroes with `mips` mips, or as many as its size allows if those are fewer.
    pub fn with_mips(device: &wgpu::Device, label: &str, size: D::Size, mips: u32) -> Self
    where
        D: ShapeOf<F, U> + SingleSampled,
        U: UsageOf<F>,
    {
        Self::create(device, label, size, mips)
    }

    /// A texture with one mip, whose texel at `[x, y, layer or z]` is what `texel` gives.
    pub fn from_fn(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        label: &str,
        size: D::Size,
        texel: impl FnMut([u32; 3]) -> F::Texel,
    ) -> Self
    where
        D: ShapeOf<F, U> + SingleSampled,
        U: UsageOf<F>,
        F: ColorFormat,
    {
        let texture = Self::new(device, label, size);
        texture.fill(queue, 0, texel);
        texture
    }

    #[track_caller]
    fn create(device: &wgpu::Device, label: &str, size: D::Size, mips: u32) -> Self {
        let [width, height, depth_or_array_layers, sample_count] = D::measure(size);
        assert!(
            sample_count > 1 || !D::MULTISAMPLED,
            "`{label}` is multisampled, so it needs more than {sample_count} sample a texel"
        );
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        let dimension = D::RAW.compatible_texture_dimension();
        let descriptor = compat::texture_descriptor!(D::RAW, {
            label: Some(label),
            size,
            mip_level_count: mips.min(size.max_mips(dimension)).max(1),
            sample_count,
            dimension,
            format: F::RAW,
            usage: U::RAW | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Self::wrap(&device.create_texture(&descriptor))
    }

    /// A texture that was made with wgpu, if it has this type's shape, format and usage.
    pub fn from_raw(raw: &wgpu::Texture) -> Result<Self, TextureError> {
        check_format(raw, F::RAW)?;
        check_usage(raw, U::RAW)?;
        Part::new(raw, .., ..)?.check_shape::<D>()?;
        Ok(Self::wrap(raw))
    }

    fn wrap(raw: &wgpu::Texture) -> Self {
        let view = |dimension, aspect, mip_level_count| {
            raw.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                aspect,
                mip_level_count,
                ..Default::default()
            })
        };
        let unfolded = match D::RAW {
            TextureViewDimension::Cube | TextureViewDimension::CubeArray => D2Array::RAW,
            other => other,
        };
        Self {
            whole: view(D::RAW, Self::aspect(), None),
            top: view(unfolded, TextureAspect::All, Some(1)),
            markers: PhantomData,
        }
    }

    fn aspect() -> TextureAspect {
        sampled_aspect(F::RAW, F::Sample::VALUE)
    }

    /// wgpu's own texture.
    pub fn raw(&self) -> &wgpu::Texture {
        self.whole.texture()
    }

    /// Every mip and layer. Of a depth with a stencil, this and the other views see the depth.
    pub fn view(&self) -> View<D, F::Sample> {
        View::new_unchecked(self.whole.clone())
    }

    /// Some of the mips: `texture.mips(2..=2)`.
    #[track_caller]
    pub fn mips(&self, mips: impl RangeBounds<u32>) -> View<D, F::Sample> {
        self.part(mips, ..)
    }

    /// Some of the mips of one layer, or of one face of a cube.
    #[track_caller]
    pub fn layer(&self, layer: u32, mips: impl RangeBounds<u32>) -> View<D2, F::Sample>
    where
        D: Layered,
    {
        self.part(mips, layer..=layer)
    }

    /// Some of the mips of some of the layers or faces.
    #[track_caller]
    pub fn layers(
        &self,
        layers: impl RangeBounds<u32>,
        mips: impl RangeBounds<u32>,
    ) -> View<D2Array, F::Sample>
    where
        D: Layered,
    {
        self.part(mips, layers)
    }

    #[track_caller]
    fn part<Shape: TextureShape>(
        &self,
        mips: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> View<Shape, F::Sample> {
        View::new_unchecked(
            Part::indexed(self.raw(), mips, layers).view(Shape::RAW, Self::aspect()),
        )
    }

    /// The stencil of every mip and layer.
    pub fn stencil(&self) -> View<D, Uint>
    where
        F: HasStencil,
    {
        let whole = Part::indexed(self.raw(), .., ..);
        View::new_unchecked(whole.view(D::RAW, TextureAspect::StencilOnly))
    }

    /// One mip as a storage texture with access `A`. The faces of a cube are its layers.
    #[track_caller]
    pub fn storage<A>(&self, mip: u32) -> StorageView<D::Storage, F, A>
    where
        D: SingleSampled,
        U: StoresWith<A>,
    {
        let part = Part::indexed(self.raw(), mip..=mip, ..);
        StorageView::new_unchecked(part.view(D::Storage::RAW, TextureAspect::All))
    }

    /// One mip of one layer or face as a storage texture with access `A`.
    #[track_caller]
    pub fn storage_layer<A>(&self, layer: u32, mip: u32) -> StorageView<D2, F, A>
    where
        D: Layered,
        U: StoresWith<A>,
    {
        let part = Part::indexed(self.raw(), mip..=mip, layer..=layer);
        StorageView::new_unchecked(part.view(D2::RAW, TextureAspect::All))
    }

    /// The first mip, with every layer and aspect, for a render pass to draw to.
    pub fn target(&self) -> &wgpu::TextureView
    where
        U: DrawnTo,
    {
        &self.top
    }

    /// One mip of one layer or face, for a render pass to draw to. A volume is one layer.
    #[track_caller]
    pub fn target_at(&self, layer: u32, mip: u32) -> wgpu::TextureView
    where
        U: DrawnTo,
    {
        let shape = if D::RAW == TextureViewDimension::D3 { D::RAW } else { D2::RAW };
        Part::indexed(self.raw(), mip..=mip, layer..=layer).view(shape, TextureAspect::All)
    }

    /// Uploads one mip: row after row, then layer after layer.
    ///
    /// # Panics
    /// If `texels` does not hold exactly that mip.
    #[track_caller]
    pub fn write(&self, queue: &wgpu::Queue, mip: u32, texels: &[F::Texel])
    where
        D: SingleSampled,
        F: ColorFormat,
    {
        let size = self.mip_size(mip);
        let wgpu::Extent3d { width, height, depth_or_array_layers: depth } = size;
        assert!(
            texels.len() as u64 == u64::from(width) * u64::from(height) * u64::from(depth),
            "mip {mip} is {width} by {height} by {depth} texels, but {} were given",
            texels.len()
        );
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(width * size_of::<F::Texel>() as u32),
            rows_per_image: Some(height),
        };
        let to = wgpu::TexelCopyTextureInfo { mip_level: mip, ..self.raw().as_image_copy() };
        queue.write_texture(to, bytemuck::cast_slice(texels), layout, size);
    }

    /// Uploads one mip, whose texel at `[x, y, layer or z]` is what `texel` gives.
    #[track_caller]
    pub fn fill(&self, queue: &wgpu::Queue, mip: u32, texel: impl FnMut([u32; 3]) -> F::Texel)
    where
        D: SingleSampled,
        F: ColorFormat,
    {
        let wgpu::Extent3d { width, height, depth_or_array_layers: depth } = self.mip_size(mip);
        let rows = (0..depth).flat_map(|z| (0..height).map(move |y| (y, z)));
        let places = rows.flat_map(|(y, z)| (0..width).map(move |x| [x, y, z]));
        self.write(queue, mip, &places.map(texel).collect::<Vec<_>>());
    }

    #[track_caller]
    fn mip_size(&self, mip: u32) -> wgpu::Extent3d {
        let raw = self.raw();
        assert!(mip < raw.mip_level_count(), "the texture has no mip {mip}");
        raw.size().mip_level_size(mip, raw.dimension())
    }
}

impl<F: TextureFormat, U: Usage> Texture<CubeArray, F, U> {
    /// Some of the mips of one of the cubes.
    #[track_caller]
    pub fn cube(&self, index: u32, mips: impl RangeBounds<u32>) -> View<Cube, F::Sample> {
        let first = index.saturating_mul(6);
        self.part(mips, first..first.saturating_add(6))
    }
}

impl<F, U> Texture<D2, F, U> {
    pub(super) fn first_mip(&self) -> &wgpu::TextureView {
        &self.top
    }
}

impl<D, F: TextureFormat, U, WantedD, WantedS> BindTexture<wgpu::TextureView, WantedD, WantedS>
    for Texture<D, F, U>
where
    D: fits::Dimension<WantedD>,
    F::Sample: fits::SampleType<WantedS> + fits::Filterable<WantedS>,
{
    fn handle(&self) -> &wgpu::TextureView {
        &self.whole
    }
}

impl<D, F, U, WantedD, WantedF, A> BindStorageTexture<wgpu::TextureView, WantedD, WantedF, A>
    for Texture<D, F, U>
where
    D: SingleSampled,
    D::Storage: fits::Dimension<WantedD>,
    F: fits::Format<WantedF>,
    U: StoresWith<A>,
{
    fn handle(&self) -> &wgpu::TextureView {
        &self.top
    }
}
