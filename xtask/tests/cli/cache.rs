use std::fs;
use std::process::Stdio;
use std::time::Instant;

use test_kit::Project;

use crate::{Ran, Running, TARGETS, command, fragment, json, package, run, tree};

const SHADERS: usize = 12;

/// What a build with no history gives.
fn clean_build(project: &Project) -> std::collections::BTreeMap<String, Vec<u8>> {
    let scratch = Project::new();
    let mut build = command(project, &["build", "shaders", TARGETS, "--out-dir"]);
    Ran::of(build.arg(scratch.path("out")).env("SHADER_CACHE_DIR", scratch.path("cache"))).exits(0);
    tree(&scratch.path("out"))
}

#[test]
fn the_commands_count_shrink_check_and_empty_it() {
    let project = package(SHADERS);
    let field = |arguments: &[&str], name: &str| {
        json(&project, arguments).exits(0).lines("cache")[0][name].as_u64().unwrap()
    };
    assert_eq!(field(&["cache", "stats"], "entries"), 0);
    run(&project, &["check", "shaders"]).exits(0);
    assert_eq!(field(&["cache", "stats"], "entries"), 2 * SHADERS as u64);
    assert_eq!(field(&["cache", "verify"], "damaged"), 0);
    assert!((1..=3000).contains(&field(&["cache", "gc", "--max-size", "3000"], "bytes")));
    assert_eq!(field(&["cache", "clean"], "entries"), 0);
}

#[test]
fn two_hundred_kills_never_give_wrong_bytes() {
    let (project, mut random) = (package(SHADERS), fastrand::Rng::with_seed(5));
    let arguments = ["build", "shaders", TARGETS, "--out-dir", "out"];
    let started = Instant::now();
    run(&project, &arguments).exits(0);
    let length = started.elapsed();
    for round in 0..200 {
        for _ in 0..4 {
            project.file(
                &format!("shaders/s{}.wgsl", random.usize(..SHADERS)),
                fragment(random.u8(..60)),
            );
        }
        let victim =
            if round % 7 == 0 { &["cache", "gc", "--max-size", "20k"][..] } else { &arguments };
        let victim = Running(
            command(&project, victim).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        );
        std::thread::sleep(length.mul_f64(random.f64() * 0.6));
        drop(victim);
        if round % 10 == 9 {
            run(&project, &arguments).exits(0);
            assert!(tree(&project.path("out")) == clean_build(&project), "after {round} kills");
        }
    }
}

#[test]
fn eight_builds_a_daemon_and_a_collector_share_one_store() {
    let project = package(SHADERS);
    let expected = clean_build(&project);
    let _daemon = Running(
        command(&project, &["watch", "shaders", TARGETS]).stderr(Stdio::null()).spawn().unwrap(),
    );
    std::thread::scope(|scope| {
        for build in 0..8 {
            let (project, expected) = (&project, &expected);
            scope.spawn(move || {
                for round in 0..4 {
                    let out_dir = format!("out-{build}-{round}");
                    run(project, &["build", "shaders", TARGETS, "--out-dir", &out_dir]).exits(0);
                    assert!(tree(&project.path(&out_dir)) == *expected);
                }
            });
        }
        (0..12).for_each(|_| drop(run(&project, &["cache", "gc", "--max-size", "20k"]).exits(0)));
    });
    assert_eq!(json(&project, &["cache", "verify"]).lines("cache")[0]["damaged"], 0);
}

#[test]
fn flipped_and_truncated_packs_never_give_wrong_bytes() {
    let (project, mut random) = (package(SHADERS), fastrand::Rng::with_seed(9));
    let expected = clean_build(&project);
    for round in 0..20 {
        let out_dir = format!("out-{round}");
        run(&project, &["build", "shaders", TARGETS, "--out-dir", &out_dir]).exits(0);
        assert!(tree(&project.path(&out_dir)) == expected);
        for (name, mut bytes) in
            tree(&project.path("cache")).into_iter().filter(|(_, bytes)| !bytes.is_empty())
        {
            let at = random.usize(..bytes.len());
            if round % 4 == 3 {
                bytes.truncate(at)
            } else {
                bytes[at] ^= 0x10
            }
            fs::write(project.path("cache").join(name), bytes).unwrap();
        }
    }
}

