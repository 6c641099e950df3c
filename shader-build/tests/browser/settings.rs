//! When an objection is an error, when a warning, and when nothing.

use test_kit::{Built, Level, Project};

use crate::{BRANCHING, assert_shows, project};

const SHORT_BLOCK: &str = "struct Screen { size: vec2f }
@group(0) @binding(0) var<uniform> screen: Screen;
@vertex fn vs() -> @builtin(position) vec4f { return vec4f(screen.size, 0.0, 1.0); }";

const ERROR: Option<Level> = Some(Level::Error);
const WARNING: Option<Level> = Some(Level::Warning);

/// On the desktop, and on the web.
fn levels(project: &Project) -> [Option<Level>; 2] {
    let level = |built: Built| {
        assert!(built.diagnostics.len() < 2, "{}", built.rendered());
        assert_eq!(built.all_artifacts().is_empty(), !built.errors().is_empty());
        built.diagnostics.first().map(|it| it.level)
    };
    [level(project.build()), level(project.for_web().build())]
}

#[test]
fn each_api_has_its_own_rules() {
    let both = [WARNING, ERROR];
    for (table, webgpu, webgl) in [
        ("", both, both),
        ("browsers = ['webgpu']", both, [None; 2]),
        ("browsers = ['webgl2']", [None; 2], both),
        ("shader.a.browsers = []", [None; 2], [None; 2]),
        ("browsers = []\nplatform.unknown.browsers = ['webgpu']", [None, ERROR], [None; 2]),
        ("targets = ['msl']", [None; 2], [None; 2]),
    ] {
        assert_eq!(levels(&project("a.wgsl", BRANCHING).settings(table)), webgpu, "{table}");
        assert_eq!(levels(&project("a.wgsl", SHORT_BLOCK).settings(table)), webgl, "{table}");
    }
}

#[test]
fn a_game_whose_wgpu_lacks_webgl_is_not_refused_for_it() {
    let with = |table: &str| levels(&project("a.wgsl", SHORT_BLOCK).settings(table));
    assert_eq!(with("[dependencies]\nwgpu = '31'"), [WARNING, WARNING]);
    assert_eq!(
        with("[dependencies]\nwgpu = { version = '31', features = ['webgl'] }"),
        [WARNING, ERROR]
    );
    assert_eq!(with("browsers = ['webgl2']\n[dependencies]\nwgpu = '31'"), [WARNING, ERROR]);
}

#[test]
fn only_a_block_that_webgl_could_meet_counts() {
    let built = project("a.wgsl", SHORT_BLOCK).build();
    assert_shows(
        &built.rendered(),
        &["a.wgsl:2", "8 bytes", "@align(16)", "browsers = [\"webgpu\"]"],
    );
    for source in [
        SHORT_BLOCK.replace("size: vec2f", "@align(16) size: vec2f"),
        SHORT_BLOCK.replace("screen.size", "vec2f()"),
        SHORT_BLOCK.replace("0.0", "depth") + "@group(0) @binding(1) var<storage> depth: f32;",
        "@group(0) @binding(0) var<uniform> n: u32; @compute @workgroup_size(1) fn main() { let m = n + 1; }".into(),
    ] {
        assert_eq!(levels(&project("a.wgsl", &source)), [None; 2], "{source}");
    }
}

#[test]
fn the_other_targets_are_still_built() {
    let built =
        project("a.wgsl", BRANCHING).settings("targets = ['wgsl', 'msl']").for_web().build();
    assert_eq!((built.errors().len(), built.failed, built.all_artifacts().len()), (1, 1, 1));
}
