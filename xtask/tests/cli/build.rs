use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Ran, TARGETS, command, fragment, json, package, run, tree};

#[test]
fn a_package_is_built_with_its_own_settings() {
    let table = "targets = [\"spirv\"]\nplatform.macos.targets = [\"msl\"]\nfeatures.hdr.variants.HDR = [false, true]\n\
        [features]\nfancy = [\"hdr\"]\nhdr = []";
    let project = package(1).settings(table);
    let ran = json(&project, &["shader", "build"]).exits(0);
    let mut artifact = ran.lines("artifact").remove(0);
    let path = artifact["path"].take();
    assert!(Path::new(path.as_str().unwrap()).ends_with("target/shaders/game/spirv/s0.spv"));
    assert!(Path::new(path.as_str().unwrap()).is_absolute());
    let entry_point = json!({"name": "main", "stage": "fragment", "profile": null, "source_name": "main", "workgroup_size": null});
    let expected = json!({"reason": "artifact", "package": "game", "shader": "s0", "variant": {}, "target": "spirv",
        "entry_points": [entry_point], "features": ["Shader"], "path": null, "cached": false});
    assert_eq!(artifact, expected);
    assert_eq!(
        ran.lines("finished"),
        [json!({"reason": "finished", "success": true, "compiled": 1, "cached": 0, "failed": 0})]
    );

    let ran = json(&project, &["build", "--platform", "macos", "--features", "fancy"]).exits(0);
    let found: Vec<_> =
        ran.lines("artifact").iter().map(|it| json!([it["target"], it["variant"]])).collect();
    assert_eq!(found, [json!(["msl", {"HDR": false}]), json!(["msl", {"HDR": true}])]);
}

#[test]
fn the_status_tells_a_broken_shader_from_wrong_usage() {
    let project = package(1).file("shaders/bad.wgsl", fragment("oops"));
    let ran = json(&project, &["build", "shaders", "--out-dir", "out"]).exits(1);
    let error = ran.lines("diagnostic").remove(0);
    let fields =
        ["package", "level", "shader", "target", "line", "column"].map(|name| error[name].clone());
    assert_eq!(Value::from(fields.to_vec()), json!([null, "error", "bad", null, 3, 22]));
    assert!(
        error["file"].as_str().unwrap().ends_with("bad.wgsl")
            && error["rendered"].as_str().unwrap().contains("^^^^")
    );
    assert_eq!(ran.counts(), [1, 0, 1]);

    for arguments in [
        &["build", "--targets", "spv"][..],
        &["build", "missing.wgsl"],
        &["build", "src/main.rs"],
        &["build", "-p", "other"],
        &["build", "--features", "other"],
        &["build", "--features", "game/other"],
        &["build", "shaders", "--manifest-path", "Cargo.toml"],
        &["build", "--shard", "3/2"],
        &["build", "shaders", "--out-dir", "shaders"],
    ] {
        assert!(run(&project, arguments).exits(2).stderr.contains("error"), "{arguments:?}");
    }
    assert_eq!(
        json(&project.settings("tragets = []"), &["build"]).exits(2).lines("diagnostic")[0]["line"],
        7
    );
}

