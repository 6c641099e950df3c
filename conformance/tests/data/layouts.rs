//! The bytes of generated structs, against layouts worked out from each language's rules.

use conformance::rustc::Rustc;
use test_kit::{Project, probe};

fn run(project: &Project, program: &str) {
    let built = project.bindings().assert_ok();
    let rustc = Rustc::new().bindings(&built.out_dir);
    rustc.run(program).assert_ok();
    rustc.clippy(program).assert_ok();
}

#[test]
fn wgsl_structs() {
    let project = Project::new()
        .settings(r#"derives = ["serde::Serialize", "serde::Deserialize", "Default"]"#)
        .file("shaders/saved.wgsl", include_str!("programs/saved.wgsl"))
        .file("shaders/copy.wgsl", std::fs::read(probe("bindings/vec3_then_f32.wgsl")).unwrap());
    for name in ["array_of_vec3", "mat3x3", "runtime_array", "rust_keywords", "vec3_then_f32"] {
        let source = std::fs::read(probe(&format!("bindings/{name}.wgsl"))).unwrap();
        project.file(&format!("shaders/{name}.wgsl"), source);
    }
    run(&project, include_str!("programs/wgsl_structs.rs"));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn glsl_and_hlsl_structs() {
    let project = Project::new()
        .settings("shader.packing.targets = ['dxil']")
        .file("shaders/blocks.comp", include_str!("programs/blocks.comp"))
        .file("shaders/packing.comp.hlsl", include_str!("programs/packing.comp.hlsl"));
    run(&project, include_str!("programs/foreign_structs.rs"));
}

#[test]
fn the_manual_compiles() {
    let manual = include_str!("../../../docs/buffers.md");
    let shader = manual.split("```wgsl").nth(1).unwrap().split("```").next().unwrap();
    let built = Project::new().file("shaders/lamps.wgsl", shader).bindings().assert_ok();
    Rustc::new().bindings(&built.out_dir).check(include_str!("programs/manual.rs")).assert_ok();
}
