//! Draws one triangle over a whole layer.

use std::ffi::CString;

use ash::vk;
use shader_runtime::ResourceKind;

use super::device::{Image, Vulkan};
use crate::programs::Program;

// SAFETY, for the whole file: as in `device`, and the layout is the one that the shader reflects to.
impl Vulkan {
    /// `programs` are the vertex and the fragment shader. Every binding gets its part of `bound`.
    pub(super) fn draw(
        &self,
        programs: [&Program; 2],
        bound: vk::DescriptorImageInfo,
        target: &Image,
        layer: u32,
    ) {
        let device = &self.device;
        let (layout, set) = self.bind(programs[1], bound);
        let area = vk::Rect2D::from(vk::Extent2D {
            width: target.info.extent.width,
            height: target.info.extent.height,
        });
        let pipeline = self.pipeline(programs, layout, target, area);
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(self.view(target, vk::ImageViewType::TYPE_2D, layer..layer + 1))
            .image_layout(vk::ImageLayout::GENERAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)];
        let rendering = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&attachments);
        self.submit(|commands| unsafe {
            device.cmd_begin_rendering(commands, &rendering);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                vk::PipelineBindPoint::GRAPHICS,
                layout,
                0,
                &[set],
                &[],
            );
            device.cmd_draw(commands, 3, 1, 0, layer);
            device.cmd_end_rendering(commands);
        });
    }

    fn bind(
        &self,
        program: &Program,
        bound: vk::DescriptorImageInfo,
    ) -> (vk::PipelineLayout, vk::DescriptorSet) {
        let binding = |&(binding, kind): &(u32, ResourceKind)| {
            let descriptor_type = match kind {
                ResourceKind::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
                ResourceKind::StorageTexture(_) => vk::DescriptorType::STORAGE_IMAGE,
                ResourceKind::Sampler(_) => vk::DescriptorType::SAMPLER,
                ResourceKind::CombinedSampler(..) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
                other => panic!("a cell binds {other:?}"),
            };
            let stage_flags = vk::ShaderStageFlags::FRAGMENT;
            vk::DescriptorSetLayoutBinding {
                binding,
                descriptor_type,
                descriptor_count: 1,
                stage_flags,
                ..Default::default()
            }
        };
        let bindings: Vec<_> = program.bindings.iter().map(binding).collect();
        let size = |it: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: it.descriptor_type,
            descriptor_count: 1,
        };
        let (device, sizes, bound) =
            (&self.device, bindings.iter().map(size).collect::<Vec<_>>(), [bound]);
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [device.create_descriptor_set_layout(&info, None).unwrap()];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).unwrap();
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info).unwrap()[0];
            for binding in &bindings {
                let write =
                    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.binding);
                device.update_descriptor_sets(
                    &[write.descriptor_type(binding.descriptor_type).image_info(&bound)],
                    &[],
                );
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            (device.create_pipeline_layout(&info, None).unwrap(), set)
        }
    }

    fn pipeline(
        &self,
        programs: [&Program; 2],
        layout: vk::PipelineLayout,
        target: &Image,
        area: vk::Rect2D,
    ) -> vk::Pipeline {
        let names = programs.map(|program| CString::new(&*program.entry_point).unwrap());
        let stages = [(0, vk::ShaderStageFlags::VERTEX), (1, vk::ShaderStageFlags::FRAGMENT)].map(
            |(index, stage)| {
                let info = vk::ShaderModuleCreateInfo::default().code(&programs[index].words);
                let module = unsafe { self.device.create_shader_module(&info, None).unwrap() };
                vk::PipelineShaderStageCreateInfo::default()
                    .stage(stage)
                    .module(module)
                    .name(&names[index])
            },
        );
        let (width, height) = (area.extent.width as f32, area.extent.height as f32);
        let (viewports, scissors) =
            ([vk::Viewport { width, height, max_depth: 1.0, ..Default::default() }], [area]);
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(target.info.samples);
        let writes = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::R)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let (no_vertices, formats) = (Default::default(), [target.info.format]);
        let mut rendering =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut rendering);
        unsafe {
            self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()
                [0]
        }
    }
}
