//! The worker for SPIR-V that is bound as Vulkan has it, where wgpu would renumber the bindings.

use std::ffi::CString;
use std::fs;

use ash::prelude::VkResult;
use ash::vk;

use super::Outcome;
use super::dispatch::{Buffer, Dispatch, Kind};

pub struct Device {
    device: ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    /// A type of memory that the host can map, and need not flush.
    memory_type: u32,
}

struct Mapped {
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    words: *mut u32,
}

// SAFETY, for the whole file: each handle comes from this device, and the device is idle whenever
// mapped memory is touched or a handle is destroyed. After an error the process is ended.
impl Device {
    /// The first device, with all of its core features.
    pub fn open() -> Self {
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load().expect("a Vulkan loader")));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None).unwrap();
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let families = instance.get_physical_device_queue_family_properties(physical);
            let computes =
                |it: &vk::QueueFamilyProperties| it.queue_flags.contains(vk::QueueFlags::COMPUTE);
            let family = families.iter().position(computes).expect("a compute queue") as u32;

            let mut of_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut of_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut of_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let features = vk::PhysicalDeviceFeatures2::default().push_next(&mut of_1_1);
            let mut features = features.push_next(&mut of_1_2).push_next(&mut of_1_3);
            instance.get_physical_device_features2(physical, &mut features);
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device =
                instance.create_device(physical, &info.push_next(&mut features), None).unwrap();

            let info = vk::CommandPoolCreateInfo::default()
                .queue_family_index(family)
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&info, None).unwrap();
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands =
                device.allocate_command_buffers(&info.command_buffer_count(1)).unwrap()[0];
            let mappable =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let types = instance.get_physical_device_memory_properties(physical).memory_types;
            let memory_type = types.iter().position(|it| it.property_flags.contains(mappable));
            let memory_type = memory_type.expect("Vulkan promises such memory") as u32;
            Self { queue: device.get_device_queue(family, 0), device, commands, memory_type }
        }
    }

    pub fn run(&self, dispatch: &Dispatch) -> Outcome {
        assert!(dispatch.buffers.iter().all(|it| it.space == 0), "a case has only one set");
        self.try_run(dispatch)
            .map_or_else(|it| Outcome::Failed(format!("Vulkan: {it}")), Outcome::Ran)
    }

    fn try_run(&self, dispatch: &Dispatch) -> VkResult<Vec<u32>> {
        let device = &self.device;
        let binding = |it: &Buffer| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(it.index)
                .descriptor_type(descriptor_type(it))
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> = dispatch.buffers.iter().map(binding).collect();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            let pipeline = self.pipeline(dispatch, layout)?;

            let sizes =
                [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::UNIFORM_BUFFER].map(
                    |ty| vk::DescriptorPoolSize { ty, descriptor_count: bindings.len() as u32 + 1 },
                );
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?[0];
            let buffers = dispatch.buffers.iter().map(|it| self.bind(it, set));
            let buffers = buffers.collect::<VkResult<Vec<_>>>()?;
            self.submit(pipeline, layout, set, dispatch.workgroups)?;

            let mut words = Vec::new();
            for (it, mapped) in dispatch.buffers.iter().zip(buffers) {
                if it.is_result {
                    words = std::slice::from_raw_parts(mapped.words, it.words.len()).to_vec();
                }
                device.destroy_buffer(mapped.buffer, None);
                device.free_memory(mapped.memory, None);
            }
            device.destroy_descriptor_pool(pool, None);
            device.destroy_pipeline(pipeline, None);
            device.destroy_pipeline_layout(layout, None);
            device.destroy_descriptor_set_layout(set_layouts[0], None);
            Ok(words)
        }
    }

    fn pipeline(&self, dispatch: &Dispatch, layout: vk::PipelineLayout) -> VkResult<vk::Pipeline> {
        let code: Vec<u32> = bytemuck::pod_collect_to_vec(&fs::read(&dispatch.path).unwrap());
        let name = CString::new(dispatch.entry.as_str()).unwrap();
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            let module = self.device.create_shader_module(&info, None)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let info =
                vk::ComputePipelineCreateInfo::default().stage(stage.module(module).name(&name));
            let made = self.device.create_compute_pipelines(
                Default::default(),
                &[info.layout(layout)],
                None,
            );
            self.device.destroy_shader_module(module, None);
            made.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
        }
    }

    fn bind(&self, given: &Buffer, set: vk::DescriptorSet) -> VkResult<Mapped> {
        let (device, size) = (&self.device, size_of_val(&given.words[..]) as u64);
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let buffer = device.create_buffer(&info, None)?;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(device.get_buffer_memory_requirements(buffer).size)
                .memory_type_index(self.memory_type);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let words: *mut u32 = device.map_memory(memory, 0, size, Default::default())?.cast();
            words.copy_from(given.words.as_ptr(), given.words.len());
            let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: size }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(given.index);
            let write = write.descriptor_type(descriptor_type(given)).buffer_info(&whole);
            device.update_descriptor_sets(&[write], &[]);
            Ok(Mapped { buffer, memory, words })
        }
    }

    fn submit(
        &self,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
        [x, y, z]: [u32; 3],
    ) -> VkResult<()> {
        let (device, commands, point) =
            (&self.device, self.commands, vk::PipelineBindPoint::COMPUTE);
        let for_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        unsafe {
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
            device.cmd_dispatch(commands, x, y, z);
            device.cmd_pipeline_barrier(
                commands,
                from,
                to,
                Default::default(),
                &[for_host],
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;
            let all = [commands];
            let submission = vk::SubmitInfo::default().command_buffers(&all);
            device.queue_submit(self.queue, &[submission], vk::Fence::null())?;
            device.queue_wait_idle(self.queue)
        }
    }
}

fn descriptor_type(buffer: &Buffer) -> vk::DescriptorType {
    match buffer.kind {
        Kind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        Kind::Storage | Kind::ReadOnlyStorage => vk::DescriptorType::STORAGE_BUFFER,
    }
}
