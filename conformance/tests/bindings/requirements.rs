//! What the bindings ask of a device, and what they warn of.

use std::fmt::Write as _;

use crate::shaders::bindings::count;
use crate::support::{assert_clean, bindings, run};

fn repeated(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn requirements_raise_only_what_falls_short() {
    let needs = count::REQUIREMENTS;
    let limits = needs.limits(wgpu::Limits::default());
    assert_eq!(needs.features(), wgpu::Features::IMMEDIATES);
    assert_eq!(limits, wgpu::Limits { max_immediate_size: 4, ..Default::default() });
    assert!(needs.are_met_by(wgpu::Features::IMMEDIATES, &limits));
    assert!(!needs.are_met_by(wgpu::Features::empty(), &limits));
    assert!(!needs.are_met_by(wgpu::Features::IMMEDIATES, &wgpu::Limits::default()));
}

#[test]
fn a_layout_past_the_default_limits_warns_and_runs_with_its_requirements() {
    let crowded = [
        repeated(17, |n| format!("@group(0) @binding({n}) var t{n}: texture_2d<f32>;")),
        repeated(17, |n| format!("@group(1) @binding({n}) var s{n}: sampler;")),
        repeated(13, |n| format!("@group(2) @binding({n}) var<uniform> u{n}: f32;")),
        repeated(9, |n| format!("@group(3) @binding({n}) var<storage> b{n}: f32;")),
        repeated(5, |n| {
            format!("@group(4) @binding({n}) var i{n}: texture_storage_2d<bgra8unorm, write>;")
        }),
        "@group(4) @binding(1000) var<uniform> large: array<vec4f, 5000>;
        var<workgroup> scratch: array<u32, 5000>;
        @compute @workgroup_size(300, 1, 1) fn wide() { scratch[0] = 1; }
        @compute @workgroup_size(1, 1, 65) fn deep() {}
        @fragment fn shade() {}
        @vertex fn place(@location(16) at: vec4f) -> @builtin(position) vec4f { return at; }"
            .to_owned(),
    ];
    let built = bindings("", &[("crowded.wgsl", &crowded.concat())]).assert_ok();
    let warnings = built.rendered();
    assert_eq!(built.diagnostics.len(), 13, "{warnings}");
    assert!(
        warnings
            .contains("`t16` is past wgpu's default `max_sampled_textures_per_shader_stage` of 16")
    );
    run(
        &built,
        "use shaders::crowded;
        ComputePipeline::builder(crowded::wide()).build(device);
        ComputePipeline::builder(crowded::deep()).build(device);
        RenderPipeline::builder(crowded::place(), crowded::shade(), ()).depth(format::Depth32Float).build(device);",
    );
    let engine_only = bindings("targets = ['spirv']", &[("crowded.wgsl", &crowded.concat())]);
    assert_eq!(engine_only.rendered(), "");
}

#[test]
fn a_group_that_no_wgpu_device_takes_warns_and_has_no_constructor() {
    let mixed = "enable wgpu_binding_array;
        @group(0) @binding(0) var pages: binding_array<texture_2d<f32>, 2>;
        @group(0) @binding(1) var<uniform> page: u32;
        @fragment fn main() {}";
    let built = bindings("", &[("mixed.wgsl", mixed)]).assert_ok();
    assert!(built.rendered().contains("wgpu cannot bind `page`"), "{}", built.rendered());
    assert_clean(&built, "let _ = plain::mixed::Group0::<()>::new;");
}
