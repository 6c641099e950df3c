//! What several of these tests do with a build's bindings.

use conformance::rustc::Rustc;
use test_kit::{Built, Project};

/// Both kinds of bindings, as `shaders` and `plain`.
pub const INCLUDE: &str = "
    mod shaders { shader_runtime::include_shaders!(wgpu_31); }
    mod plain { shader_runtime::include_shaders!(); }
";

/// The bindings of a package with these files under `shaders/`.
#[track_caller]
pub fn bindings(settings: &str, files: &[(&str, &str)]) -> Built {
    let project = Project::new().settings(settings);
    for (name, text) in files {
        project.file(&format!("shaders/{name}"), text);
    }
    project.bindings()
}

pub fn rustc(built: &Built) -> Rustc {
    Rustc::new().bindings(&built.out_dir)
}

/// Asserts that clippy has nothing to say, in both editions.
#[track_caller]
pub fn assert_clean(built: &Built, main: &str) {
    let source = format!("{INCLUDE}\nfn main() {{\n{main}\n}}");
    for edition in [2021, 2024] {
        rustc(built).edition(edition).clippy(&source).assert_ok();
    }
}

/// Runs `main` on each wgpu, and gives what it prints.
#[track_caller]
pub fn run(built: &Built, main: &str) -> String {
    rustc(built).run_on_each_wgpu(&with_device(main)).stdout
}

/// The same on the newest wgpu alone, for a `rustc` whose libraries were built for that.
#[track_caller]
pub fn run_with(rustc: &Rustc, main: &str) -> String {
    rustc.run(&with_device(main)).assert_ok().stdout.clone()
}

/// A program around `main`. Its `device` validates, and has no more than WebGL 2 and what the
/// bindings ask for.
fn with_device(main: &str) -> String {
    format!(
        "#![allow(unused)]
        use shader_runtime::wgpu_31::*;
        {INCLUDE}
        fn main() {{
            let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
            (options.backends, options.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
            let adapter = wgpu::Instance::new(options).request_adapter(&Default::default());
            let request = pollster::block_on(adapter).unwrap().request_device(&wgpu::DeviceDescriptor {{
                required_features: shaders::REQUIREMENTS.features(),
                required_limits: shaders::REQUIREMENTS.limits(wgpu::Limits {{
                    max_storage_buffer_binding_size: 1024,
                    ..wgpu::Limits::downlevel_webgl2_defaults()
                }}),
                experimental_features: unsafe {{ wgpu::ExperimentalFeatures::enabled() }},
                ..Default::default()
            }});
            let device = &pollster::block_on(request).unwrap().0;
            {main}
        }}"
    )
}
