//! wgpu devices for tests: one that only validates, and one that runs.

use super::wgpu::{self, Backends, BufferUsages, Features};

/// A device and its queue. A validation error outside [`Gpu::catch`] panics.
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device with every feature, which validates everything and runs nothing.
    ///
    /// Its formats can do what WebGPU guarantees: asked for its own, this adapter allows nothing.
    pub fn noop() -> Self {
        Self::noop_with(Features::all() - Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    }

    /// As [`Gpu::noop`], with only these features.
    pub fn noop_with(features: Features) -> Self {
        Self::open(Backends::NOOP, |_| features)
    }

    /// A Vulkan device, such as lavapipe, with all that it offers, passthrough included.
    pub fn vulkan() -> Self {
        Self::vulkan_without(Features::empty())
    }

    /// As [`Gpu::vulkan`], less these features.
    pub fn vulkan_without(features: Features) -> Self {
        Self::open(Backends::VULKAN, |offered| offered - features)
    }

    fn open(backends: Backends, features: impl FnOnce(Features) -> Features) -> Self {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
        options.backends = backends;
        options.backend_options.noop.enable = backends == Backends::NOOP;
        // wgpu's own validation is always on. Vulkan's layers differ from machine to machine.
        options.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(options);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .unwrap_or_else(|error| panic!("no {backends:?} adapter; is lavapipe set up? {error}"));
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: features(adapter.features()),
            required_limits: adapter.limits(),
            // SAFETY: a fault in an experimental feature can only fail a test.
            experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
            ..Default::default()
        }))
        .expect("an adapter gives a device with its own features and limits");
        Self { device, queue }
    }

    /// What `work` returns, or the first validation error that it causes.
    pub fn catch<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let value = work();
        pollster::block_on(scope.pop()).map_or(Ok(value), |error| Err(error.to_string()))
    }

    /// A texture with these counts of mips and of samples.
    pub fn texture(
        &self,
        dimension: wgpu::TextureDimension,
        size: wgpu::Extent3d,
        [mip_level_count, sample_count]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&super::texture_descriptor! {
            label: None, size, mip_level_count, sample_count, dimension, format, usage, view_formats: &[],
        })
    }

    /// Records commands and submits them.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Runs one workgroup of a compute shader that has one group.
    pub fn dispatch_once(
        &self,
        module: &wgpu::ShaderModule,
        entry_point: &str,
        layout: &wgpu::BindGroupLayout,
        entries: &[wgpu::BindGroupEntry],
    ) {
        self.dispatch(module, entry_point, layout, entries, [1; 3]);
    }

    /// Runs a compute shader that has one group.
    pub fn dispatch(
        &self,
        module: &wgpu::ShaderModule,
        entry_point: &str,
        layout: &wgpu::BindGroupLayout,
        entries: &[wgpu::BindGroupEntry],
        [x, y, z]: [u32; 3],
    ) {
        let device = &self.device;
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(x, y, z);
        });
    }

    /// The bytes of a buffer that has the usage `COPY_SRC`.
    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        self.read(buffer.size(), |encoder, to| {
            encoder.copy_buffer_to_buffer(buffer, 0, to, 0, None)
        })
    }

    /// The first mip of an uncompressed texture that has the usage `COPY_SRC`, with no padding.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let texel = texture.format().block_copy_size(None).expect("a format with one aspect");
        let row = texture.width() * texel;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded),
            rows_per_image: Some(texture.height()),
        };
        let size = padded * texture.height() * texture.depth_or_array_layers();
        let bytes = self.read(size.into(), |encoder, buffer| {
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        });
        bytes.chunks(padded as usize).flat_map(|line| &line[..row as usize]).copied().collect()
    }

    fn read(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        self.submit(|encoder| copy(encoder, &staging));
        staging.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the buffer maps"));
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device finishes");
        super::mapped(&staging).to_vec()
    }
}
