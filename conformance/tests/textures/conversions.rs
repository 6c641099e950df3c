//! A checked conversion succeeds exactly when wgpu would bind the view.

use shader_runtime::texture::{AccessMarker, SampleMarker};

use super::typed::rules::SingleSampled;
use super::typed::{TextureShape, *};
use super::wgpu::{
    BindingResource, BindingType, Features, StorageTextureAccess, TextureAspect, TextureDimension,
    TextureFormat as Raw, TextureSampleType, TextureUsages as Usages,
};
use super::{Gpu, typed, wgpu};

/// Textures of many shapes, formats and usages: each that the device can make.
fn textures(gpu: &Gpu) -> Vec<wgpu::Texture> {
    let shapes = [
        (TextureDimension::D1, [4, 1, 1], 1, 1),
        (TextureDimension::D2, [4, 4, 1], 2, 1),
        (TextureDimension::D2, [4, 4, 1], 1, 4),
        (TextureDimension::D2, [4, 4, 6], 1, 1),
        (TextureDimension::D2, [8, 4, 6], 1, 1),
        (TextureDimension::D2, [4, 4, 7], 1, 1),
        (TextureDimension::D2, [4, 4, 12], 2, 1),
        (TextureDimension::D3, [4, 4, 6], 1, 1),
    ];
    let formats = [
        Raw::Rgba8Unorm,
        Raw::Rgba8UnormSrgb,
        Raw::R32Float,
        Raw::R32Uint,
        Raw::Rg8Sint,
        Raw::Depth32Float,
        Raw::Depth24PlusStencil8,
        Raw::Stencil8,
        Raw::Bc1RgbaUnorm,
    ];
    let usages = [
        Usages::COPY_DST,
        Usages::TEXTURE_BINDING,
        Usages::TEXTURE_BINDING | Usages::RENDER_ATTACHMENT,
        Usages::STORAGE_BINDING,
    ];
    let mut textures = Vec::new();
    for (dimension, [width, height, depth_or_array_layers], mip_level_count, sample_count) in shapes
    {
        for (format, usage) in formats.iter().flat_map(|&format| usages.map(|it| (format, it))) {
            textures.extend(gpu.catch(|| {
                let size = wgpu::Extent3d { width, height, depth_or_array_layers };
                gpu.texture(dimension, size, [mip_level_count, sample_count], format, usage)
            }));
        }
    }
    textures
}

fn binds(gpu: &Gpu, ty: BindingType, resource: BindingResource) -> bool {
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entry = wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None };
    gpu.catch(|| {
        let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gpu.device.create_bind_group_layout(&layout),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        })
    })
    .is_ok()
}

/// Compares `convert` with wgpu on every texture, and counts those that both accept.
fn agree(
    (gpu, textures): &(Gpu, Vec<wgpu::Texture>),
    ty: BindingType,
    shape: wgpu::TextureViewDimension,
    convert: impl Fn(&wgpu::Texture) -> Option<bool>,
) -> usize {
    let accepted = |texture: &&wgpu::Texture| {
        let aspects = [TextureAspect::All, TextureAspect::DepthOnly, TextureAspect::StencilOnly];
        let by_hand = aspects.into_iter().any(|aspect| {
            let descriptor = wgpu::TextureViewDescriptor {
                dimension: Some(shape),
                aspect,
                mip_level_count: Some(1),
                array_layer_count: (texture.dimension() == TextureDimension::D2)
                    .then(|| texture.depth_or_array_layers()),
                ..Default::default()
            };
            gpu.catch(|| texture.create_view(&descriptor))
                .is_ok_and(|view| binds(gpu, ty, BindingResource::TextureView(&view)))
        });
        let about = (texture.format(), texture.size(), texture.usage());
        assert_eq!(convert(texture), by_hand.then_some(true), "{ty:?} from {about:?}");
        by_hand
    };
    textures.iter().filter(accepted).count()
}

fn sampled<D: TextureShape, S: SampleMarker>(
    world: &(Gpu, Vec<wgpu::Texture>),
    sample_type: TextureSampleType,
) {
    let multisampled = D::MULTISAMPLED;
    let ty = BindingType::Texture { sample_type, view_dimension: D::RAW, multisampled };
    let accepted = agree(world, ty, D::RAW, |texture| {
        let view = View::<D, S>::from_texture(&world.0.device, texture).ok()?;
        Some(binds(&world.0, ty, BindingResource::TextureView(view.raw())))
    });
    let flat = D::RAW.compatible_texture_dimension() == TextureDimension::D2;
    assert!(accepted > 0 || !flat && sample_type == TextureSampleType::Depth, "nothing is {ty:?}");
}

fn storage<D, F, A>(world: &(Gpu, Vec<wgpu::Texture>), access: StorageTextureAccess) -> usize
where
    D: TextureShape + SingleSampled<Storage = D>,
    F: typed::TextureFormat,
    A: AccessMarker,
{
    let ty = BindingType::StorageTexture { access, format: F::RAW, view_dimension: D::RAW };
    agree(world, ty, D::RAW, |texture| {
        let view = StorageView::<D, F, A>::from_texture(&world.0.device, texture).ok()?;
        Some(binds(&world.0, ty, BindingResource::TextureView(view.raw())))
    })
}

fn world(features: Features) -> (Gpu, Vec<wgpu::Texture>) {
    let gpu = Gpu::noop_with(features);
    let textures = textures(&gpu);
    (gpu, textures)
}

