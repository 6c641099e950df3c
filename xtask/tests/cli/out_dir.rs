//! An output folder that also holds the user's files, or those of other builds.

use std::fs;

use serde_json::Value;
use test_kit::Project;

use crate::{Ran, command, fragment, package, run, tree, workspace};

fn build(project: &Project, arguments: &[&str]) -> Ran {
    run(project, &[&["build", "--out-dir=out"], arguments].concat())
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path(path)).unwrap()
}

/// The paths in the manifest, which must be all the artifacts in the folder.
#[track_caller]
fn listed(project: &Project) -> Vec<String> {
    let manifest: Value = serde_json::from_str(&read(project, "out/manifest.json")).unwrap();
    let shaders = manifest["shaders"].as_array().unwrap().iter();
    let artifacts = shaders.flat_map(|shader| shader["artifacts"].as_array().unwrap());
    let mut paths: Vec<_> = artifacts.map(|it| it["path"].as_str().unwrap().to_owned()).collect();
    paths.sort();
    let mut files = tree(&project.path("out"));
    files.retain(|path, bytes| !path.ends_with("manifest.json") && bytes != b"mine");
    assert_eq!(paths, Vec::from_iter(files.into_keys()));
    paths
}

#[test]
fn a_file_of_the_users_outlives_a_shader_of_its_name() {
    let project = package(1);
    let arguments = ["shaders", "--targets=wgsl,spirv"];
    build(&project, &arguments).exits(0);
    project.file("out/wgsl/water.wgsl", "mine").file("shaders/water.wgsl", fragment(1));
    for _ in 0..2 {
        let said = build(&project, &arguments).exits(1).stderr;
        assert!(said.contains("water.wgsl was not written by shader-build"), "{said}");
        assert_eq!(listed(&project), ["spirv/s0.spv", "spirv/water.spv", "wgsl/s0.wgsl"]);
    }
    fs::remove_file(project.path("shaders/water.wgsl")).unwrap();
    build(&project, &arguments).exits(0);
    assert_eq!(listed(&project), ["spirv/s0.spv", "wgsl/s0.wgsl"]);
    assert_eq!(read(&project, "out/wgsl/water.wgsl"), "mine");
}

