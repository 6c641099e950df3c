//! Layouts that are out of the ordinary, before each wgpu's own validation.

use conformance::gpu::Gpu;

use crate::shaders::bindings::{camera, sprite};
use crate::support::{assert_clean, bindings, run};

/// Before wgpu 31, the handles differ though the layout behind them is one.
#[test]
fn a_device_has_one_layout_for_a_group() {
    let (one, other) = (Gpu::noop().device, Gpu::noop().device);
    assert_eq!(camera::Group0::layout(&one), sprite::Group0::layout(&one));
    assert_ne!(camera::Group0::layout(&one), camera::Group0::layout(&other));
    assert_eq!((camera::Group0::INDEX, sprite::Group2::INDEX, sprite::LAYERS), (0, 2, 3));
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
