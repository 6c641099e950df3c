//! One member of a workspace turns on the features of another, as in cargo.

use std::process::Command;

use crate::{Ran, command, fragment, json, run, workspace};

const FEATURES: [&str; 6] = ["apple", "default", "fog", "hdr", "shadows", "weak"];

const GAME: &str = r#"
    [features]
    fancy = ["gfx/hdr"]
    weak = ["extra?/on"]
    [dependencies]
    gfx = { package = "renderer", path = "../renderer", default-features = false, features = ["shadows"] }
    extra = { path = "../extra", optional = true }
    [target.'cfg(target_os = "macos")'.dependencies]
    gfx = { package = "renderer", path = "../renderer", default-features = false, features = ["apple"] }"#;

const EXTRA: &str = r#"
    [features]
    on = ["renderer/weak"]
    [dependencies]
    renderer = { path = "../renderer", default-features = false, features = ["fog"] }"#;

#[test]
fn a_library_gets_the_features_that_cargo_gives_it() {
    let each = |line: fn(&str) -> String| FEATURES.map(line).concat();
    let renderer = format!(
        "[features]\n{}[package.metadata.shaders]\n{}",
        each(|name| format!("{name} = []\n")),
        each(|name| format!("features.{name}.variants.{} = [true]\n", name.to_uppercase())),
    );
    let project = workspace(&[("game", GAME), ("extra", EXTRA), ("renderer", &renderer)]);
    project.file("renderer/shaders/sky.wgsl", fragment(1));
    let linux = ["linux", "x86_64-unknown-linux-gnu"];
    for (flags, [platform, triple]) in [
        ("-p=game", linux),
        ("-p=game", ["macos", "aarch64-apple-darwin"]),
        ("-p=game --features=fancy,weak", linux),
        ("-p=game --features=extra,weak", linux),
        ("-p=game --features=extra/on", linux),
        ("-p=game --all-features", linux),
        ("-p=game -p=renderer", linux),
        ("-p=renderer --no-default-features --features=hdr", linux),
        ("--features=game/fancy", linux),
    ] {
        let flags: Vec<_> = flags.split(' ').collect();
        let ran = json(&project, &[&["build", "--platform", platform], &flags[..]].concat());
        let variant = ran.exits(0).lines("artifact")[0]["variant"].take();
        let ours: Vec<_> =
            variant.as_object().unwrap().keys().map(|it| it.to_lowercase()).collect();

        let mut tree = Command::new(crate::cargo());
        tree.args(["tree", "--offline", "--prefix=none", "--format={lib} {f}", "--target", triple]);
        let tree = Ran::of(tree.args(&flags).current_dir(project.path(""))).exits(0).stdout;
        let theirs = tree.lines().find_map(|line| line.strip_prefix("renderer ")).unwrap();
        assert_eq!(ours.join(","), theirs.trim_end_matches(" (*)"), "{flags:?}");
    }
}

