//! What `watch --run` and its game print between them.

use std::path::Path;

use test_kit::repository;

use crate::rig::Package;

const MAIN: &str = r#"
use shader_runtime::reload::{Origin, Watcher};
use shader_runtime::{Interface, InterfaceParts, Target};

// It stands for a constant of the bindings. TINT is only in this comment.
const GAIN: f32 = 2.0;

fn main() {
    let (package, facts) = (env!("CARGO_MANIFEST_DIR"), include_str!("facts"));
    let origin = Origin { package, package_name: "game", shader: "lit", facts };
    let parts = InterfaceParts {
        name: "lit", origin, entry_points: &[], groups: &[], immediates: &[], overrides: &[],
        wgpu_features: &[], usages: &[],
    };
    let mut watcher = Watcher::new(Target::Wgsl, &[&Interface::new(parts)]);
    let (mut changes, mut errors, mut error) = (0, 0, None);
    loop {
        for _ in watcher.poll() {
            changes += 1;
            println!("change {changes} with {GAIN}, warned: {}", watcher.status().warning().is_some());
        }
        let old = std::mem::replace(&mut error, watcher.status().error().map(str::to_owned));
        if error.is_some() && error != old {
            errors += 1;
            println!("status {errors} has an error");
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}"#;

#[test]
fn each_error_is_printed_once_and_only_a_constant_that_rust_names_is_warned_of() {
    let runtime = repository("shader-runtime");
    let package = Package::new(&format!("[dependencies]\nshader-runtime.path = {runtime:?}"));
    let lock = std::fs::read(repository("Cargo.lock")).unwrap();
    package
        .project
        .file("src/main.rs", MAIN)
        .file("src/facts", package.facts)
        .file("Cargo.lock", lock);
    let mut watch = package.watch(&["--run"]);
    watch.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("served game"));
    let mut daemon = package.start(watch.env("CARGO_PROFILE_DEV_DEBUG", "false"));
    daemon.says("change 1");

    package.save("0.25", "0.75");
    daemon.says("change 2");
    package.save("2.0", "3.0");
    daemon.says("change 3");
    let log = daemon.log();
    assert!(log.contains("change 2 with 2, warned: false") && !log.contains("TINT"), "{log}");
    assert!(log.contains("change 3 with 2, warned: true"), "{log}");
    assert_eq!(log.matches("the constant `GAIN` changed").count(), 1, "{log}");

    package.save("1.5", "no_such_name");
    daemon.says("status 1 has an error");
    daemon.says("1 failed");
    assert_eq!(daemon.log().matches("shaders/lit.wgsl:").count(), 1, "{}", daemon.log());

    // The old game runs on, and has time to speak, since its Rust no longer compiles.
    package.save("1.5", "2.5");
    daemon.says("change 4");
    package.project.file("src/main.rs", "fn main() { missing() }");
    package.save("{ color", "{ first: vec4f, color");
    daemon.says("status 2 has an error");
    daemon.says("the old game keeps running");
    let log = daemon.log();
    assert!(log.contains("Rebuilding `lit`: `Material.color` moved"), "{log}");
    assert!(!log.contains("[hot reload] error"), "{log}");
}
