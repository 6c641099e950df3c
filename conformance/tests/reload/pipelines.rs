//! wgpu pipelines that follow their shaders, in each language and by passthrough.

use conformance::rustc::Rustc;
use test_kit::Project;

const FRAMES: &str = include_str!("programs/frames.rs");

#[test]
#[ignore = "needs lavapipe"]
fn pipelines_follow_their_shaders() {
    crate::publish_inside_packages();
    let built = Project::new()
        .settings(include_str!("programs/settings.toml"))
        .file("shaders/plain.wgsl", include_str!("programs/answer.wgsl"))
        .file("shaders/passed.wgsl", include_str!("programs/answer.wgsl"))
        .file("shaders/late.wgsl", include_str!("programs/late.wgsl"))
        .bindings()
        .assert_ok();
    let program = format!(
        "const SETTINGS: &str = {:?};\nconst SOURCE: &str = {:?};\nconst LATE: &str = {:?};\n{}{FRAMES}",
        include_str!("programs/settings.toml"),
        include_str!("programs/answer.wgsl"),
        include_str!("programs/late.wgsl"),
        include_str!("programs/pipelines.rs"),
    );
    let outcome = Rustc::new().bindings(&built.out_dir).run_on_each_wgpu(&program);
    let log = &outcome.assert_ok().stderr;
    assert_eq!(log.matches("[hot reload] error: a pipeline of `plain`").count(), 1, "{log}");
}

#[test]
#[ignore = "needs glslang, DXC and lavapipe"]
fn glsl_and_hlsl_pipelines_follow_a_file_that_they_include() {
    const GLSL: &str = r#"#version 450
#include "base.h"
layout(set = 0, binding = 0) buffer Answer { uint value; uint spare; } result;
void main() { result.value = BASE + 1u; }
"#;
    const HLSL: &str = r#"#include "base.h"
struct Answer { uint value; uint spare; };
RWStructuredBuffer<Answer> result : register(u0);
[numthreads(1, 1, 1)] void main() { result[0].value = BASE + 2u; }
"#;
    const FILES: [(&str, &str); 3] = [
        ("shaders/base.h", "#define BASE 10u\n"),
        ("shaders/from_glsl.comp", GLSL),
        ("shaders/from_hlsl.comp.hlsl", HLSL),
    ];
    crate::publish_inside_packages();
    let project = Project::new().settings("targets = ['wgsl']");
    for (path, text) in FILES {
        project.file(path, text);
    }
    let built = project.bindings().assert_ok();
    let program = format!(
        "const FILES: [(&str, &str); 3] = {FILES:?};\n{}{FRAMES}",
        include_str!("programs/languages.rs"),
    );
    Rustc::new().bindings(&built.out_dir).run_on_each_wgpu(&program);
}

#[test]
#[ignore = "needs lavapipe"]
fn mesh_pipelines_draw_and_reload_and_an_older_wgpu_is_kept_from_what_it_misreads() {
    const FILES: [(&str, &str); 3] = [
        ("shaders/grass.wgsl", include_str!("programs/grass.wgsl")),
        ("shaders/paint.wgsl", include_str!("programs/paint.wgsl")),
        ("shaders/wide.wgsl", include_str!("programs/wide.wgsl")),
    ];
    const SETTINGS: &str = "targets = ['wgsl', 'spirv-wgpu']\nshader.wide.targets = ['wgsl']";
    crate::publish_inside_packages();
    let project = Project::new().settings(SETTINGS);
    for (path, text) in FILES {
        project.file(path, text);
    }
    let built = project.bindings().assert_ok();
    let program = format!(
        "const SETTINGS: &str = {SETTINGS:?};\nconst FILES: [(&str, &str); 3] = {FILES:?};\n{}{FRAMES}",
        include_str!("programs/meshes.rs"),
    );
    Rustc::new().bindings(&built.out_dir).run_on_each_wgpu(&program);
}
