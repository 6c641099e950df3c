// A game with a GLSL and an HLSL shader, which also plays its own daemon. The test puts `FILES` before this.

use conformance::gpu::Gpu;
use shader_build::session::plumbing::{Publisher};
use shader_runtime::reload::Status;
use shader_runtime::wgpu_31::{ComputePipeline, Storage, reload};
use test_kit::Project;

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
use shaders::{from_glsl, from_hlsl};

/// Runs frames until `is_done` accepts one.
fn main() {
    let project = Project::new().settings("targets = ['wgsl']");
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("SHADER_RELOAD_DIR", project.path("published")) };
    let mut daemon = Publisher::open(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap().unwrap();
    let mut save = |from: &str, to: &str| {
        for (path, text) in FILES {
            project.file(path, text.replace(from, to));
        }
        let built = project.build();
        let errors: Vec<_> = built.errors().iter().map(ToString::to_string).collect();
        daemon.publish(&built.shaders, &built.out_dir, &|_| true, &errors).unwrap();
    };

    let gpu = Gpu::vulkan();
    let device = &gpu.device;
    macro_rules! answer_of {
        ($shader:ident, $result:expr) => {{
            let result = $result;
            let group = $shader::Group0::new(device, $shader::Group0Resources { result: &result });
            let pipeline = ComputePipeline::builder($shader::main()).build(device);
            let gpu = &gpu;
            move || {
                gpu.submit(|encoder| {
                    let mut pass = encoder.begin_compute_pass(&Default::default());
                    pipeline.bind(&mut pass, (&group,));
                    pipeline.dispatch(&mut pass, [1, 1, 1]);
                });
                gpu.read_buffer(result.raw())[0]
            }
        }};
    }
    let glsl = answer_of!(from_glsl, Storage::new(device, &from_glsl::Answer::ZERO));
    let hlsl = answer_of!(from_hlsl, Storage::<[from_hlsl::Answer]>::zeroed(device, 1));
    assert_eq!([glsl(), hlsl()], [11, 12]);

    save("BASE 10u", "BASE 20u");
    assert_eq!(frames_until(|status| status.swapped() > 0).swapped(), 2);
    assert_eq!([glsl(), hlsl()], [21, 22]);

    save("BASE 10u", "BASE nonsense");
    let status = frames_until(|status| status.error().is_some());
    assert!(status.error().unwrap().contains("nonsense"), "{status:?}");
    assert_eq!([glsl(), hlsl()], [21, 22]);

    save("uint value; uint spare;", "uint spare; uint value;");
    frames_until(|status| status.error().is_some_and(|it| it.contains("moved from byte 0 to 4")));
    assert_eq!([glsl(), hlsl()], [21, 22]);

    save("BASE 10u", "BASE 30u");
    frames_until(|status| status.swapped() > 0 && status.error().is_none());
    assert_eq!([glsl(), hlsl()], [31, 32]);
}
