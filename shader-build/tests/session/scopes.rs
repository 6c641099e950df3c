//! `target.NAME` and `profile.NAME`.

use shader_build::session::{self, Request, Selection, Session};
use shader_build::{Config, Target};
use test_kit::{Built, Project};

use crate::fragment;

fn project(table: &str) -> Project {
    let table = format!("targets = ['msl', 'hlsl', 'wgsl']\ndefines.N = 11\n{table}");
    Project::new().settings(&table).file("shaders/sky.wgsl", fragment("constants::N"))
}

/// The value that `msl`, `hlsl` and `wgsl` were each built with.
#[track_caller]
fn values(built: Built) -> [u32; 3] {
    let built = built.assert_ok();
    [Target::Msl, Target::Hlsl, Target::Wgsl].map(|target| {
        let text = built.artifact("sky", target).text();
        [11, 22, 33].into_iter().find(|it| text.contains(&it.to_string())).expect(&text)
    })
}

#[test]
fn each_target_is_built_with_its_own_scope() {
    for (table, expected) in [
        ("target.msl.defines.N = 22", [22, 11, 11]),
        ("target.msl.defines.N = 22\nplatform.linux.defines.N = 33", [22, 33, 33]),
        ("target.msl.defines.N = 22\nshader.sky.defines.N = 33", [33, 33, 33]),
        (
            "shader.sky.target.hlsl.defines.N = 22\ntarget.wgsl.shader.sky.defines.N = 33",
            [11, 22, 33],
        ),
        ("target.dxil.defines.N = 22", [11, 11, 11]),
        ("[workspace.metadata.shaders]\ntarget.msl.defines.N = 22", [11, 11, 11]),
    ] {
        assert_eq!(values(project(table).build()), expected, "{table}");
    }
    let mut config = Config::new();
    config.shader("sky", |sky| sky.target(Target::Wgsl, |it| it.define("N", 33)));
    config.target(Target::Hlsl, |it| it.profile("dev", |it| it.define("N", 22)));
    config.profile("release", |it| it.target(Target::Msl, |it| it.define("N", 22)));
    assert_eq!(values(project("").build_with(&config)), [11, 22, 33]);
}

#[test]
fn a_change_to_one_targets_scope_compiles_only_that_target() {
    let project = project("");
    project.build().assert_ok();
    let table =
        "targets = ['msl', 'hlsl', 'wgsl']\ndefines.N = 11\ntarget.msl.bounds-checks = false";
    let built = project.settings(table).build().assert_ok();
    assert_eq!((built.compiled, built.cached), (1, 2));
    // Two runs of the front end would each have an interface of their own.
    assert!(built.shader("sky").artifacts.iter().all(|it| it.interface.is_none()));
}