#[test]
fn an_edit_to_an_artifact_or_the_manifest_is_kept_until_the_user_removes_it() {
    let project = package(1);
    build(&project, &["shaders"]).exits(0);
    let (artifact, manifest) = ("out/wgsl/s0.wgsl", "out/manifest.json");
    for (round, (path, text, status)) in [
        (artifact, read(&project, artifact) + "// Mine.", 1),
        (manifest, read(&project, manifest).replace("s0", "mine"), 1),
        (manifest, r#"{"name": "My game", "generator": "shader-build"}"#.into(), 2),
    ]
    .into_iter()
    .enumerate()
    {
        project.file(path, &text).file("shaders/s0.wgsl", fragment(round + 1));
        for _ in 0..2 {
            build(&project, &["shaders"]).exits(status);
            assert_eq!(read(&project, path), text);
        }
        fs::remove_file(project.path(path)).unwrap();
        build(&project, &["shaders"]).exits(0);
        assert_eq!(listed(&project), ["wgsl/s0.wgsl"]);
    }
}

#[test]
fn an_artifact_that_is_cut_at_a_sector_is_written_again_and_any_other_cut_is_an_edit() {
    let constants: String = (0..60).map(|it| format!("const NUMBER_{it} = {it};")).collect();
    let project = package(0).file("shaders/a.wgsl", constants + &fragment(1));
    build(&project, &["shaders"]).exits(0);
    let path = "out/wgsl/a.wgsl";
    let whole = read(&project, path);
    for wreck in ["", &whole[..512], &"\0".repeat(700)] {
        build(&project.file(path, wreck), &["shaders"]).exits(0);
        assert_eq!(read(&project, path), whole);
    }
    build(&project.file(path, &whole[..700]), &["shaders"]).exits(1);
    assert_eq!(read(&project, path), whole[..700]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn a_link_of_the_users_is_neither_replaced_nor_removed() {
    let project = package(1);
    build(&project, &["shaders"]).exits(0);
    let link = project.path("out/wgsl/s0.wgsl");
    fs::rename(&link, project.path("kept")).unwrap();
    test_kit::unix::symlink(project.path("kept"), &link);
    build(&project.file("shaders/s0.wgsl", fragment(7)), &["shaders"]).exits(1);
    assert!(link.is_symlink() && !read(&project, "kept").contains('7'));
}

#[test]
fn a_build_removes_only_what_its_inputs_cover() {
    let project = package(2).file("more/m.wgsl", fragment(5)).file("more/post/p.wgsl", fragment(6));
    for input in ["shaders/s0.wgsl", "shaders/s1.wgsl", "more"] {
        build(&project, &[input]).exits(0);
    }
    let all = ["wgsl/m.wgsl", "wgsl/post/p.wgsl", "wgsl/s0.wgsl", "wgsl/s1.wgsl"];
    assert_eq!(listed(&project), all);

    // The folder remembers its sources through a move of the project.
    let moved = Project::new();
    for folder in ["shaders", "more", "out"] {
        fs::remove_dir(moved.path(folder)).ok();
        fs::rename(project.path(folder), moved.path(folder)).unwrap();
    }
    for file in ["shaders/s0.wgsl", "more/m.wgsl", "more/post/p.wgsl"] {
        fs::remove_file(moved.path(file)).unwrap();
    }
    build(&moved, &["shaders/s1.wgsl"]).exits(0);
    assert_eq!(listed(&moved), all);
    build(&moved, &["more/post"]).exits(0);
    assert_eq!(listed(&moved), ["wgsl/m.wgsl", "wgsl/s0.wgsl", "wgsl/s1.wgsl"]);
    build(&moved, &["shaders"]).exits(0);
    assert_eq!(listed(&moved), ["wgsl/m.wgsl", "wgsl/s1.wgsl"]);
}

#[test]
fn only_a_shader_that_builds_takes_a_name_from_another_build_and_says_so() {
    let project = package(1);
    build(&project, &["shaders"]).exits(0);
    let first = tree(&project.path("out"));
    for (text, status) in [("const A = 1;".into(), 0), (fragment("oops"), 1)] {
        build(&project.file("other/s0.wgsl", text), &["other"]).exits(status);
        assert!(tree(&project.path("out")) == first);
    }
    let ran = build(&project.file("other/s0.wgsl", fragment(7)), &["other"]).exits(0);
    assert!(ran.stderr.contains("replaces the shader `s0`"), "{}", ran.stderr);
    assert!(read(&project, "out/wgsl/s0.wgsl").contains('7'));
}

#[test]
#[ignore = "needs glslang"]
fn stages_that_are_built_one_by_one_join() {
    let project = package(0);
    for name in ["shaders/lit.vert", "shaders/lit.frag", "shaders/lit.vert"] {
        build(&project.file(name, "#version 450\nvoid main() {}"), &[name]).exits(0);
    }
    assert_eq!(listed(&project), ["spirv/lit@frag.spv", "spirv/lit@vert.spv"]);
}

#[test]
fn shards_add_up_to_the_whole_build_in_turn_or_at_once() {
    let project = package(12);
    run(&project, &["build", "shaders", "--out-dir=whole"]).exits(0);
    let start = |shard| {
        let arguments = ["build", "shaders", "--out-dir=out", "--shard", shard];
        command(&project, &arguments).stderr(std::process::Stdio::null()).spawn().unwrap()
    };
    let shards = ["1/3", "2/3", "3/3"];
    for together in [1, 3] {
        for group in shards.chunks(together) {
            let running: Vec<_> = group.iter().map(|shard| start(shard)).collect();
            running.into_iter().for_each(|mut it| assert!(it.wait().unwrap().success()));
            listed(&project);
        }
        assert!(tree(&project.path("out")) == tree(&project.path("whole")));
        fs::remove_dir_all(project.path("out")).unwrap();
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_header_that_another_shard_includes_is_no_lost_shader() {
    let project = package(1).file("shaders/body.glsl", "void main() {}");
    project.file("shaders/z.vert", "#version 450\n#include \"body.glsl\"");
    for shard in ["1/2", "2/2"] {
        assert!(!build(&project, &["--shard", shard]).exits(0).stderr.contains("warning"));
    }
}

#[test]
fn a_build_of_one_package_leaves_the_others() {
    let project = workspace(&["a", "b"].map(|name| (name, "[package.metadata.shaders]")));
    project.file("a/shaders/a.wgsl", fragment(1)).file("b/shaders/b.wgsl", fragment(2));
    for (arguments, expected) in [
        (&["-p=a"][..], &["wgsl/a.wgsl"][..]),
        (&["-p=b"], &["wgsl/a.wgsl", "wgsl/b.wgsl"]),
        (&["--shard=1/2"], &["a/wgsl/a.wgsl", "b/wgsl/b.wgsl"]),
        (&["--shard=2/2"], &["a/wgsl/a.wgsl", "b/wgsl/b.wgsl"]),
        (&["-p=a"], &["b/wgsl/b.wgsl", "wgsl/a.wgsl"]),
        (&["--manifest-path=b/Cargo.toml"], &["wgsl/a.wgsl", "wgsl/b.wgsl"]),
        (&[], &["a/wgsl/a.wgsl", "b/wgsl/b.wgsl"]),
    ] {
        build(&project, arguments).exits(0);
        assert_eq!(listed(&project), expected, "{arguments:?}");
    }
    let edited = read(&project, "out/manifest.json").replace("a.wgsl", "mine");
    build(&project.file("out/manifest.json", &edited), &[]).exits(2);
    assert_eq!(read(&project, "out/manifest.json"), edited);
}

#[test]
#[cfg_attr(windows, ignore = "its compiler is a Unix shell script")]
fn what_a_killed_build_wrote_is_removed_by_the_next() {
    // The largest shader comes first. The compiler of the last one kills the build.
    let project = package(0).file("shaders/early.wgsl", fragment(1) + &" ".repeat(2 << 20));
    project.file("shaders/late.frag", "#version 450\nvoid main() {}");
    project.file("killer", "#!/bin/sh\n[ \"$1\" = --version ] && echo 1 || kill -KILL $PPID");
    test_kit::unix::set_mode(project.path("killer"), 0o755);
    let mut killed = command(&project, &["build", "shaders", "--out-dir=out", "-j1"]);
    killed.env("SHADER_GLSLANG", project.path("killer")).env("TMPDIR", project.path(""));
    assert_eq!(Ran::of(&mut killed).status, None);
    assert!(project.path("out/wgsl/early.wgsl").exists());

    fs::remove_file(project.path("shaders/late.frag")).unwrap();
    fs::rename(project.path("shaders/early.wgsl"), project.path("shaders/other.wgsl")).unwrap();
    build(&project, &["shaders"]).exits(0);
    assert_eq!(listed(&project), ["wgsl/other.wgsl"]);
}
