//! The files in `formats/` were written by the first release. They are never written again: a new
//! version of a format adds a file beside them.

use std::process::Command;

use serde_json::Value;
use test_kit::{Project, repository, run};

use crate::read;

fn build(project: &Project) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-shader"));
    command
        .args(["build", "--out-dir=out"])
        .current_dir(project.path(""))
        .env("SHADER_CACHE_DIR", project.path("cache"));
    run(command.env_remove("SHADER_CACHE_REMOTE")).unwrap();
}

fn project() -> Project {
    let stored = |name| read(&repository("xtask/tests/formats").join(name));
    Project::new()
        .file("Cargo.toml", stored("settings-v1.toml"))
        .file("src/lib.rs", "")
        .file("shaders/lit.wgsl", stored("lit.wgsl"))
}

/// `now` may have more fields, but no other difference.
#[track_caller]
fn assert_extends(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().for_each(|(name, then)| {
            let path = format!("{path}.{name}");
            assert_extends(now.get(name).unwrap_or_else(|| panic!("{path} is gone")), then, &path);
        }),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_extends(now, then, path));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn settings_of_version_1_give_the_manifest_of_version_1() {
    let project = project();
    build(&project);
    let [now, then] =
        [project.path("out/manifest.json"), repository("xtask/tests/formats/manifest-v1.json")];
    let parse = |path| serde_json::from_str(&read(path)).unwrap();
    assert_extends(&parse(&now), &parse(&then), "manifest");
}

#[test]
fn a_state_of_version_1_still_says_which_artifacts_are_ours() {
    let stored = |name| std::fs::read(repository("xtask/tests/formats").join(name)).unwrap();
    let project = project().file("out/.shader-build-state", stored("state-v1"));
    project
        .file("out/wgsl/old.wgsl", stored("state-v1-artifact"))
        .file("out/wgsl/mine.wgsl", stored("state-v1-artifact"));
    build(&project);
    assert!(
        !project.path("out/wgsl/old.wgsl").exists() && project.path("out/wgsl/mine.wgsl").exists()
    );
}
