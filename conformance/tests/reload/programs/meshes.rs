// A game that also plays its own daemon. The test puts `SETTINGS` and `FILES` before this.

use conformance::gpu::Gpu;
use conformance::versions::wgpu_31::VERSION;
use shader_build::session::plumbing::Publisher;
use shader_runtime::Target;
use shader_runtime::reload::Status;
use shader_runtime::wgpu_31::*;
use test_kit::Project;

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
use shaders::{grass, paint, wide};

/// It has only what the bindings ask for, and `more`.
fn gpu(more: wgpu::Features) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
    let needs = shaders::REQUIREMENTS;
    assert!(needs.are_met_by(adapters[0].features(), &adapters[0].limits()));
    let descriptor = wgpu::DeviceDescriptor {
        required_features: needs.features() | more,
        required_limits: needs.limits(wgpu::Limits::default()),
        // SAFETY: a fault in an experimental feature can only fail this test.
        experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapters[0].request_device(&descriptor)).unwrap();
    Gpu { device, queue }
}

fn pixel(gpu: &Gpu, record: impl Fn(&mut wgpu::RenderPass)) -> Vec<u8> {
    let screen = RenderTarget::<D2, format::Rgba8Unorm>::new(&gpu.device, "screen", [1, 1]);
    let (view, ops) = (screen.target(), wgpu::Operations::default());
    let color = wgpu::RenderPassColorAttachment { view, ops, depth_slice: None, resolve_target: None };
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    gpu.submit(|encoder| record(&mut encoder.begin_render_pass(&pass)));
    gpu.read_texture(screen.raw())
}

/// Gives a function that draws with a task shader and without.
fn scene(gpu: &Gpu, target: Target) -> impl Fn() -> [Vec<u8>; 2] {
    let device = &gpu.device;
    let field = grass::Group0::new(device, grass::Group0Resources { shade: &Uniform::new(device, &0.4) });
    let color = paint::Group1::new(device, paint::Group1Resources { green: &Uniform::new(device, &0.6) });
    let targets = [format::Rgba8Unorm];
    let pipeline: MeshPipeline<grass::Grow, paint::Paint, grass::Cull> =
        RenderPipeline::task_and_mesh(grass::cull(), grass::grow(), paint::paint(), targets).build(device);
    let alone = RenderPipeline::mesh(grass::grow_alone(), paint::paint(), targets).build(device);
    assert_eq!([pipeline.target(), alone.target()], [target; 2]);
    let usage = BufferOptions::new().usage(wgpu::BufferUsages::INDIRECT);
    let one = Indirect::<Dispatch>::new(&Storage::<[u32; 3]>::new_with(device, &[1; 3], usage)).unwrap();
    move || {
        let with_task = pixel(gpu, |pass| {
            pipeline.bind(pass, (&field, &color));
            pass.draw_mesh_tasks(1, 1, 1);
        });
        let without = pixel(gpu, |pass| {
            // Only the task shader uses the other group.
            alone.bind(pass, (&color,));
            one.draw_mesh_tasks(pass);
        });
        [with_task, without]
    }
}

fn main() {
    let project = Project::new().settings(SETTINGS);
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("SHADER_RELOAD_DIR", project.path("published")) };
    let mut daemon = Publisher::open(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap().unwrap();
    let mut save = |from: &str, to: &str| {
        FILES.iter().for_each(|(path, text)| _ = project.file(path, text.replace(from, to)));
        let built = project.build().assert_ok();
        daemon.publish(&built.shaders, &built.out_dir, &|_| true, &[]).unwrap();
    };

    let (gpu, trusting) = (gpu(wgpu::Features::empty()), gpu(wgpu::Features::PASSTHROUGH_SHADERS));
    let scenes = [scene(&gpu, Target::Wgsl), scene(&trusting, Target::SpirvWgpu)];
    let assert_red = |red: u8| {
        for draw in &scenes {
            assert_eq!(draw(), [[red, 153, 0, 255], [51, 153, 0, 255]]);
        }
    };
    assert_red(102);
    save("shade * 1.0", "shade * 2.0");
    frames_until(|status| status.swapped() > 0);
    assert_red(204);
    drop(scenes);

    // Only the newest wgpu takes `enable wgpu_f64`, and only it takes `f64` with it.
    let device = &gpu.device;
    let source = wgpu::ShaderSource::Wgsl(wide::WGSL.all()[0].text().into());
    let _ = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let answer = &Storage::new(device, &0u32);
    let group = wide::Group0::new(device, wide::Group0Resources { answer });
    let pipeline = ComputePipeline::builder(wide::main()).build(device);
    let run = || {
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pipeline.bind(&mut pass, (&group,));
            pipeline.dispatch(&mut pass, [1, 1, 1]);
        });
        gpu.read_buffer(answer.raw())[0]
    };
    assert_eq!(run(), 7);
    save("7u", "8u");
    frames_until(|status| status.swapped() > 0);
    assert_eq!(run(), 8);

    // An older wgpu would take this, and make an `f32` of the two halves.
    save("7u", "u32(length(bitcast<vec2h>(0x44004200u + answer / 100)) + 0.5)");
    if VERSION == 31 {
        frames_until(|status| status.swapped() > 0);
        assert_eq!(run(), 5);
    } else {
        let status = frames_until(|status| status.error().is_some());
        assert!(status.error().unwrap().contains("it needs wgpu 31 for a `bitcast`"), "{status:?}");
        assert_eq!(run(), 8);
    }
}