#[test]
fn sampled_views_agree_with_wgpu() {
    for features in
        [Features::empty(), Features::FLOAT32_FILTERABLE | Features::TEXTURE_COMPRESSION_BC]
    {
        let world = &world(features);
        macro_rules! each_sample_type {
            ($($shape:ty),*) => {$(
                sampled::<$shape, UnfilterableFloat>(world, TextureSampleType::Float { filterable: false });
                sampled::<$shape, Sint>(world, TextureSampleType::Sint);
                sampled::<$shape, Uint>(world, TextureSampleType::Uint);
                sampled::<$shape, Depth>(world, TextureSampleType::Depth);
                if !<$shape>::MULTISAMPLED {
                    sampled::<$shape, Float>(world, TextureSampleType::Float { filterable: true });
                }
            )*};
        }
        each_sample_type!(D1, D2, D2Array, D3, Cube, CubeArray, D2Multisampled);
    }
}

#[test]
fn storage_views_agree_with_wgpu() {
    use StorageTextureAccess as Access;
    let world = &world(Features::empty());
    macro_rules! each_access {
        ($($shape:ty),*) => {$(
            assert!(storage::<$shape, format::Rgba8Unorm, Write>(world, Access::WriteOnly) > 0);
            assert!(storage::<$shape, format::Rgba8Unorm, Read>(world, Access::ReadOnly) > 0);
            assert!(storage::<$shape, format::R32Uint, ReadWrite>(world, Access::ReadWrite) > 0);
            assert_eq!(storage::<$shape, format::Rgba8Unorm, ReadWrite>(world, Access::ReadWrite), 0);
            assert_eq!(storage::<$shape, format::R32Uint, Atomic>(world, Access::Atomic), 0);
        )*};
    }
    each_access!(D1, D2, D2Array, D3);
}

#[test]
fn external_textures_agree_with_wgpu() {
    let world = &world(Features::EXTERNAL_TEXTURE);
    let ty = BindingType::ExternalTexture;
    let accepted = agree(world, ty, D2::RAW, |texture| {
        Some(binds(&world.0, ty, ExternalTexture::from_texture(texture).ok()?.binding()))
    });
    assert!(accepted > 0);
}

#[test]
fn samplers_agree_with_wgpu() {
    use super::wgpu::{FilterMode, MipmapFilterMode, SamplerBindingType as Kind};
    let gpu = Gpu::noop();
    for bits in 0..16 {
        let filter = |bit: usize| [FilterMode::Nearest, FilterMode::Linear][bits >> bit & 1];
        let descriptor = wgpu::SamplerDescriptor {
            mag_filter: filter(0),
            min_filter: filter(1),
            mipmap_filter: [MipmapFilterMode::Nearest, MipmapFilterMode::Linear][bits >> 2 & 1],
            compare: (bits >= 8).then_some(wgpu::CompareFunction::Less),
            ..Default::default()
        };
        let raw = gpu.device.create_sampler(&descriptor);
        let by_hand = [Kind::Filtering, Kind::NonFiltering, Kind::Comparison]
            .map(|kind| binds(&gpu, BindingType::Sampler(kind), BindingResource::Sampler(&raw)));
        let converted = [
            Sampler::<Filtering>::new(&gpu.device, &descriptor).is_ok(),
            Sampler::<NonFiltering>::new(&gpu.device, &descriptor).is_ok(),
            Sampler::<Comparison>::new(&gpu.device, &descriptor).is_ok(),
        ];
        assert_eq!(converted, by_hand, "{descriptor:?}");
    }
}

#[test]
fn a_refusal_says_what_is_wrong() {
    let device = &Gpu::noop_with(Features::empty()).device;
    let heights = Texture::<D2, format::R32Float>::with_mips(device, "heights", [8, 4], 3);
    let colors = StorageTexture::<D2, format::Rgba8Unorm>::new(device, "colors", [4, 4]);
    let (heights, colors) = (heights.raw(), colors.raw());
    let refusals = [
        (View::<D2, Float>::from_texture(device, heights).err(), "FLOAT32_FILTERABLE"),
        (View::<D2, Float>::from_texture(device, heights).err(), "note the texture `unfilterable`"),
        (View::<D2, Uint>::from_texture(device, colors).err(), "holds float texels, not uint"),
        (View::<Cube, Float>::from_texture(device, colors).err(), "needs six layers, not 1"),
        (View::<D3, Float>::from_texture(device, colors).err(), "a D2 texture has no D3 view"),
        (View::<D2Multisampled, Float>::from_texture(device, colors).err(), "is not multisampled"),
        (View::<D2, Float>::from_part(device, heights, 2..4, ..).err(), "has mips 0..3"),
        (View::<D2, Float>::from_part(device, colors, 1.., ..).err(), "asks for mips 1..1"),
        (View::<D2, Float>::from_part(device, colors, .., ..=u32::MAX).err(), "has layers 0..1"),
        (RenderTarget::<D2, format::Rgba8Unorm>::from_raw(colors).err(), "usage RENDER_ATTACHMENT"),
        (Texture::<D2, format::Rgba8Uint>::from_raw(colors).err(), "is Rgba8Unorm, not Rgba8Uint"),
        (
            StorageView::<D2, format::Rgba8Unorm, ReadWrite>::from_texture(device, colors).err(),
            "read-write access to Rgba8Unorm needs the device feature",
        ),
    ];
    for (error, expected) in refusals {
        let error = error.expect(expected).to_string();
        assert!(error.contains(expected), "`{error}` does not say `{expected}`");
    }
}
