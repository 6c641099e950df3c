//! How many requests a build makes.

use std::fs;

use test_kit::Project;

use super::mock::{Mock, Reply};
use super::{SHADERS, build, checkout};
use crate::{Ran, TARGETS, command, fragment, package, tree, without_proxies};

const REMOTE: &str = "SHADER_CACHE_REMOTE";
const WRITE: (&str, &str) = ("SHADER_CACHE_REMOTE_WRITE", "1");

/// Builds with nothing warm. Gives the counts of the build, and its GETs and PUTs.
fn cold(project: &Project, server: &Mock, more: &[(&str, &str)]) -> ([u64; 3], [usize; 2]) {
    ["out", "cache"].iter().for_each(|folder| _ = fs::remove_dir_all(project.path(folder)));
    server.log.lock().unwrap().requests.clear();
    let mut build = command(project, &["build", TARGETS, "--out-dir=out", "--message-format=json"]);
    without_proxies(&mut build)
        .env(REMOTE, server.address())
        .env("SHADER_CACHE_REMOTE_TIMEOUT", "60");
    let ran = Ran::of(build.envs(more.iter().copied())).exits(0);
    assert!(ran.lines("diagnostic").is_empty(), "{}", ran.stdout);
    (ran.counts(), ["GET", "PUT"].map(|method| server.count(method)))
}

#[test]
fn a_shader_costs_one_request() {
    let server = Mock::new(|_| Reply::Usual);
    let address = server.address();
    let requests = || ["GET", "PUT"].map(|method| server.count(method));
    checkout(&[(REMOTE, &address), WRITE], &[]);
    assert_eq!(requests(), [SHADERS, SHADERS]);
    let (_, project) = checkout(&[(REMOTE, &address), WRITE], &[]);
    assert_eq!(requests(), [2 * SHADERS, SHADERS]);
    // What the local cache has is not asked for.
    fs::remove_dir_all(project.path("out")).unwrap();
    build(&project, &[(REMOTE, &address)], &[]);
    assert_eq!(requests(), [2 * SHADERS, SHADERS]);
}

#[test]
fn only_what_is_slower_to_compile_than_to_fetch_is_shared() {
    let (server, project) = (Mock::new(|_| Reply::Usual), package(3));
    assert_eq!(cold(&project, &server, &[WRITE]), ([15, 0, 0], [0, 0]));

    // It is small itself, but has several variants and a large import.
    let library = |value| format!("// {}\nconst SHADE = {value};", "-".repeat(40 << 10));
    let source = format!("import package::large::SHADE;\n{}", fragment("SHADE + constants::N"));
    project.file("shaders/s0.wgsl", source).file("shaders/large.wgsl", library(10));
    project.settings("shader.s0.variants.N = [1, 2, 3, 4]");
    let cold = |more: &[_]| cold(&project, &server, more);
    assert_eq!(cold(&[WRITE]), ([30, 0, 0], [1, 1]));
    assert_eq!(cold(&[]), ([10, 20, 0], [1, 0]));
    // Each state of its imports has a bundle of its own.
    project.file("shaders/large.wgsl", library(20));
    assert_eq!(cold(&[WRITE]), ([30, 0, 0], [1, 1]));
    project.file("shaders/large.wgsl", library(10));
    assert_eq!(cold(&[]), ([10, 20, 0], [1, 0]));
}

#[test]
#[ignore = "needs glslang"]
fn a_file_that_only_some_variants_include_is_never_served_stale() {
    let source = "#version 450\n#if FOG\n#include \"fog.h\"\n#else\n#define SHADE 1.0\n#endif
        layout(location = 0) out float x;\nvoid main() { x = SHADE; }";
    let (server, project) = (Mock::new(|_| Reply::Usual), package(0));
    project.settings("variants.FOG = [0, 1]").file("shaders/a.frag", source);
    project.file("shaders/fog.h", "#define SHADE 2.0");
    assert_eq!(cold(&project, &server, &[WRITE]), ([10, 0, 0], [1, 1]));
    assert_eq!(cold(&project, &server, &[]), ([0, 10, 0], [1, 0]));

    project.file("shaders/fog.h", "#define SHADE 3.0");
    assert_eq!(cold(&project, &server, &[WRITE]), ([5, 5, 0], [1, 1]));
    let compiled = tree(&project.path("out"));
    assert!(compiled.values().any(|it| String::from_utf8_lossy(it).contains("3.0")));
    assert_eq!(cold(&project, &server, &[]), ([0, 10, 0], [1, 0]));
    assert!(tree(&project.path("out")) == compiled);
}
