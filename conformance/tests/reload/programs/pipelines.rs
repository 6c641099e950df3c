// A game that also plays its own daemon. The test puts `SETTINGS`, `SOURCE` and `LATE` before this.

use conformance::gpu::Gpu;
use shader_build::session::plumbing::{Publisher};
use shader_runtime::Target;
use shader_runtime::reload::{Status, Watcher};
use shader_runtime::wgpu_31::{ComputePipeline, Storage, Uniform, reload};
use test_kit::Project;

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
use shaders::{late, passed, plain};

/// Runs frames until `is_done` accepts one.
fn main() {
    let project = Project::new().settings(SETTINGS);
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("SHADER_RELOAD_DIR", project.path("published")) };
    let mut daemon = Publisher::open(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap().unwrap();
    project.file("shaders/late.wgsl", LATE);
    let mut save = |plain: &str, passed: &str| {
        project.file("shaders/plain.wgsl", SOURCE.replace("10u", plain));
        project.file("shaders/passed.wgsl", SOURCE.replace("10u", passed));
        let built = project.build().assert_ok();
        daemon.publish(&built.shaders, &built.out_dir, &|_| true, &[]).unwrap();
    };

    let gpu = Gpu::vulkan_without(wgpu::Features::SHADER_INT64);
    let device = &gpu.device;
    let (extra, answer) = (&Uniform::new(device, &100u32), &Storage::new(device, &0u32));
    let plain_group = plain::Group0::new(device, plain::Group0Resources { extra, answer });
    let passed_group = passed::Group0::new(device, passed::Group0Resources { extra, answer });
    macro_rules! run {
        ($pipeline:expr, $group:expr) => {{
            gpu.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                $pipeline.bind(&mut pass, (&$group,));
                $pipeline.dispatch(&mut pass, [1, 1, 1]);
            });
            gpu.read_buffer(answer.raw())[0]
        }};
    }
    let variant = |index: usize| {
        ComputePipeline::builder(plain::compute(plain::Variant::ALL[index])).build(device)
    };
    let (once, twice) = (variant(0), variant(1));
    let raw = ComputePipeline::builder(passed::compute()).build(device);
    assert_eq!((once.target(), raw.target()), (Target::Wgsl, Target::SpirvWgpu));
    let answers = || [run!(once, plain_group), run!(twice, plain_group), run!(raw, passed_group)];
    assert_eq!(answers(), [10, 20, 10]);

    // One round is one frame, and what did not change is not built again.
    save("11u", "12u");
    assert_eq!(frames_until(|status| status.swapped() > 0).swapped(), 3);
    assert_eq!(answers(), [11, 22, 12]);
    save("11u", "extra");
    assert_eq!(frames_until(|status| status.swapped() > 0).swapped(), 1);
    assert_eq!(answers(), [11, 22, 100]);
    assert_eq!(run!(variant(1), plain_group), 22, "a new pipeline starts from the newest code");

    save("u32(i64(extra))", "extra");
    let status = frames_until(|status| status.error().is_some());
    assert!(status.error().unwrap().contains("wgpu refused it"), "{status:?}");
    assert_eq!(answers(), [11, 22, 100]);

    save("extra", "10u");
    frames_until(|status| status.error().is_none());
    assert_eq!(answers(), [100, 200, 10]);

    // A run-time flag, and an edit that starts to use a group, which only one `bind` is given.
    let more = late::Variant::of(late::VariantKey { more: true });
    let [whole, short] = [(); 2].map(|()| ComputePipeline::builder(late::compute(more)).build(device));
    let first = late::Group0::new(device, late::Group0Resources { answer });
    let second = late::Group1::new(device, late::Group1Resources { extra });
    let late_answers = || {
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            whole.bind(&mut pass, (&first, &second));
            whole.dispatch(&mut pass, [1, 1, 1]);
        });
        [gpu.read_buffer(answer.raw())[0], run!(short, first)]
    };
    assert_eq!(late_answers(), [3, 3]);
    project.file("shaders/late.wgsl", LATE.replace("2u", "extra"));
    save("extra", "10u");
    frames_until(|status| status.swapped() > 0);
    assert_eq!(late_answers(), [101, 3]);
    let status = frames_until(|status| status.error().is_some());
    assert!(status.error().unwrap().contains("group 1, which `bind` is not given"), "{status:?}");

    // An engine without wgpu, with the same bindings.
    let mut watcher = Watcher::new(Target::Spirv, &[&shaders::plain::INTERFACE]);
    let mut rebuilt = Vec::new();
    let mut rebuild = |shader: &str, variant, words: &[u32]| {
        rebuilt.push(format!("{shader} {variant} {:x}", words[0]))
    };
    for change in watcher.poll() {
        rebuild(change.shader(), change.variant(), &change.to_words());
    }
    assert_eq!(rebuilt, ["plain 0 7230203", "plain 1 7230203"]);
}
