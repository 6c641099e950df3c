//! A device, images in the general layout, and copies. Each submission is waited for.

use std::ops::Range;

use ash::vk;

/// Holds the first level of any image here.
const STAGING_FLOATS: usize = 1 << 14;

pub struct Vulkan {
    pub name: String,
    pub(super) device: ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    memory: vk::PhysicalDeviceMemoryProperties,
    staging: (vk::Buffer, *mut f32),
}

pub struct Image {
    handle: vk::Image,
    pub info: vk::ImageCreateInfo<'static>,
}

impl Image {
    fn range(&self, layers: Range<u32>) -> vk::ImageSubresourceRange {
        let is_depth = self.info.format == vk::Format::D32_SFLOAT;
        vk::ImageSubresourceRange {
            aspect_mask: if is_depth {
                vk::ImageAspectFlags::DEPTH
            } else {
                vk::ImageAspectFlags::COLOR
            },
            base_mip_level: 0,
            level_count: self.info.mip_levels,
            base_array_layer: layers.start,
            layer_count: layers.end - layers.start,
        }
    }

    /// One whole level, packed tightly.
    pub fn region(&self, mip_level: u32) -> vk::BufferImageCopy {
        let vk::Extent3D { width, height, depth } = self.info.extent;
        let [width, height, depth] = [width, height, depth].map(|size| (size >> mip_level).max(1));
        let (aspect_mask, layer_count) = (self.range(0..1).aspect_mask, self.info.array_layers);
        vk::BufferImageCopy::default()
            .image_subresource(vk::ImageSubresourceLayers {
                aspect_mask,
                mip_level,
                base_array_layer: 0,
                layer_count,
            })
            .image_extent(vk::Extent3D { width, height, depth })
    }
}

// SAFETY, for the whole file: each handle comes from this device and is never destroyed, and the
// device is idle whenever the staging memory is touched.
impl Vulkan {
    /// A discrete GPU if there is one.
    pub fn open() -> Self {
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load().expect("a Vulkan loader")));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry
                .create_instance(
                    &vk::InstanceCreateInfo::default().application_info(&application),
                    None,
                )
                .unwrap();
            let properties = |it| instance.get_physical_device_properties(it);
            let all = instance.enumerate_physical_devices().unwrap().into_iter();
            let physical = all
                .min_by_key(|&it| {
                    properties(it).device_type != vk::PhysicalDeviceType::DISCRETE_GPU
                })
                .expect("a Vulkan device");
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families
                .iter()
                .position(|it| it.queue_flags.contains(vk::QueueFlags::GRAPHICS))
                .expect("a graphics queue") as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let features = instance.get_physical_device_features(physical);
            let mut newer = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features)
                .push_next(&mut newer);
            let device = instance.create_device(physical, &info, None).unwrap();
            let info = vk::CommandPoolCreateInfo::default()
                .queue_family_index(family)
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&info, None).unwrap();
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let mut vulkan = Self {
                name: properties(physical)
                    .device_name_as_c_str()
                    .unwrap()
                    .to_string_lossy()
                    .into_owned(),
                queue: device.get_device_queue(family, 0),
                commands: device.allocate_command_buffers(&info).unwrap()[0],
                memory: instance.get_physical_device_memory_properties(physical),
                staging: (vk::Buffer::null(), std::ptr::null_mut()),
                device,
            };
            vulkan.staging = vulkan.staging_buffer();
            vulkan
        }
    }

    fn staging_buffer(&self) -> (vk::Buffer, *mut f32) {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(4 * STAGING_FLOATS as u64).usage(usage);
        let mappable =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer = self.device.create_buffer(&info, None).unwrap();
            let memory =
                self.allocate(self.device.get_buffer_memory_requirements(buffer), mappable);
            self.device.bind_buffer_memory(buffer, memory, 0).unwrap();
            (
                buffer,
                self.device
                    .map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())
                    .unwrap()
                    .cast(),
            )
        }
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> vk::DeviceMemory {
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(suits).unwrap();
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        unsafe { self.device.allocate_memory(&info, None).unwrap() }
    }

    pub(super) fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let (device, commands) = (&self.device, [self.commands]);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(
                vk::AccessFlags::MEMORY_READ
                    | vk::AccessFlags::MEMORY_WRITE
                    | vk::AccessFlags::HOST_READ,
            );
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        unsafe {
            device.begin_command_buffer(self.commands, &Default::default()).unwrap();
            record(self.commands);
            device.cmd_pipeline_barrier(
                self.commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                Default::default(),
                &[barrier],
                &[],
                &[],
            );
            device.end_command_buffer(self.commands).unwrap();
            device
                .queue_submit(
                    self.queue,
                    &[vk::SubmitInfo::default().command_buffers(&commands)],
                    vk::Fence::null(),
                )
                .unwrap();
            device.queue_wait_idle(self.queue).unwrap();
        }
    }

    pub(super) fn image(&self, info: vk::ImageCreateInfo<'static>) -> Image {
        unsafe {
            let image = Image { handle: self.device.create_image(&info, None).unwrap(), info };
            let needs = self.device.get_image_memory_requirements(image.handle);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL);
            self.device.bind_image_memory(image.handle, memory, 0).unwrap();
            let barrier = vk::ImageMemoryBarrier::default()
                .image(image.handle)
                .new_layout(vk::ImageLayout::GENERAL)
                .subresource_range(image.range(0..info.array_layers));
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            self.submit(|commands| {
                self.device.cmd_pipeline_barrier(
                    commands,
                    all,
                    all,
                    Default::default(),
                    &[],
                    &[],
                    &[barrier],
                )
            });
            image
        }
    }

    pub(super) fn view(
        &self,
        image: &Image,
        kind: vk::ImageViewType,
        layers: Range<u32>,
    ) -> vk::ImageView {
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(kind)
            .format(image.info.format);
        unsafe {
            self.device
                .create_image_view(&info.subresource_range(image.range(layers)), None)
                .unwrap()
        }
    }

    pub(super) fn nearest_sampler(&self, compares: bool) -> vk::Sampler {
        let info = vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE);
        let info = info.compare_enable(compares).compare_op(vk::CompareOp::LESS);
        unsafe { self.device.create_sampler(&info, None).unwrap() }
    }

    pub(super) fn upload(&self, image: &Image, level: u32, texels: &[f32]) {
        let ((buffer, mapped), layout) = (self.staging, vk::ImageLayout::GENERAL);
        unsafe {
            std::slice::from_raw_parts_mut(mapped, STAGING_FLOATS)[..texels.len()]
                .copy_from_slice(texels);
            self.submit(|commands| {
                self.device.cmd_copy_buffer_to_image(
                    commands,
                    buffer,
                    image.handle,
                    layout,
                    &[image.region(level)],
                )
            });
        }
    }

    /// The first level, and whatever lies after it.
    pub(super) fn download(&self, image: &Image) -> Vec<f32> {
        let ((buffer, mapped), layout) = (self.staging, vk::ImageLayout::GENERAL);
        unsafe {
            self.submit(|commands| {
                self.device.cmd_copy_image_to_buffer(
                    commands,
                    image.handle,
                    layout,
                    buffer,
                    &[image.region(0)],
                )
            });
            std::slice::from_raw_parts(mapped, STAGING_FLOATS).to_vec()
        }
    }
}