#[test]
fn arguments_add_up_from_the_broadest_scope() {
    let table = "dxc-args = ['-a']\nshader.sky.dxc-args = ['-d']\ntarget.hlsl.dxc-args = ['-c']\nprofile.dev.dxc-args = ['-b']";
    let built = project(table).build().assert_ok();
    let shown = |target| format!("{:?}", built.shader("sky").settings_for(target));
    assert!(shown(Target::Hlsl).contains(r#"["-a", "-b", "-c", "-d"]"#));
    assert!(shown(Target::Msl).contains(r#"["-a", "-b", "-d"]"#));
}

#[test]
fn a_profile_wins_over_the_one_that_it_inherits_from() {
    let table = "profile.release.defines = { N = 22, M = 1 }\nprofile.dist.defines.N = 33\n[profile.dist]\ninherits = 'release'";
    let project = project(table);
    for (name, expected) in [("dev", "11"), ("test", "11"), ("bench", "1 22"), ("dist", "1 33")] {
        let mut selection = Selection::default();
        selection.profiles = session::plumbing::profile_chain(&project.path(""), name).unwrap();
        let loaded =
            session::Project::package(&project.path("Cargo.toml"), &selection, &Config::new());
        let outcome = Session::with_cache_in(&project.path("cache"))
            .build(&loaded.unwrap(), &Request::default());
        let defines = outcome.unwrap().shaders().next().unwrap().settings.defines;
        assert_eq!(Vec::from_iter(defines.values().map(ToString::to_string)).join(" "), expected);
    }
}

#[test]
fn a_key_that_means_nothing_in_its_scope_is_refused_there() {
    for (table, says) in [
        ("target.msl.targets = ['msl']", "`targets` cannot be set for one target"),
        ("target.msl.variants.A = [1]", "`variants` cannot be set for one target"),
        ("target.msl.platform.macos.dir = 'x'", "`dir` cannot be set for one target"),
        ("target.msl.flip-y = true", "`flip-y` is only for `spirv`"),
        ("target.msl.target.wgsl.defines.A = 1", "is for the target `msl` already"),
        ("target.mls.defines.A = 1", "unknown target `mls`"),
        ("profile.relase.defines.A = 1", "did you mean `release`?"),
        ("shader.sky.files.'*'.stage = 'vertex'", "`files` cannot be set for one shader"),
    ] {
        let built = project(table).build();
        assert!(built.error().to_string().contains(says), "{table}: {}", built.rendered());
        assert_eq!(built.error().line, Some(9), "{table}");
    }
    let built =
        project("").build_with(Config::new().target(Target::Msl, |it| it.variant("A", [1])));
    assert!(built.error().message.contains("`variants` cannot be set for one target"));
}

fn with_flag(declarations: &str) -> Built {
    let project =
        Project::new().settings("targets = ['spirv', 'msl']\ntarget.msl.defines.METAL = true");
    project.file("shaders/sky.wgsl", format!("{declarations}\n{}", fragment(1))).build()
}

#[test]
fn targets_that_disagree_about_a_struct_or_a_binding_are_both_named() {
    for (declarations, says) in [
        (
            "struct S { @if(METAL) pad: vec4f, count: u32 }\n@group(0) @binding(0) var<uniform> s: S;",
            "type",
        ),
        (
            "@if(METAL) @group(0) @binding(1) var s: sampler;\n@if(!METAL) @group(0) @binding(0) var s: sampler;",
            "binding",
        ),
    ] {
        let expected = format!("the {says} of `s` differs between the targets `spirv` and `msl`");
        assert_eq!(with_flag(declarations).error().message, expected);
    }
}

#[test]
fn each_artifact_has_its_own_targets_interface() {
    let built = with_flag("@if(METAL) @group(0) @binding(0) var s: sampler;").assert_ok();
    let sky = built.shader("sky");
    let counts = sky
        .artifacts
        .iter()
        .map(|it| (sky.interface_at(it.interface).resources.len(), it.usage.slots.len()));
    assert_eq!((sky.interface.resources.len(), Vec::from_iter(counts)), (1, vec![(0, 0), (1, 1)]));
}

#[test]
fn an_error_that_one_targets_defines_bring_costs_only_that_target() {
    let built = with_flag("@if(METAL) const BROKEN: u32 = 1.5;");
    assert_eq!((built.error().target, built.compiled, built.failed), (Some(Target::Msl), 1, 1));
    assert_eq!(with_flag("const BROKEN: u32 = 1.5;").error().target, None);
}

#[test]
fn a_workgroup_size_that_differs_by_target_is_no_rust_constant() {
    let source = "@compute @workgroup_size(constants::N) fn main() {}";
    for (table, is_constant) in [("", true), ("target.msl.defines.N = 22", false)] {
        let built = project(table).file("shaders/sky.wgsl", source).bindings().assert_ok();
        let rust = std::fs::read_to_string(built.out_dir.join("shader-build/shaders.rs")).unwrap();
        assert_eq!(rust.contains("WORKGROUP_SIZE"), is_constant);
        assert_eq!(
            built.rendered().contains("[22, 1, 1] for msl, but [11, 1, 1] for hlsl"),
            !is_constant
        );
        assert!(rust.contains("&[[11, 1, 1]]"));
    }
}
