//! `shaders.toml`, `--depfile`, and profiles.

use std::fs;
use std::process::Command;

use serde_json::Value;
use test_kit::{Project, repository};

use crate::{Ran, Running, await_that, command, fragment, package, run};

fn tree(settings: &str) -> Project {
    let project = Project::new().file("shaders.toml", settings);
    fs::remove_file(project.path("Cargo.toml")).unwrap();
    project.file("shaders/sky.wgsl", fragment("constants::N"))
}

/// Our program, where no cargo can be found.
fn alone(project: &Project, arguments: &[&str]) -> Command {
    let mut command = command(project, arguments);
    command.env("CARGO", project.path("no-cargo"));
    command
}

fn holds(project: &Project, path: &str, text: &str) -> bool {
    fs::read_to_string(project.path(path)).is_ok_and(|found| found.contains(text))
}

#[test]
fn a_tree_is_built_checked_and_reflected_with_no_cargo() {
    let project =
        tree("variants.N = [11, 22]\nprofile.Ship.defines.N = 33\nfeatures.hd.defines.N = 44");
    let ran = |arguments: &[&str]| Ran::of(&mut alone(&project, arguments));
    ran(&["build"]).exits(0);
    assert!(holds(&project, "target/shaders/wgsl/sky@1.wgsl", "22"));
    for (flag, value) in [("--profile=Ship", "33"), ("--features=hd", "44")] {
        let mut elsewhere = alone(&project, &["build", "--config=../shaders.toml", flag]);
        Ran::of(elsewhere.current_dir(project.path("shaders"))).exits(0);
        assert!(holds(&project, "target/shaders/wgsl/sky.wgsl", value));
    }
    ran(&["check", "--config=shaders.toml"]).exits(0);
    assert!(ran(&["reflect", "shaders/sky.wgsl"]).exits(0).stdout.contains("11, 22"));
    assert!(ran(&["build", "--features=hdr"]).exits(2).stderr.contains("did you mean `hd`?"));
    ran(&["build", "--config=shaders.toml", "shaders"]).exits(2);
    project.file("shaders.toml", "\ntragets = []");
    assert!(ran(&["build"]).exits(2).stderr.contains("shaders.toml:2:1"));
}

#[test]
fn two_trees_in_one_folder_leave_each_others_artifacts() {
    let project =
        tree("defines.N = 1").file("ui.toml", "dir = 'ui'").file("ui/text.wgsl", fragment(1));
    for config in ["--config=shaders.toml", "--config=ui.toml"] {
        run(&project, &["build", config, "--out-dir=out"]).exits(0);
    }
    assert!(["sky", "text"].iter().all(|it| project.path(&format!("out/wgsl/{it}.wgsl")).exists()));
}

#[test]
fn watch_follows_the_settings_and_the_files_that_they_name() {
    let settings = |n| format!("defines.N = {n}\nfiles.'*.shader'.language = 'wgsl'");
    let project = tree(&settings(11));
    let _daemon = Running(alone(&project, &["watch", "--out-dir=out"]).spawn().unwrap());
    await_that(|| holds(&project, "out/wgsl/sky.wgsl", "11"));
    project.file("shaders.toml", settings(22));
    await_that(|| holds(&project, "out/wgsl/sky.wgsl", "22"));
    project.file("shaders/new.shader", fragment(33));
    await_that(|| holds(&project, "out/wgsl/new.wgsl", "33"));
}

#[test]
fn a_package_takes_its_profile_from_the_flags() {
    let table =
        "defines.N = 11\nprofile.release.defines.N = 22\n[profile.dist]\ninherits = 'release'";
    let project = package(0).settings(table).file("shaders/sky.wgsl", fragment("constants::N"));
    for (flag, value) in [("--release", "22"), ("--profile=dev", "11"), ("--profile=dist", "22")] {
        run(&project, &["build", "--out-dir=out", flag]).exits(0);
        assert!(holds(&project, "out/wgsl/sky.wgsl", value), "{flag}");
    }
    assert!(
        run(&project, &["build", "--profile=ship"]).exits(2).stderr.contains("no profile `ship`")
    );
}

