//! wgpu pipelines that follow their shaders, from WGSL and by passthrough.

use conformance::rustc::Rustc;
use test_kit::Project;

#[test]
#[ignore = "needs lavapipe"]
fn pipelines_follow_their_shaders() {
    crate::session::publish_inside_packages();
    let built = Project::new()
        .settings(include_str!("programs/settings.toml"))
        .file("shaders/plain.wgsl", include_str!("programs/answer.wgsl"))
        .file("shaders/passed.wgsl", include_str!("programs/answer.wgsl"))
        .bindings()
        .assert_ok();
    let program = format!(
        "const SETTINGS: &str = {:?};\nconst SOURCE: &str = {:?};\n{}",
        include_str!("programs/settings.toml"),
        include_str!("programs/answer.wgsl"),
        include_str!("programs/pipelines.rs"),
    );
    let outcome = Rustc::new().bindings(&built.out_dir).run(&program);
    let log = &outcome.assert_ok().stderr;
    assert_eq!(log.matches("[hot reload] error: a pipeline of `plain`").count(), 1, "{log}");
}
