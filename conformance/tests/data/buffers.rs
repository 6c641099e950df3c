//! Whatever a typed buffer accepts, wgpu binds; and writes land where they should.

use shader_runtime::data::{F16, RuntimeSized, Strided};

use super::typed::{BufferError, BufferOptions, Dynamic, Storage, Uniform};
use super::wgpu::{BufferBinding, BufferBindingType, BufferUsages};
use super::{Gpu, wgpu};

type Color = [f32; 4];
const STORAGE: BufferBindingType = BufferBindingType::Storage { read_only: false };

/// It validates against the default limits, whose alignments are the largest.
fn strict_gpu() -> Gpu {
    let (device, queue) = wgpu::Device::noop(&Default::default());
    Gpu { device, queue }
}

fn raw(gpu: &Gpu, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    gpu.device.create_buffer(&descriptor)
}

fn bind(
    gpu: &Gpu,
    ty: BufferBindingType,
    least: u64,
    binding: BufferBinding,
) -> Result<(), String> {
    let min_binding_size = wgpu::BufferSize::new(least);
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size },
        count: None,
    };
    let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
    let layout = &gpu.device.create_bind_group_layout(&layout);
    let resource = wgpu::BindingResource::Buffer(binding);
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
    let group = wgpu::BindGroupDescriptor { label: None, layout, entries };
    gpu.catch(|| drop(gpu.device.create_bind_group(&group)))
}

#[test]
fn a_range_is_accepted_exactly_when_wgpu_binds_it() {
    let gpu = strict_gpu();
    let step = u64::from(gpu.device.limits().min_storage_buffer_offset_alignment);
    let mut accepted = 0;
    for usage in [BufferUsages::UNIFORM, BufferUsages::STORAGE, BufferUsages::VERTEX] {
        let buffer = &raw(&gpu, 2 * step + 16, usage);
        for offset in [0, 2, step / 2, step, 2 * step, 3 * step] {
            for size in [4, 12, 16, 32, step] {
                let by_hand = BufferBinding { buffer, offset, size: wgpu::BufferSize::new(size) };
                let range = offset..offset + size;
                let ours = Storage::<[Color]>::from_range(&gpu.device, buffer, range);
                let theirs = bind(&gpu, STORAGE, 16, by_hand);
                assert_eq!(ours.is_ok(), theirs.is_ok(), "{offset} {size}: {ours:?} {theirs:?}");
                if let Ok(storage) = ours {
                    bind(&gpu, STORAGE, 16, storage.binding()).unwrap();
                    assert_eq!(storage.len() as u64, size / 16);
                    accepted += 1;
                }
            }
        }
    }
    assert!(accepted >= 7);
}

#[test]
fn a_refused_range_says_why() {
    let gpu = strict_gpu();
    let buffer = raw(&gpu, 1024, BufferUsages::UNIFORM);
    let why = |start, end| {
        Uniform::<Color>::from_range(&gpu.device, &buffer, start..end).unwrap_err().to_string()
    };
    assert_eq!(why(0, 12), "the range has 12 bytes, and the shader reads 16");
    assert_eq!(why(512, 2048), "the range 512..2048 is not inside the buffer's 1024 bytes");
    assert_eq!(why(512, 0), "the range 512..0 is not inside the buffer's 1024 bytes");
    assert!(why(4, 64).starts_with("the range starts at byte 4, and this device needs"));
    let error = Storage::<Color>::from_range(&gpu.device, &buffer, ..).unwrap_err();
    assert!(matches!(error, BufferError::MissingUsage { usage: BufferUsages::STORAGE, .. }));
}

#[test]
fn the_smallest_buffers_still_bind() {
    let gpu = strict_gpu();
    let empty = Storage::<[Color]>::from_slice(&gpu.device, &[]);
    assert!(empty.is_empty());
    bind(&gpu, STORAGE, 16, empty.binding()).unwrap();
    let half = Uniform::new(&gpu.device, &F16::from(1.0));
    half.write(&gpu.queue, &F16::from(2.0));
    bind(&gpu, BufferBindingType::Uniform, 2, half.binding()).unwrap();
    let halves = Storage::<[F16]>::zeroed(&gpu.device, 3);
    halves.write_elements(&gpu.queue, 0, &[F16::from(1.0); 3]);
    bind(&gpu, STORAGE, 2, halves.binding()).unwrap();
}

#[test]
fn options_add_usages() {
    let options = BufferOptions::new().usage(BufferUsages::VERTEX).usage(BufferUsages::INDIRECT);
    let buffer = Storage::<[u32]>::zeroed_with(&strict_gpu().device, 4, options);
    let wanted = BufferUsages::VERTEX | BufferUsages::INDIRECT | BufferUsages::STORAGE;
    assert!(buffer.raw().usage().contains(wanted));
}

#[test]
#[should_panic = "cannot write elements 3..5 of a buffer that has 4"]
fn a_write_cannot_leave_its_range() {
    let gpu = strict_gpu();
    let buffer = raw(&gpu, 1024, BufferUsages::STORAGE);
    let start = Storage::<[u32]>::from_range(&gpu.device, &buffer, ..16).unwrap();
    start.write_elements(&gpu.queue, 3, &[1, 2]);
}

#[test]
#[should_panic = "cannot write bytes 0..2 alone"]
fn a_write_cannot_spoil_a_neighbour() {
    let gpu = strict_gpu();
    Storage::<[F16]>::zeroed(&gpu.device, 2).write_elements(&gpu.queue, 0, &[F16::from(1.0)]);
}

#[test]
#[ignore = "needs lavapipe"]
fn writes_land_in_their_slots() {
    let gpu = Gpu::vulkan();
    let step = gpu.device.limits().min_uniform_buffer_offset_alignment.max(4) as usize;
    let buffer = raw(&gpu, 3 * step as u64 + 4, BufferUsages::UNIFORM);
    let slots = Dynamic::<Uniform<u32>>::from_range(&gpu.device, &buffer, step as u64..).unwrap();
    assert_eq!((slots.len(), slots.offset(2).get() as usize), (3, 2 * step));
    slots.write(&gpu.queue, 0, &7);
    slots.slot(2).write(&gpu.queue, &9);
    let bytes = gpu.read_buffer(&buffer);
    assert_eq!([0, 1, 2, 3].map(|slot| bytes[slot * step]), [0, 7, 0, 9]);

    type Points = Strided<[u32; 3], 16>;
    let lists = Dynamic::<Storage<Points>>::zeroed(&gpu.device, 2, 3);
    lists.slot(1).write_elements(&gpu.queue, 1, &[[1, 2, 3], [4, 5, 6]]);
    let bytes = gpu.read_buffer(lists.raw());
    let second = &bytes[lists.offset(1).get() as usize..][..48];
    assert!(Points::elements_of(second).eq([[0; 3], [1, 2, 3], [4, 5, 6]]));
}
