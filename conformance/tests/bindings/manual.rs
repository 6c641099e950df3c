//! A whole scene, as the manual shows it, drawn from WGSL and from our SPIR-V.

use shader_runtime::{Entry, Target, fields};

use super::shaders::bindings::{camera, count, fullscreen, sprite, tint};
use super::typed::{
    ColorTargets, ComputePipeline, D2, Dynamic, Fed, Follows, FragmentShader, Indices, PerVertex,
    RenderPipeline, RenderTarget, Sampler, Storage, Texture, Uniform, Vertices, format,
};
use super::{Gpu, wgpu};

/// A Vulkan device that takes our SPIR-V, and one that does not.
fn devices() -> [(Gpu, Target); 2] {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
    let needs = count::REQUIREMENTS;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: needs.features(),
        required_limits: needs.limits(wgpu::Limits::default()),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapters[0].request_device(&descriptor)).unwrap();
    [(Gpu::vulkan(), Target::SpirvWgpu), (Gpu { device, queue }, Target::Wgsl)]
}

fn draw(gpu: &Gpu, targets: &[Option<&wgpu::TextureView>], record: impl Fn(&mut wgpu::RenderPass)) {
    let attachment = |view| {
        let ops = wgpu::Operations::default();
        wgpu::RenderPassColorAttachment { view, ops, depth_slice: None, resolve_target: None }
    };
    let attachments: Vec<_> = targets.iter().map(|view| view.map(attachment)).collect();
    let pass = wgpu::RenderPassDescriptor { color_attachments: &attachments, ..Default::default() };
    gpu.submit(|encoder| record(&mut encoder.begin_render_pass(&pass)));
}

fn camera(device: &wgpu::Device) -> camera::Group0 {
    let uniform = Uniform::new(device, &fields!(camera::Camera { shift: [-1.0, 0.0], gain: 0.2 }));
    camera::Group0::new(device, camera::Group0Resources { camera: &uniform })
}

/// A quad half as wide as the screen.
fn quad(device: &wgpu::Device) -> (Vertices<sprite::Vertex>, Indices<u16>) {
    let corner = |position| sprite::Vertex { position, color: [255, 102, 255, 255] };
    let corners = [[0.0, -1.0], [1.0, -1.0], [0.0, 1.0], [1.0, 1.0]].map(corner);
    (Vertices::new(device, &corners), Indices::new(device, &[0, 1, 2, 2, 1, 3]))
}