#[test]
fn the_manifest_gives_each_artifact_its_interface() {
    let project = tree("targets = ['spirv', 'msl']\ntarget.msl.defines.METAL = true");
    let source = format!("@if(METAL) @group(0) @binding(0) var s: sampler;\n{}", fragment(1));
    run(&project.file("shaders/sky.wgsl", source), &["build", "--out-dir=out"]).exits(0);
    let manifest: Value =
        serde_json::from_slice(&fs::read(project.path("out/manifest.json")).unwrap()).unwrap();
    let sky = &manifest["shaders"][0];
    assert_eq!([0, 1].map(|it| sky["artifacts"][it]["interface"].as_u64()), [Some(0), None]);
    assert_eq!(sky["interface"]["resources"][0]["name"], "s");
    assert_eq!(sky["interfaces"][0]["resources"], Value::Array(Vec::new()));
}

/// The manual's own text is built, by each of CMake's two usual generators.
#[test]
#[cfg(unix)]
#[ignore = "needs CMake, Ninja and Make"]
fn cmake_builds_again_when_it_must_and_only_then() {
    let page = fs::read_to_string(repository("docs/without-cargo.md")).unwrap();
    let example = page.split("```cmake\n").nth(1).unwrap().split("```").next().unwrap();
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = tree("defines.N = 1\npackages.lib = 'a b'").file("CMakeLists.txt", example);
        project.file("a b/shade.wgsl", "const SHADE = 11;");
        project
            .file("shaders/sky.wgsl", format!("import lib::shade::SHADE;\n{}", fragment("SHADE")));
        let cmake = |arguments: &[&str]| {
            let mut cmake = Command::new("cmake");
            cmake.args(arguments).current_dir(project.path(""));
            Ran::of(
                cmake
                    .env("SHADER_CACHE_DIR", project.path("cache"))
                    .env_remove("SHADER_CACHE_REMOTE"),
            )
        };
        let program = format!("-DCARGO_SHADER={}", env!("CARGO_BIN_EXE_cargo-shader"));
        cmake(&["-B", "build", "-G", generator, &program]).exits(0);
        let builds = || cmake(&["--build", "build"]).exits(0).stdout.contains("Compiling shaders");
        assert!(builds() && holds(&project, "build/shaders/wgsl/sky.wgsl", "11"));
        assert!(!builds(), "{generator}");
        for (path, text, artifact, value) in [
            ("a b/shade.wgsl", "const SHADE = 22;".to_owned(), "sky", "22"),
            ("shaders/post/new.wgsl", fragment("constants::N"), "post/new", "1"),
            ("shaders.toml", "defines.N = 33\npackages.lib = 'a b'".to_owned(), "post/new", "33"),
        ] {
            project.file(path, text);
            assert!(builds(), "{generator}: {path}");
            assert!(holds(&project, &format!("build/shaders/wgsl/{artifact}.wgsl"), value));
            assert!(!builds(), "{generator}: {path}");
        }
        project.file("shaders/sky.wgsl", fragment("oops"));
        for _ in 0..2 {
            assert_ne!(cmake(&["--build", "build"]).status, Some(0), "{generator}");
        }
    }
}

/// Ninja and Make read the file themselves here. CMake would rewrite it for them.
#[test]
#[cfg(unix)]
#[ignore = "needs Ninja and Make"]
fn odd_names_in_a_depfile_stay_text() {
    let build = "\"$$PROGRAM\" build --out-dir out --depfile out.d";
    let rules = [
        (
            "ninja",
            "build.ninja",
            format!("rule s\n command = {build}\n depfile = out.d\nbuild out/manifest.json: s\n"),
        ),
        ("make", "Makefile", format!("out/manifest.json:\n\t{build}\n-include out.d\n")),
    ];
    for (program, file, text) in rules {
        let project = tree("packages.lib = 'a b#c$d:e'").file(file, text);
        project
            .file("shaders/sky.wgsl", format!("import lib::shade::SHADE;\n{}", fragment("SHADE")));
        let builds = || {
            let mut command = Command::new(program);
            command
                .env("PROGRAM", env!("CARGO_BIN_EXE_cargo-shader"))
                .current_dir(project.path(""));
            command
                .env("SHADER_CACHE_DIR", project.path("cache"))
                .env_remove("SHADER_CACHE_REMOTE");
            let ran = Ran::of(&mut command).exits(0);
            (ran.stdout + &ran.stderr).contains("Finished")
        };
        for value in ["11", "22"] {
            project.file("a b#c$d:e/shade.wgsl", format!("const SHADE = {value};"));
            assert!(builds() && holds(&project, "out/wgsl/sky.wgsl", value), "{program}");
            assert!(!builds(), "{program}");
        }
    }
}