#[test]
fn check_gives_the_same_diagnostics_and_writes_nothing() {
    let project = package(1).file("shaders/bad.wgsl", fragment("oops"));
    let checked = json(&project, &["check"]).exits(1);
    assert!(!project.path("target").exists() && checked.lines("artifact").is_empty());
    assert_eq!(checked.lines("diagnostic"), json(&project, &["build"]).lines("diagnostic"));
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_the_checkout() {
    let [one, many] = ["1", "8"].map(|threads| {
        let project = package(30);
        run(&project, &["build", TARGETS, "-j", threads, "--out-dir", "out"]).exits(0);
        tree(&project.path("out"))
    });
    assert!(one.len() == 151 && one == many);
}

#[test]
fn a_workspace_has_one_manifest_for_all_its_packages() {
    let project = package(0)
        .file("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\", \"plain\"]\nresolver = \"3\"");
    for (name, table) in [
        ("a", "[package.metadata.shaders]"),
        ("b", "[build-dependencies]\nshader-build = \"0.1\""),
        ("plain", ""),
    ] {
        project.file(
            &format!("{name}/Cargo.toml"),
            format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{table}"),
        );
        project
            .file(&format!("{name}/src/lib.rs"), "")
            .file(&format!("{name}/shaders/sky.wgsl"), fragment(1));
    }
    run(&project, &["build", "--out-dir", "out"]).exits(0);
    let manifest: Value =
        serde_json::from_slice(&fs::read(project.path("out/manifest.json")).unwrap()).unwrap();
    let paths: Vec<_> = manifest["shaders"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["artifacts"][0]["path"])
        .collect();
    assert_eq!(paths, ["a/wgsl/sky.wgsl", "b/wgsl/sky.wgsl"]);
    assert_eq!(
        json(&project, &["build", "--manifest-path", "b/Cargo.toml"]).lines("artifact").len(),
        1
    );
}

#[test]
fn someone_elses_manifest_is_left_alone() {
    let project = package(1).file("web/manifest.json", "{\"name\": \"My game\"}");
    run(&project, &["build", "--out-dir", "web"]).exits(2);
    assert_eq!(
        tree(&project.path("web")).into_values().collect::<Vec<_>>(),
        [b"{\"name\": \"My game\"}"]
    );
}

#[test]
fn output_inside_the_sources_is_not_taken_for_them() {
    let project = package(2);
    for expected in [[2, 0, 0], [0, 2, 0]] {
        assert_eq!(json(&project, &["build", "."]).exits(0).counts(), expected);
    }
}

#[test]
fn explain_says_why() {
    let project = package(2);
    let why = |arguments: &[&str]| {
        let ran = json(&project, &[&["build", "--explain"], arguments].concat());
        Vec::from_iter(ran.lines("explain").iter().map(|it| {
            format!("{}: {}", it["shader"].as_str().unwrap(), it["message"].as_str().unwrap())
        }))
    };
    assert_eq!(why(&[])[0], "s0: this folder has no earlier build of it");
    assert!(why(&[]).is_empty());
    project.file("shaders/s1.wgsl", fragment(7));
    assert_eq!(
        why(&[]),
        [format!("s1: {} changed", Path::new("shaders").join("s1.wgsl").display())]
    );
    assert!(why(&["--targets=msl"])[0].contains("its settings"));
}

#[test]
fn shards_cover_every_shader_once() {
    let project = package(10);
    let shaders =
        |shard| json(&project, &["build", "--shard", shard]).exits(0).lines("artifact").len();
    assert_eq!(["1/3", "2/3", "3/3"].map(shaders), [4, 3, 3]);
    assert_eq!(json(&project, &["build", "--out-dir", "all"]).counts(), [0, 10, 0]);
}

#[test]
fn colours_follow_the_environment() {
    let project = package(0).file("shaders/bad.wgsl", fragment("oops"));
    let has_color = |more: &[(&str, &str)]| {
        Ran::of(command(&project, &["check"]).env_remove("NO_COLOR").envs(more.iter().copied()))
            .stderr
            .contains('\x1b')
    };
    assert!(!has_color(&[]) && has_color(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_color(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn help_has_examples_and_completions_have_flags() {
    let project = package(0);
    for arguments in [&["--help"][..], &["build", "--help"], &["watch", "--help"]] {
        assert!(run(&project, arguments).exits(0).stdout.contains("Example"));
    }
    assert!(run(&project, &["completions", "zsh"]).exits(0).stdout.contains("--package-dir"));
}

#[test]
fn files_of_the_users_are_not_written_over() {
    let project = package(1).file("wgsl/s0.wgsl", "const MINE = 1;");
    for more in [&["--package-dir=lib=wgsl"][..], &[], &[]] {
        run(&project, &[&["build", "shaders", "--out-dir=."], more].concat()).exits(2);
        assert_eq!(fs::read(project.path("wgsl/s0.wgsl")).unwrap(), b"const MINE = 1;");
    }
}

#[test]
fn a_folder_of_sources_that_was_once_an_output_folder_is_still_built() {
    let project = package(1).file("shaders/post/bloom.wgsl", fragment(9));
    run(&project, &["build", "shaders/post/bloom.wgsl", "--out-dir=shaders/post"]).exits(0);
    assert_eq!(json(&project, &["build", "shaders"]).exits(0).lines("artifact").len(), 2);
}

#[test]
fn loose_files_with_one_name_clash_only_when_both_are_shaders() {
    let project =
        package(1).file("library/s0.wgsl", "const A = 1;").file("other/s0.wgsl", fragment(2));
    for folders in [["library", "shaders"], ["shaders", "library"]] {
        assert_eq!(
            json(&project, &[&["build"], &folders[..]].concat()).exits(0).lines("artifact").len(),
            1
        );
    }
    assert!(
        run(&project, &["build", "shaders", "other"]).exits(1).stderr.contains("would both be")
    );
}

#[test]
fn what_a_browser_refuses_fails_only_a_build_for_the_web() {
    let project = package(0).file("shaders/a.wgsl", fragment("1 << 2 | 3"));
    for inputs in [&[][..], &["shaders/a.wgsl"]] {
        for (platform, status, level) in [("linux", 0, "warning"), ("unknown", 1, "error")] {
            let ran = json(&project, &[&["check", "--platform", platform], inputs].concat());
            let said = ran.exits(status).lines("diagnostic").remove(0);
            assert_eq!(json!([said["level"], said["line"]]), json!([level, 3]));
        }
    }
}

#[test]
#[cfg(not(feature = "farm"))]
fn a_farm_without_its_feature_is_an_error_that_names_it() {
    for variable in ["SHADER_REMOTE_EXECUTOR", "SHADER_CACHE_REMOTE"] {
        let project = package(1);
        let mut build = crate::command(&project, &["build"]);
        let ran = crate::Ran::of(build.env(variable, "grpc://127.0.0.1:1")).exits(2);
        assert!(ran.stderr.contains("needs the cargo feature"), "{}", ran.stderr);
    }
}
