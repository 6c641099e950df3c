//! The daemon, among links, replaced folders and packages from outside the workspace.

use std::fs;

use test_kit::Project;

use crate::watch::Daemon;
use crate::{await_that, fragment, link, package, workspace};

const WITH_AND_WITHOUT_EVENTS: [&[&str]; 2] = [&[], &["--poll"]];

fn shade(value: u32) -> String {
    format!("const SHADE = {value}.0;")
}

fn importing(module: &str) -> String {
    format!("import {module}::SHADE;\n{}", fragment("SHADE"))
}

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}")
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn a_folder_with_two_paths_is_followed_by_both() {
    for flags in WITH_AND_WITHOUT_EVENTS {
        let project = package(60).settings("packages.engine = \"alias\"");
        project
            .file("shaders/lib/shade.wgsl", shade(100))
            .file("elsewhere/far.wgsl", fragment(100))
            .file("shaders/a.wgsl", importing("package::lib::shade"))
            .file("shaders/b.wgsl", importing("engine::shade"));
        link(&project, "shaders/lib", "alias");
        link(&project, "../elsewhere", "shaders/one");
        link(&project, "../elsewhere", "shaders/two");
        let daemon = Daemon::start(&project, flags);
        for (path, value) in [("shaders/lib/shade.wgsl", 101), ("alias/shade.wgsl", 102)] {
            project.file(path, shade(value));
            ["a", "b"].iter().for_each(|shader| daemon.builds(shader, value));
        }
        for (name, value) in [("far", 103), ("new/deep", 104), ("new/deep", 105)] {
            project.file(&format!("elsewhere/{name}.wgsl"), fragment(value));
            ["one", "two"].iter().for_each(|it| daemon.builds(&format!("{it}/{name}"), value));
        }
        fs::remove_file(project.path("shaders/one")).unwrap();
        await_that(|| !project.path("out/wgsl/one").exists());
        project.file("elsewhere/far.wgsl", fragment(106));
        daemon.builds("two/far", 106);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn a_links_target_may_go_and_come_and_a_link_may_move() {
    for flags in WITH_AND_WITHOUT_EVENTS {
        let project = package(1).file("store/v1/sky.wgsl", fragment(100));
        project.file("store/v1/set/a.wgsl", fragment(100));
        link(&project, "v1", "store/current");
        link(&project, "../store/current/sky.wgsl", "shaders/sky.wgsl");
        link(&project, "../store/current/set", "shaders/set");
        link(&project, "../later/on", "shaders/later");
        let daemon = Daemon::start(&project, flags);
        let save = |version: &str, value: u32| {
            for name in ["sky", "set/a"] {
                project.file(&format!("store/{version}/{name}.wgsl"), fragment(value));
                daemon.builds(name, value);
            }
        };
        save("v1", 101);

        fs::remove_dir_all(project.path("store/v1")).unwrap();
        await_that(|| !project.path("out/wgsl/set").exists());
        save("v1", 102);
        save("v1", 103);

        project.file("store/v2/sky.wgsl", fragment(104));
        link(&project, "v2", "store/next");
        fs::rename(project.path("store/next"), project.path("store/current")).unwrap();
        daemon.builds("sky", 104);
        save("v2", 105);

        project.file("later/on/b.wgsl", fragment(106));
        daemon.builds("later/b", 106);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Windows lets nobody move a program's current folder")]
fn the_packages_folder_or_one_above_it_may_be_replaced() {
    for flags in WITH_AND_WITHOUT_EVENTS {
        let project = Project::new();
        let check_out = |top: &str, value: u32| {
            let table = format!("[workspace]\n[package.metadata.shaders]\ndefines.N = {value}");
            project
                .file(&format!("{top}/games/game/src/lib.rs"), "")
                .file(&format!("{top}/games/game/shaders/sky.wgsl"), fragment("constants::N"))
                .file(&format!("{top}/games/game/Cargo.toml"), manifest("game", &table));
        };
        check_out("work", 100);
        let mut watch = Daemon::command(&project);
        let _daemon =
            Daemon::spawn(&project, watch.args(flags).current_dir(project.path("work/games/game")));
        let builds = |value: u32| {
            let artifact = project.path("work/games/game/out/wgsl/sky.wgsl");
            await_that(|| {
                fs::read_to_string(&artifact).is_ok_and(|it| it.contains(&value.to_string()))
            });
        };
        for (folder, value) in [("/games/game", 110), ("/games", 120), ("", 130)] {
            check_out(&format!("new-{value}"), value);
            let path = project.path(&format!("work{folder}"));
            fs::rename(&path, project.path(&format!("old-{value}"))).unwrap();
            fs::rename(project.path(&format!("new-{value}{folder}")), &path).unwrap();
            builds(value);
            project.file("work/games/game/shaders/sky.wgsl", fragment(value + 1));
            builds(value + 1);
        }
        await_that(|| fs::remove_dir_all(project.path("work")).is_ok());
        check_out("work", 140);
        builds(140);
    }
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn a_file_that_is_named_in_another_case_is_followed() {
    let project = package(1).settings("packages.engine = \"vendor/ENGINE\"");
    project
        .file("Vendor/Engine/Shade.wgsl", shade(100))
        .file("shaders/a.wgsl", importing("engine::shade"));
    let daemon = Daemon::start(&project, &[]);
    project.file("Vendor/Engine/Shade.wgsl", shade(101));
    daemon.builds("a", 101);
}

#[test]
fn a_library_outside_the_workspace_is_followed_with_its_features() {
    let table = |on: u32| {
        let table = format!("defines.N = 1\nfeatures.fog.defines.N = {on}");
        manifest("lib", &format!("[features]\nfog = []\n[package.metadata.shaders]\n{table}"))
    };
    let outside = Project::new().file("Cargo.toml", table(100)).file("src/lib.rs", "");
    outside.file("shaders/sky.wgsl", fragment("constants::N"));
    let dependency =
        format!("[dependencies]\nlib = {{ path = {:?}, features = [\"fog\"] }}", outside.path(""));
    let project = workspace(&[("game", &dependency)]);
    let daemon = Daemon::start(&project, &[]);
    daemon.builds("sky", 100);
    outside.file("Cargo.toml", table(101));
    daemon.builds("sky", 101);

    // Another game may use the same library.
    let other = workspace(&[("game", &dependency)]);
    let mut watch = Daemon::command(&other);
    let second = Daemon::spawn(&other, watch.env("SHADER_RELOAD_DIR", project.path("reload")));
    outside.file("shaders/sky.wgsl", fragment(102));
    [daemon, second].iter().for_each(|daemon| daemon.builds("sky", 102));
}

#[test]
fn a_patched_library_and_the_workspaces_defaults_are_followed() {
    let project = workspace(&[("game", "[dependencies]\nlib = '0.0.0'")]);
    let root = |value: u32| {
        let patch = "[patch.crates-io]\nlib.path = \"patched\"";
        let table = format!("[workspace.metadata.shaders]\ndefines.N = {value}");
        format!("[workspace]\nmembers = [\"game\"]\nresolver = \"3\"\n{patch}\n{table}")
    };
    project
        .file("Cargo.toml", root(100))
        .file("patched/Cargo.toml", manifest("lib", ""))
        .file("patched/src/lib.rs", "")
        .file("patched/shaders/sky.wgsl", fragment("constants::N"));
    let daemon =
        Daemon::spawn(&project, Daemon::command(&project).env("CARGO_NET_OFFLINE", "true"));
    project.file("Cargo.toml", root(101));
    daemon.builds("sky", 101);
}

#[test]
#[cfg(unix)]
#[ignore = "needs glslang"]
fn an_edit_to_a_compilers_wrapper_or_to_what_it_reads_rebuilds() {
    use std::os::unix::fs::PermissionsExt;

    let source = "#version 450\nlayout(location = 0) out float o; void main() { o = A + B; }";
    let project = package(0).file("shaders/a.frag", source).file("tools/flags.env", "A=100");
    let wrap = |b: u32| {
        let start = "#!/bin/sh\n. \"$(dirname \"$0\")/flags.env\"\n";
        project.file("tools/wrapper", format!("{start}exec glslang -DA=$A -DB={b} \"$@\""));
    };
    wrap(1);
    let wrapper = project.path("tools/wrapper");
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let mut watch = Daemon::command(&project);
    let daemon =
        Daemon::spawn(&project, watch.arg("--targets=wgsl").env("SHADER_GLSLANG", wrapper));
    daemon.builds("a", 101);
    wrap(2);
    daemon.builds("a", 102);
    project.file("tools/flags.env", "A=200");
    daemon.builds("a", 202);
}
