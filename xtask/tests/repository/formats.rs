//! The files in `formats/` were written by the first release. They are never written again: a new
//! version of a format adds a file beside them.

use std::process::Command;

use serde_json::Value;
use test_kit::{Project, repository, run};

use crate::read;

fn build(project: &Project) {
    build_with(project, &["--out-dir=out"]);
}

fn build_with(project: &Project, arguments: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-shader"));
    command
        .arg("build")
        .args(arguments)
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

/// `out-v1` is the `--out-dir` of the packages `a` and `b`, which had the shaders `old` and `sky`.
#[test]
fn a_folder_of_version_1_is_taken_over_one_package_at_a_time() {
    let project = Project::new()
        .file("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"3\"");
    let stored = repository("xtask/tests/formats/out-v1");
    for file in
        walkdir::WalkDir::new(&stored).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let name = file.path().strip_prefix(&stored).unwrap().display();
        project.file(&format!("out/{name}"), std::fs::read(file.path()).unwrap());
    }
    let shader = "@compute @workgroup_size(2) fn main() {}";
    for name in ["a", "b"] {
        let manifest =
            format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n[package.metadata.shaders]");
        project
            .file(&format!("{name}/Cargo.toml"), manifest)
            .file(&format!("{name}/src/lib.rs"), "");
        project.file(&format!("{name}/shaders/sky.wgsl"), shader);
    }
    let listed = |folder: &str| {
        let text = read(&project.path(&format!("{folder}/manifest.json")));
        let manifest: Value = serde_json::from_str(&text).unwrap();
        let shaders = manifest["shaders"].as_array().unwrap().iter();
        let paths = Vec::from_iter(shaders.map(|it| it["artifacts"][0]["path"].as_str().unwrap()));
        assert!(paths.iter().all(|path| project.path(folder).join(path).exists()));
        paths.join(" ")
    };

    build_with(&project.file("loose.wgsl", shader), &["loose.wgsl", "--out-dir=out/b"]);
    assert_eq!(listed("out/b"), "wgsl/loose.wgsl wgsl/old.wgsl wgsl/sky.wgsl");
    build_with(&project, &["-p=a", "--out-dir=out"]);
    assert_eq!(listed("out"), "wgsl/sky.wgsl b/wgsl/loose.wgsl b/wgsl/old.wgsl b/wgsl/sky.wgsl");
    assert!(!project.path("out/a").exists());
    build(&project);
    assert_eq!(listed("out"), "a/wgsl/sky.wgsl b/wgsl/loose.wgsl b/wgsl/sky.wgsl");
    assert!(!project.path("out/b/wgsl/old.wgsl").exists());
    assert!(read(&project.path("out/b/wgsl/sky.wgsl")).contains("(2)"));
}