#[test]
#[ignore = "needs lavapipe"]
fn instances_are_drawn_with_groups_gaps_and_dynamic_offsets() {
    for (gpu, target) in devices() {
        let Gpu { device, queue } = &gpu;
        let bricks = Texture::<D2, format::Rgba8Unorm>::new(device, "bricks", [1, 1]);
        bricks.write(queue, 0, &[[51, 255, 255, 255]]);
        let linear = Sampler::linear(device, wgpu::AddressMode::Repeat);
        let materials = Dynamic::<Uniform<sprite::Material>>::new(device, 2);
        materials.write(queue, 1, &fields!(sprite::Material { tint: [1.0, 1.0, 0.6] }));
        let (camera, (mesh, indices)) = (camera(device), quad(device));
        let instances = [[0.0, 0.0], [1.0, 0.0]].map(|offset| sprite::Instance { offset });
        let instances = Vertices::new(device, &instances);

        let resources = sprite::Group2Resources {
            albedo: &bricks.view(),
            albedo_sampler: &linear,
            material: &materials,
        };
        let material = sprite::Group2::new(device, resources);

        let targets = (wgpu::TextureFormat::Rgba8Unorm, format::R32Uint);
        let pipeline = RenderPipeline::builder(sprite::vs_main(), sprite::fs_main(), targets)
            .cull(wgpu::Face::Back)
            .build(device);

        let color = RenderTarget::<D2, format::Rgba8Unorm>::new(device, "color", [2, 1]);
        let ids = RenderTarget::<D2, format::R32Uint>::new(device, "ids", [2, 1]);
        draw(&gpu, &[Some(color.target()), None, Some(ids.target())], |pass| {
            pipeline.bind(pass, (&camera, &material.at(materials.offset(1)), &mesh, &instances));
            indices.set(pass);
            pass.draw_indexed(0..indices.len(), 0, 0..instances.len());
        });
        assert_eq!(pipeline.target(), target);
        assert_eq!(gpu.read_texture(color.raw()), [51, 102, 153, 255].repeat(2));
        assert_eq!(gpu.read_texture(ids.raw()), [1, 0, 0, 0, 2, 0, 0, 0]);
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn variants_and_overrides_choose_the_colour() {
    let gpu = Gpu::vulkan();
    let device = &gpu.device;
    let screen = RenderTarget::<D2, format::Rgba8Unorm>::new(device, "screen", [1, 1]);
    let pixel = |fragment| {
        let pipeline = post_effect(device, fragment, [format::Rgba8Unorm]);
        draw(&gpu, &[Some(screen.target())], |pass| {
            pipeline.bind(pass, (&camera(device),));
            pass.draw(0..3, 0..1);
        });
        (gpu.read_texture(screen.raw()), pipeline.target())
    };
    let dull = tint::Variant::new(false, tint::Steps::N3).unwrap();
    assert_eq!(pixel(tint::paint(dull)), (vec![153, 0, 0, 255], Target::SpirvWgpu));

    let overrides = tint::Overrides { green: Some(0.4), blue: Some(0.8) };
    let fragment = tint::paint(tint::Variant::BrightSteps1).overrides(overrides);
    assert_eq!(pixel(fragment), (vec![51, 102, 204, 255], Target::Wgsl));
    // This variant has no override `blue`.
    assert_eq!(pixel(tint::paint(dull).overrides(overrides)).0, [153, 102, 0, 255]);
}

fn post_effect<F: FragmentShader + Follows<fullscreen::Cover>>(
    device: &wgpu::Device,
    effect: Entry<F>,
    targets: impl ColorTargets<F>,
) -> RenderPipeline<fullscreen::Cover, F> {
    RenderPipeline::builder(fullscreen::cover(), effect, targets).build(device)
}

#[test]
fn a_skipped_variant_has_no_key() {
    assert_eq!(tint::Variant::new(true, tint::Steps::N3), None);
    assert_eq!(tint::Variant::ALL.len(), 3);
    for (index, variant) in tint::Variant::ALL.into_iter().enumerate() {
        assert_eq!(tint::Variant::new(variant.bright(), variant.steps()), Some(variant));
        assert_eq!(variant.index(), index);
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn a_dispatch_is_rounded_up_to_whole_workgroups() {
    for ((gpu, target), width) in devices().into_iter().zip([None, Some(3)]) {
        let device = &gpu.device;
        let counts = Storage::<[u32]>::zeroed(device, 12);
        let group = count::Group1::new(device, count::Group1Resources { counts: &counts });
        let entry = count::fill().overrides(count::Overrides { width });
        let pipeline = ComputePipeline::builder(entry).build(device);
        gpu.submit(|encoder| {
            let pass = &mut encoder.begin_compute_pass(&Default::default());
            pipeline.bind(pass, (&group, &count::Step { base: 10 }));
            pipeline.dispatch(pass, [4, 1, 1]);
        });
        let covered = if width.is_some() { 6 } else { 8 };
        let expected: Vec<u32> = (0..12).map(|i| if i < covered { 10 + i } else { 0 }).collect();
        assert_eq!(gpu.read_buffer(counts.raw()), bytemuck::cast_slice::<_, u8>(&expected));
        assert_eq!(pipeline.target(), target);
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn a_depth_pass_reads_the_positions_of_a_full_mesh() {
    let gpu = Gpu::vulkan();
    let device = &gpu.device;
    let outline = Fed::<_, (PerVertex<sprite::Vertex>,)>::entry(sprite::outline());
    let pipeline = RenderPipeline::depth_only(outline, format::Depth32Float).build(device);

    let bricks = Texture::<D2, format::Rgba8Unorm>::new(device, "bricks", [1, 1]);
    let materials = Dynamic::<Uniform<sprite::Material>>::new(device, 1);
    let albedo_sampler = &Sampler::linear(device, wgpu::AddressMode::Repeat);
    let resources =
        sprite::Group2Resources { albedo: &bricks.view(), albedo_sampler, material: &materials };
    let material = sprite::Group2::new(device, resources);
    let (mesh, indices) = quad(device);
    let depth = RenderTarget::<D2, format::Depth32Float>::new(device, "depth", [2, 1]);
    gpu.submit(|encoder| {
        let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() };
        let pass = &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth.target(),
                depth_ops: Some(clear),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pipeline.set(pass);
        camera(device).set(pass);
        material.at(materials.offset(0)).set(pass);
        pipeline.set_vertex_buffers(pass, (&mesh,));
        indices.set(pass);
        pass.draw_indexed(0..indices.len(), 0, 0..1);
    });
    assert_eq!(gpu.read_texture(depth.raw()), bytemuck::bytes_of(&[0.25_f32, 1.0]));
}
