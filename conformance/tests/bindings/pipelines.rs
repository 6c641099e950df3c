//! Layouts and pipelines, before wgpu's own validation.

use std::panic::{AssertUnwindSafe, catch_unwind};

use conformance::gpu::Gpu;
use shader_runtime::wgpu_31::{
    BufferError, Indices, LoadedEntry, RenderPipeline, Vertices, format,
};

use crate::shaders::bindings::{camera, count, fullscreen, sprite, tint};
use crate::support::{assert_clean, bindings, run};

fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(work)).err().expect("it panics").downcast().unwrap()
}

#[test]
fn a_device_has_one_layout_for_a_group() {
    let (one, other) = (Gpu::noop().device, Gpu::noop().device);
    assert_eq!(camera::Group0::layout(&one), sprite::Group0::layout(&one));
    assert_ne!(camera::Group0::layout(&one), camera::Group0::layout(&other));
    assert_eq!((camera::Group0::INDEX, sprite::Group2::INDEX, sprite::LAYERS), (0, 2, 3));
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

const ARRAYS: &str = "
    enable wgpu_binding_array;
    @group(0) @binding(0) var pair: binding_array<texture_2d<f32>, 2>;
    @group(0) @binding(1) var open: binding_array<sampler>;
    struct Cell { value: u32 }
    @group(0) @binding(2) var<storage> cells: binding_array<Cell, 1>;
    @compute @workgroup_size(1) fn main() {
        _ = textureSampleLevel(pair[cells[0].value], open[1], vec2f(), 0.0);
    }";

const ALIASES: &str = "
    @group(0) @binding(0) var<uniform> tint: vec4f;
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn flat() -> @location(0) vec4f { return tint; }
    @fragment fn textured() -> @location(0) vec4f { return textureLoad(picture, vec2u(), 0); }";

const PARTICLES: &str = "
    struct Particle { @location(0) position: vec3f, @location(1) speed: vec3f }
    @group(0) @binding(0) var<storage> particles: array<Particle>;
    override size: f32;
    @vertex fn place(particle: Particle) -> @builtin(position) vec4f {
        return vec4f(particle.speed + particles[0].position, size);
    }";

const FORMATS: &str = "
    struct Packed {
        // shader-build: format(uint8)
        @location(0) kind: u32,
        // shader-build: format(float16x2)
        @location(1) uv: vec2f,
        // shader-build: format(unorm10-10-10-2)
        @location(2) normal: vec4f,
        // shader-build: format(snorm8x2)
        @location(3) bend: vec2f,
    }
    @vertex fn place(in: Packed) -> @builtin(position) vec4f { return in.normal; }";

#[test]
fn arrays_shared_bindings_and_packed_vertices_are_accepted() {
    let files = [
        ("arrays.wgsl", ARRAYS),
        ("aliases.wgsl", ALIASES),
        ("particles.wgsl", PARTICLES),
        ("formats.wgsl", FORMATS),
    ];
    let built = bindings("", &files).assert_ok();
    assert_clean(&built, "");
    let printed = run(
        &built,
        r#"
        use shader_runtime::Vertex;
        use shaders::*;
        let view = Texture::<D2, format::Rgba8Unorm>::new(device, "", [1, 1]).view();
        let sampler = Sampler::linear(device, wgpu::AddressMode::Repeat);
        let cell = Storage::new(device, &arrays::Cell { value: 0 });
        let make = |open| arrays::Group0::new(device, arrays::Group0Resources { pair: &[&view, &view], open, cells: &[&cell] });
        let one: [&dyn shader_runtime::texture::BindSampler<_, _>; 1] = [&sampler];
        make(&one);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| make(&[]))).is_err());
        ComputePipeline::builder(arrays::main()).build(device);

        let target = [format::Rgba8Unorm];
        let flat = RenderPipeline::builder(aliases::place(), aliases::flat(), target).build(device);
        let textured = RenderPipeline::builder(aliases::place(), aliases::textured(), target).build(device);
        let tint = aliases::Group0::new(device, aliases::Group0Resources { tint: &Uniform::new(device, &[0.0; 4]) });
        let picture = aliases::Group0ForTextured::new(device, aliases::Group0ForTexturedResources { picture: &view });

        let options = BufferOptions::new().usage(wgpu::BufferUsages::VERTEX);
        let all = Storage::<[particles::Particle]>::zeroed_with(device, 3, options);
        let group = particles::Group0::new(device, particles::Group0Resources { particles: &all });
        let place = particles::place(particles::Overrides { size: 1.0 });
        let points = RenderPipeline::depth_only(place, format::Depth32Float).build(device);
        RenderPipeline::depth_only(formats::place(), format::Depth32Float).build(device);

        let mut bundle = device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: &[Some(wgpu::TextureFormat::Rgba8Unorm)], sample_count: 1, ..Default::default()
        });
        flat.bind(&mut bundle, (&tint,));
        bundle.draw(0..3, 0..1);
        textured.bind(&mut bundle, (&picture,));
        bundle.draw(0..3, 0..1);
        bundle.finish(&Default::default());
        let _ = |pass: &mut wgpu::RenderPass| points.bind(pass, (&group, &all));

        let offsets = |all: &[shader_runtime::Attribute]| all.iter().map(|it| it.offset).collect::<Vec<_>>();
        print!("{:?} {:?} {}", offsets(particles::Particle::ATTRIBUTES), offsets(formats::Packed::ATTRIBUTES), size_of::<formats::Packed>());
        "#,
    );
    assert_eq!(printed, "[0, 16] [0, 4, 8, 12] 16");
}

#[test]
#[ignore = "needs glslang"]
fn glsl_stages_join_with_combined_samplers_and_matrix_inputs() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position;
        layout(location = 1) in mat4 model;
        layout(location = 0) out vec2 uv;
        layout(push_constant) uniform Push { vec4 shift; } push;
        void main() { uv = position.xy; gl_Position = model * position + push.shift; }";
    let fragment = "#version 450
        layout(binding = 0) uniform sampler2D albedo;
        layout(binding = 1) uniform Block { vec4 tint; float unused; } block;
        layout(push_constant) uniform Push { layout(offset = 16) float gain; } push;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = texture(albedo, uv) * block.tint * push.gain; }";
    let built = bindings("targets = ['wgsl']", &[("lit.vert", vertex), ("lit.frag", fragment)]);
    let built = built.assert_ok();
    assert_clean(&built, "");
    run(
        &built,
        r#"
        use shaders::lit;
        let view = Texture::<D2, format::Rgba8Unorm>::new(device, "", [1, 1]).view();
        let sampler = Sampler::linear(device, wgpu::AddressMode::Repeat);
        let block = &Uniform::new(device, &lit::Block::default());
        let group = lit::Group0::new(device, lit::Group0Resources { albedo: (&view, &sampler), block });
        let mesh = Vertices::<lit::VertexMainInput>::zeroed(device, 3);
        let pipeline = RenderPipeline::builder(lit::vertex_main(), lit::fragment_main(), [format::Rgba8Unorm]).build(device);
        let mut bundle = device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: &[Some(wgpu::TextureFormat::Rgba8Unorm)], sample_count: 1, ..Default::default()
        });
        pipeline.bind(&mut bundle, (&group, &mesh, &shader_runtime::fields!(lit::Push { shift: [0.0; 4], gain: 1.0 })));
        bundle.draw(0..3, 0..1);
        bundle.finish(&Default::default());
        "#,
    );
}
