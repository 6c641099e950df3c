//! Just enough of a Vulkan engine to draw one pixel. It frees nothing.
//!
//! Every `unsafe` here is a call to Vulkan with objects of this one device.

use std::ffi::CStr;
use std::mem::ManuallyDrop;

use ash::vk;

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const EXTENT: vk::Extent2D = vk::Extent2D { width: 1, height: 1 };
const COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub struct Vulkan {
    _library: ManuallyDrop<ash::Entry>,
    device: ash::Device,
    host_memory: u32,
}

impl Vulkan {
    pub fn new() -> Self {
        unsafe {
            let library = ManuallyDrop::new(ash::Entry::load().expect("a Vulkan loader"));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library.create_instance(&info, None).unwrap();
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let mut features =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info.push_next(&mut features), None);
            let memory = instance.get_physical_device_memory_properties(physical).memory_types;
            let coherent = vk::MemoryPropertyFlags::HOST_COHERENT;
            let host_memory = memory.iter().position(|it| it.property_flags.contains(coherent));
            Self {
                _library: library,
                device: device.unwrap(),
                host_memory: host_memory.unwrap() as u32,
            }
        }
    }

    fn memory(&self, size: u64) -> (vk::DeviceMemory, *mut u8) {
        let info = vk::MemoryAllocateInfo::default().memory_type_index(self.host_memory);
        unsafe {
            let memory = self.device.allocate_memory(&info.allocation_size(size), None).unwrap();
            (memory, self.device.map_memory(memory, 0, size, Default::default()).unwrap().cast())
        }
    }

    pub fn buffer(&self, bytes: &[u8]) -> vk::DescriptorBufferInfo {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::VERTEX_BUFFER;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        unsafe {
            let buffer = self.device.create_buffer(&info, None).unwrap();
            let (memory, mapped) =
                self.memory(self.device.get_buffer_memory_requirements(buffer).size);
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            self.device.bind_buffer_memory(buffer, memory, 0).unwrap();
            vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }
        }
    }

    /// One texel of `color` in the general layout, and where it lies in memory.
    fn image(&self, color: [f32; 4]) -> (vk::ImageView, *mut u8) {
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(EXTENT.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::LINEAR)
            .usage(Usage::SAMPLED | Usage::COLOR_ATTACHMENT | Usage::TRANSFER_DST);
        let (device, general) = (&self.device, vk::ImageLayout::GENERAL);
        unsafe {
            let image = device.create_image(&info, None).unwrap();
            let (memory, mapped) = self.memory(device.get_image_memory_requirements(image).size);
            device.bind_image_memory(image, memory, 0).unwrap();
            self.submit(|commands| {
                let barrier = vk::ImageMemoryBarrier::default().image(image).new_layout(general);
                let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, Default::default());
                let barriers = [barrier.subresource_range(COLOR)];
                device.cmd_pipeline_barrier(commands, all, all, flags, &[], &[], &barriers);
                let color = vk::ClearColorValue { float32: color };
                device.cmd_clear_color_image(commands, image, general, &color, &[COLOR]);
            });
            let info = vk::ImageViewCreateInfo::default().image(image).format(FORMAT);
            let info = info.view_type(vk::ImageViewType::TYPE_2D).subresource_range(COLOR);
            (device.create_image_view(&info, None).unwrap(), mapped)
        }
    }

    pub fn solid_texture(&self, color: [f32; 4]) -> vk::ImageView {
        self.image(color).0
    }

    pub fn sampler(&self) -> vk::Sampler {
        unsafe { self.device.create_sampler(&Default::default(), None).unwrap() }
    }

    pub fn set_layout(
        &self,
        bindings: &[vk::DescriptorSetLayoutBinding],
    ) -> vk::DescriptorSetLayout {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        unsafe { self.device.create_descriptor_set_layout(&info, None).unwrap() }
    }

    pub fn allocate_set(&self, layout: vk::DescriptorSetLayout) -> vk::DescriptorSet {
        use vk::DescriptorType as Type;
        let sizes = [Type::UNIFORM_BUFFER, Type::SAMPLED_IMAGE, Type::SAMPLER];
        let sizes = sizes.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        unsafe {
            let pool = self.device.create_descriptor_pool(&info, None).unwrap();
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            self.device.allocate_descriptor_sets(&info.set_layouts(&[layout])).unwrap()[0]
        }
    }

    pub fn update(&self, write: vk::WriteDescriptorSet) {
        unsafe { self.device.update_descriptor_sets(&[write], &[]) }
    }

    pub fn stage<'a>(
        &self,
        stage: vk::ShaderStageFlags,
        words: &[u32],
        name: &'a CStr,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        let module = unsafe { self.device.create_shader_module(&info, None).unwrap() };
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
    }

    fn pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        input: &vk::PipelineVertexInputStateCreateInfo,
    ) -> vk::Pipeline {
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let (viewports, scissors) =
            ([vk::Viewport::default().width(1.0).height(1.0)], [EXTENT.into()]);
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let targets = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let mut formats =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .layout(layout)
            .vertex_input_state(input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        unsafe {
            self.device.create_graphics_pipelines(Default::default(), &[info], None).unwrap()[0]
        }
    }

    /// Draws one triangle over one pixel, and reads that back.
    pub fn draw_pixel(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        (set_layout, set): (vk::DescriptorSetLayout, vk::DescriptorSet),
        (vertices, attribute): (vk::Buffer, vk::VertexInputAttributeDescription),
        stride: u32,
    ) -> [u8; 4] {
        let (buffers, attributes) =
            ([vk::VertexInputBindingDescription::default().stride(stride)], [attribute]);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let (view, pixel) = self.image([0.0; 4]);
        let target = vk::RenderingAttachmentInfo::default().image_view(view);
        let targets = [target.image_layout(vk::ImageLayout::GENERAL)];
        let rendering = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
        let (device, graphics) = (&self.device, vk::PipelineBindPoint::GRAPHICS);
        unsafe {
            let info = vk::PipelineLayoutCreateInfo::default();
            let layout =
                device.create_pipeline_layout(&info.set_layouts(&[set_layout]), None).unwrap();
            let pipeline = self.pipeline(stages, layout, &input);
            self.submit(|commands| {
                device.cmd_begin_rendering(commands, &rendering.color_attachments(&targets));
                device.cmd_bind_pipeline(commands, graphics, pipeline);
                device.cmd_bind_descriptor_sets(commands, graphics, layout, 0, &[set], &[]);
                device.cmd_bind_vertex_buffers(commands, 0, &[vertices], &[0]);
                device.cmd_draw(commands, 3, 1, 0, 0);
                device.cmd_end_rendering(commands);
            });
            pixel.cast::<[u8; 4]>().read()
        }
    }

    fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let device = &self.device;
        unsafe {
            let pool = device.create_command_pool(&Default::default(), None).unwrap();
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1)).unwrap();
            device.begin_command_buffer(commands[0], &Default::default()).unwrap();
            record(commands[0]);
            device.end_command_buffer(commands[0]).unwrap();
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device
                .queue_submit(device.get_device_queue(0, 0), &[submit], vk::Fence::null())
                .unwrap();
            device.device_wait_idle().unwrap();
        }
    }
}