#[test]
fn a_cache_that_cannot_be_made_costs_one_warning() {
    let project = package(SHADERS).file("cache", "a file, where a folder should be");
    let ran = run(&project, &["build", "shaders", TARGETS, "--out-dir", "out"]).exits(0);
    assert_eq!(
        ran.stderr.matches("warning: cannot write to the cache").count(),
        1,
        "{}",
        ran.stderr
    );
    assert!(tree(&project.path("out")) == clean_build(&project));
}

#[test]
fn a_relative_folder_is_one_cache_from_anywhere_in_the_workspace() {
    let project = crate::workspace(&[("a", "[package.metadata.shaders]")]);
    project.file("a/shaders/sky.wgsl", fragment(1));
    let (elsewhere, manifest) = (Project::new(), project.path("a/Cargo.toml"));
    let run_in = |folder, arguments: &[&str]| {
        let mut command = command(&project, arguments);
        command.arg("--message-format=json").env("SHADER_CACHE_DIR", "kept");
        Ran::of(command.current_dir(folder)).exits(0)
    };
    assert_eq!(run_in(project.path("a/src"), &["check"]).counts(), [1, 0, 0]);
    assert_eq!(run_in(project.path(""), &["check"]).counts(), [0, 1, 0]);
    let named = ["check", "--manifest-path", manifest.to_str().unwrap()];
    assert_eq!(run_in(elsewhere.path(""), &named).counts(), [0, 1, 0]);
    assert_eq!(run_in(project.path("a"), &["cache", "stats"]).lines("cache")[0]["entries"], 2);
    assert!(project.path("kept/v1").exists());
}

#[test]
fn a_cache_that_cannot_be_shrunk_costs_one_warning() {
    let table = "[package.metadata.shaders]";
    let project =
        crate::workspace(&[("a", table), ("b", table)]).file("cache/v1/lock/in-the-way", "");
    project.file("a/shaders/sky.wgsl", fragment(1)).file("b/shaders/sea.wgsl", fragment(2));
    let ran = Ran::of(command(&project, &["build"]).env("SHADER_CACHE_SIZE", "100")).exits(0);
    assert_eq!(ran.stderr.matches("cannot be shrunk").count(), 1, "{}", ran.stderr);
    assert!(!run(&project, &["check"]).exits(0).stderr.contains("warning"));
}

/// A limit on the size of files makes writes fail part way, as a full disk does.
#[test]
#[cfg_attr(windows, ignore = "it needs the `ulimit` of a Unix shell")]
fn a_full_disk_leaves_no_torn_pack_and_fails_only_for_artifacts() {
    let project = package(SHADERS);
    let limited = |blocks: &str, arguments: &[&str]| {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            "trap '' XFSZ; ulimit -f \"$0\"; exec \"$@\"",
            blocks,
            env!("CARGO_BIN_EXE_cargo-shader"),
        ]);
        Ran::of(
            shell
                .args(arguments)
                .current_dir(project.path(""))
                .env("SHADER_CACHE_DIR", project.path("cache")),
        )
    };
    assert!(
        limited("2", &["check", "shaders", TARGETS])
            .exits(0)
            .stderr
            .contains("cannot write to the cache")
    );
    assert!(tree(&project.path("cache")).keys().all(|name| name.ends_with("CACHEDIR.TAG")));
    let arguments = ["build", "shaders", TARGETS, "--out-dir", "out"];
    assert!(limited("0", &arguments).exits(1).stderr.contains("error: cannot write"));
    run(&project, &arguments).exits(0);
    assert!(tree(&project.path("out")) == clean_build(&project));
}
