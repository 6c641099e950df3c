//! Runs a case on any Vulkan 1.3 device. wgpu has no 1D arrays, 1D mips or multisampled arrays.
//!
//! Objects live until the test's process ends.

mod device;
mod draw;

use ash::vk;
use shader_runtime::Dimension;

use self::device::Image;
pub use self::device::Vulkan;
use crate::cell::{Class, DEPTH_SCALE, LEVELS, SAMPLES, SIZE, STORED, Texture, texel};
use crate::programs::{Case, Programs};

const COLOR: vk::Format = vk::Format::R32_SFLOAT;

pub struct Outcome {
    /// One for each operation.
    pub values: Vec<f32>,
    /// The texel that stores write, of a storage texture.
    pub stored: Option<f32>,
}

impl Vulkan {
    pub fn run(&self, programs: &Programs, case: &Case) -> Outcome {
        let compares = case.operations[0].compares();
        let image = self.known_texture(programs, case.texture, compares);
        let view_type = match case.texture.dimension {
            Dimension::D1 => vk::ImageViewType::TYPE_1D,
            Dimension::D1Array => vk::ImageViewType::TYPE_1D_ARRAY,
            Dimension::D2 => vk::ImageViewType::TYPE_2D,
            Dimension::D2Array => vk::ImageViewType::TYPE_2D_ARRAY,
            Dimension::D3 => vk::ImageViewType::TYPE_3D,
            Dimension::Cube => vk::ImageViewType::CUBE,
            _ => vk::ImageViewType::CUBE_ARRAY,
        };
        let bound = vk::DescriptorImageInfo {
            sampler: self.nearest_sampler(compares),
            image_view: self.view(&image, view_type, 0..image.info.array_layers),
            image_layout: vk::ImageLayout::GENERAL,
        };
        let width = case.operations.len() as u32;
        let extent = vk::Extent3D { width, height: 2, depth: 1 };
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let target = self.image(vk::ImageCreateInfo { extent, usage, ..plain_image() });
        self.draw([&programs.cover, &case.program], bound, &target, 0);
        let stored = (case.texture.class == Class::Storage).then(|| {
            let [x, y, slice] = case.texture.position(STORED);
            self.download(&image)[(x + SIZE * (y + image.info.extent.height * slice)) as usize]
        });
        Outcome { values: self.download(&target)[..width as usize].to_vec(), stored }
    }

    fn known_texture(&self, programs: &Programs, texture: Texture, is_depth: bool) -> Image {
        use vk::ImageUsageFlags as Usage;
        let [width, height, depth] =
            [0, 1, 2].map(|axis| if axis < texture.axes() { SIZE } else { 1 });
        let mut info = vk::ImageCreateInfo {
            image_type: vk::ImageType::from_raw(texture.axes() as i32 - 1),
            format: if is_depth { vk::Format::D32_SFLOAT } else { COLOR },
            extent: vk::Extent3D { width, height, depth },
            array_layers: if texture.is_array() { 3 } else { 1 },
            ..plain_image()
        };
        if texture.is_cube() {
            (info.flags, info.array_layers) =
                (vk::ImageCreateFlags::CUBE_COMPATIBLE, 6 * info.array_layers);
        }
        let image = self.image(match texture.class {
            Class::Sampled => info.usage(Usage::SAMPLED | Usage::TRANSFER_DST).mip_levels(LEVELS),
            Class::Storage => {
                info.usage(Usage::STORAGE | Usage::TRANSFER_DST | Usage::TRANSFER_SRC)
            }
            Class::Multisampled => info
                .usage(Usage::SAMPLED | Usage::COLOR_ATTACHMENT)
                .samples(vk::SampleCountFlags::from_raw(SAMPLES)),
        });
        if texture.class == Class::Multisampled {
            for layer in 0..info.array_layers {
                self.draw([&programs.cover, &programs.fill], Default::default(), &image, layer);
            }
            return image;
        }
        let scale = if is_depth { DEPTH_SCALE } else { 1.0 };
        for level in 0..image.info.mip_levels {
            let vk::Extent3D { width, height, depth } = image.region(level).image_extent;
            let value = |at: u32| {
                scale * texel(at % width, at / width % height, at / width / height, level)
            };
            let texels: Vec<f32> =
                (0..width * height * depth * info.array_layers).map(value).collect();
            self.upload(&image, level, &texels);
        }
        image
    }
}

fn plain_image() -> vk::ImageCreateInfo<'static> {
    let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(COLOR);
    info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1)
}