/// The judge is a build script, which sees what `cargo check` really turns on.
#[test]
fn a_plain_build_has_the_features_of_a_plain_cargo_build_in_the_same_folder() {
    const NAMES: [&str; 7] = ["build", "dev", "flag", "gizmos", "never", "triple", "width"];
    const SCRIPT: &str = r#"fn main() {
        let features = std::env::var("CARGO_CFG_FEATURE").unwrap();
        println!("cargo::rustc-env=FEATURES={features}");
    }"#;
    let version = Ran::of(Command::new(crate::cargo()).arg("-vV")).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let needs = |table: &str, feature: &str| {
        format!(
            "[{table}dependencies]\nrender = {{ path = \"../render\", features = [\"{feature}\"] }}\n"
        )
    };
    let game = [
        needs("dev-", "dev"),
        needs(&format!("target.{host}."), "triple"),
        needs("target.'cfg(target_pointer_width = \"64\")'.", "width"),
        needs("target.'cfg(by_flag)'.", "flag"),
        needs("target.'cfg(target_env = \"sgx\")'.build-", "build"),
        needs("target.'cfg(target_env = \"sgx\")'.", "never"),
    ];
    let render = format!(
        "[features]\n{}[package.metadata.shaders]\n{}",
        NAMES.map(|name| format!("{name} = []\n")).concat(),
        NAMES.map(|name| format!("features.{name}.variants.{name} = [true]\n")).concat(),
    );
    let project = workspace(&[
        ("game", &game.concat()),
        ("editor", &needs("", "gizmos")),
        ("render", &render),
    ]);
    project
        .file("render/build.rs", SCRIPT)
        .file("render/shaders/sky.wgsl", fragment(1))
        .file(".cargo/config.toml", "build.rustflags = ['--cfg=by_flag']");
    let root = std::fs::read_to_string(project.path("Cargo.toml")).unwrap();
    for (folder, defaults, expected) in [
        ("game/src", "", "flag,triple,width"),
        ("editor", "", "gizmos"),
        ("", "", "flag,gizmos,triple,width"),
        ("", "default-members = ['game']", "flag,triple,width"),
    ] {
        project.file("Cargo.toml", format!("{root}\n{defaults}"));
        let mut cargo = Command::new(crate::cargo());
        cargo.args(["check", "--message-format=json"]).env_remove("CARGO_TARGET_DIR");
        let scripts = Ran::of(cargo.current_dir(project.path(folder))).exits(0);
        assert_eq!(scripts.lines("build-script-executed")[0]["env"][0][1], expected);

        let mut build = command(&project, &["build", "--message-format=json"]);
        let variant = Ran::of(build.current_dir(project.path(folder))).exits(0).lines("artifact");
        let ours: Vec<_> = variant[0]["variant"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(ours.join(","), expected, "in {folder:?}");
    }
}

#[test]
fn the_platform_is_that_of_cargos_configured_target() {
    let table =
        "[package.metadata.shaders]\ntargets = ['spirv']\nplatform.unknown.targets = ['glsl-es']";
    let project = workspace(&[("game", table)]).file("game/shaders/sky.wgsl", fragment(1));
    project.file(".cargo/config.toml", "build.target = 'wasm32-unknown-unknown'");
    let target = |flags| json(&project, flags).exits(0).lines("artifact")[0]["target"].take();
    assert_eq!([target(&["build"]), target(&["build", "--platform=linux"])], ["glsl-es", "spirv"]);
}

#[test]
fn cargo_resolves_dependencies_only_for_settings_that_depend_on_features() {
    let game = "[features]\nfog = []\n[dependencies]\nlib.git = 'file:///nowhere'\n[package.metadata.shaders]\n";
    let project = workspace(&[("game", game)]).file("game/shaders/sky.wgsl", fragment(1));
    run(&project, &["build"]).exits(0);
    let project = workspace(&[("game", &format!("{game}features.fog.defines.FOG = true"))]);
    let ran = Ran::of(command(&project, &["build"]).env("CARGO_NET_OFFLINE", "true")).exits(2);
    assert!(ran.stderr.contains("cargo cannot tell which features are on"), "{}", ran.stderr);
}

#[test]
fn the_workspaces_table_serves_each_member_and_names_only_their_features() {
    let project = workspace(&[("a", "[features]\nfog = []"), ("b", ""), ("no-shaders", "")]);
    project.file("a/gpu/sky.wgsl", fragment(1)).file("b/gpu/sea.wgsl", fragment(2));
    let root = std::fs::read_to_string(project.path("Cargo.toml")).unwrap()
        + "\n[workspace.metadata.shaders]\ndir = 'gpu'\ntargets = ['msl']\nfeatures.fog.targets = ['hlsl']";
    let built = json(&project.file("Cargo.toml", &root), &["build", "--features=fog"]).exits(0);
    let targets: Vec<_> = built.lines("artifact").iter().map(|it| it["target"].clone()).collect();
    assert_eq!(targets, ["hlsl", "msl"]);
    let misspelt = run(&project.file("Cargo.toml", root.replace("fog", "fgo")), &["build"]);
    assert!(misspelt.exits(2).stderr.contains("`fgo`"));
}
