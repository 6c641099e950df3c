//! Layouts and pipelines, before wgpu's own validation.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::shaders::bindings::{count, fullscreen, sprite, tint};
use super::typed::{BufferError, Indices, LoadedEntry, RenderPipeline, Vertices, format};
use super::{Gpu, wgpu};

fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(work)).err().expect("it panics").downcast().unwrap()
}

#[test]
fn a_target_that_cannot_hold_its_output_is_named() {
    let device = &Gpu::noop().device;
    let builder = RenderPipeline::builder(
        fullscreen::cover(),
        tint::paint(tint::Variant::ALL[0]),
        [wgpu::TextureFormat::R32Uint],
    );
    let message = panic_of(|| builder.build(device));
    assert!(message.contains("floats (4) at location 0, but R32Uint holds unsigned"), "{message}");
}

#[test]
fn every_setting_reaches_wgpu() {
    let gpu = Gpu::noop();
    let start = || {
        let targets = (format::Rgba8Unorm, format::R32Uint);
        RenderPipeline::builder(sprite::vs_main(), sprite::fs_main(), targets).label("mine")
    };
    gpu.catch(|| start().depth(format::Depth32Float).samples(4).target(2, None).build(&gpu.device))
        .unwrap();
    let strip = wgpu::PrimitiveState {
        strip_index_format: Some(wgpu::IndexFormat::Uint16),
        ..Default::default()
    };
    let bias = wgpu::DepthBiasState { constant: 1, ..Default::default() };
    let points = start().topology(wgpu::PrimitiveTopology::PointList).depth_bias(bias);
    for (refused, says) in [
        (start().samples(3), "sample count"),
        (start().blend(wgpu::BlendState::ALPHA_BLENDING), "blendable"),
        (start().primitive(strip), "strip index format"),
        (start().depth(wgpu::TextureFormat::Rgba8Unorm), "depth"),
        (points.depth(format::Depth32Float), "depth bias"),
    ] {
        let error = gpu.catch(|| refused.build(&gpu.device)).unwrap_err();
        assert!(error.contains("mine") && error.to_lowercase().contains(says), "{error}");
    }
    let error = gpu.catch(|| start().vertex_layouts(&[]).build(&gpu.device)).unwrap_err();
    assert!(error.contains("Location[0]"), "{error}");
}

#[test]
fn a_loaded_entry_makes_a_pipeline_by_hand() {
    let device = &Gpu::noop().device;
    let entry = count::fill().overrides(count::Overrides { width: Some(5) });
    assert_eq!(entry.workgroups([11, 1, 0]), [3, 1, 0]);
    let LoadedEntry { module, entry_point, constants, layout, .. } =
        LoadedEntry::new(device, entry);
    assert_eq!(constants, [("width", 5.0)]);
    let _ = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&layout),
        module: &module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    });
}

#[test]
fn a_vertex_buffer_keeps_to_its_length() {
    let Gpu { device, queue } = &Gpu::noop();
    assert!(Vertices::<sprite::Instance>::new(device, &[]).is_empty());
    let two = Vertices::<sprite::Instance>::zeroed(device, 2);
    two.write_elements(queue, 1, &[sprite::Instance::default()]);
    let past_end = panic_of(|| two.write_elements(queue, 2, &[sprite::Instance::default()]));
    assert_eq!(past_end, "cannot write up to element 3 of 2");
    let part =
        |range| Vertices::<sprite::Instance>::from_range(two.raw(), range).map(|it| it.len());
    assert_eq!(part(4..16), Ok(1));
    assert!(matches!(part(8..24), Err(BufferError::OutOfBounds { .. })));
    assert!(matches!(part(2..16), Err(BufferError::Misaligned { .. })));
    assert!(matches!(part(12..16), Err(BufferError::TooSmall { .. })));
    let as_indices = Indices::<u16>::from_range(two.raw(), 0..16);
    assert!(matches!(as_indices, Err(BufferError::MissingUsage { .. })));
}

#[test]
fn replaced_indices_keep_their_buffer_until_they_outgrow_it() {
    let Gpu { device, queue } = &Gpu::noop();
    let mut indices = Indices::<u16>::new(device, &[1, 2, 3]);
    let first = indices.raw().clone();
    for (len, is_kept) in [(1, true), (0, true), (4, true), (5, false)] {
        indices.replace(device, queue, &vec![7; len]);
        assert_eq!((indices.len() as usize, *indices.raw() == first), (len, is_kept));
    }
    let mut borrowed = Indices::<u16>::from_range(&first, 0..4).unwrap();
    borrowed.replace(device, queue, &[7]);
    assert_ne!(*borrowed.raw(), first);
}
