//! One member of a workspace turns on the features of another, as in cargo.

use std::process::Command;

use crate::{Ran, fragment, json, workspace};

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

        let mut tree = Command::new(env!("CARGO"));
        tree.args(["tree", "--offline", "--prefix=none", "--format={lib} {f}", "--target", triple]);
        let tree = Ran::of(tree.args(&flags).current_dir(project.path(""))).exits(0).stdout;
        let theirs = tree.lines().find_map(|line| line.strip_prefix("renderer ")).unwrap();
        assert_eq!(ours.join(","), theirs.trim_end_matches(" (*)"), "{flags:?}");
    }
}
