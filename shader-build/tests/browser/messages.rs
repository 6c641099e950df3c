//! What the user is shown.

use crate::{BRANCHING, assert_shows, project};

/// The line above each of `labels` in `shown` is the source line that it marks.
#[track_caller]
fn assert_marks(shown: &str, labels: &[(&str, &str)]) {
    for (code, label) in labels {
        let before =
            &shown[..shown.find(label).unwrap_or_else(|| panic!("no `{label}` in:\n{shown}"))];
        let source = before.lines().rev().find(|it| it.trim_start().starts_with(char::is_numeric));
        assert!(source.unwrap().contains(code), "`{label}` is not at `{code}`:\n{shown}");
    }
}

#[test]
fn the_sample_the_branch_and_the_value_are_shown() {
    let built = project("a.wgsl", BRANCHING).for_web().build();
    assert_eq!((built.error().line, built.error().column), (Some(6), Some(16)));
    assert_marks(
        &built.rendered(),
        &[
            ("textureSample(t", "get here together"),
            ("if edge", "part ways"),
            ("let edge", "the input `uv`"),
        ],
    );
}

#[test]
fn the_branch_that_is_shown_is_the_one_that_varies() {
    let source = "@compute @workgroup_size(8) fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) i: u32) {
        if i > 4u { return; }
        if group.x > 1u {
            workgroupBarrier();
        }
    }";
    assert_marks(
        &project("a.wgsl", source).for_web().build().rendered(),
        &[("if i > 4u", "part ways")],
    );
}

#[test]
fn each_step_is_in_its_own_file() {
    let main = "import package::{sync::wait, state::is_busy};
        @compute @workgroup_size(8) fn main() {
            let busy = is_busy();
            wait(busy);
        }";
    let built = project("a.wgsl", main)
        .file("shaders/sync.wgsl", "fn wait(must: bool) {\n if must {\n storageBarrier();\n }\n}")
        .file(
            "shaders/state.wgsl",
            "var<private> count: u32;\nfn is_busy() -> bool { return count > 0u; }",
        )
        .for_web()
        .build();
    let shown = built.error().to_string();
    assert_shows(&shown, &["sync.wgsl:3", "state.wgsl:2", "imported by shaders/a.wgsl:1"]);
    assert_marks(
        &shown,
        &[
            ("wait(busy)", "leads there"),
            ("if must", "part ways"),
            ("let busy", "through this call"),
            ("return count", "private variable"),
        ],
    );
}

#[test]
fn only_the_variant_that_is_at_fault_fails() {
    let source =
        BRANCHING.replace("let edge = uv.x;", "@if(CLIP) let edge = uv.x; @else let edge = 1.0;");
    let project = project("a.wgsl", &source);
    let built = project.settings("variants.CLIP = [false, true]").for_web().build();
    assert_shows(&built.error().to_string(), &["in the variant", "CLIP", "true"]);
    assert_eq!((built.failed, built.all_artifacts().len()), (1, 1));

    let late = "variants.CLIP = [false, true]\nrun-time-variants = ['CLIP']\nonly-variants = [{}]";
    let built = project.settings(late).for_web().build();
    assert_shows(&built.error().to_string(), &["in the variant", "CLIP", "true"]);
    assert!(built.all_artifacts().is_empty());
}

#[test]
fn a_cached_objection_follows_its_line_and_its_file() {
    let project = project("a.wgsl", BRANCHING).for_web();
    assert_eq!(project.build().error().line, Some(6));
    project.file("shaders/a.wgsl", format!("// A comment.\n{BRANCHING}"));
    assert_eq!(project.build().error().line, Some(7));
    project.file("shaders/a.wgsl", BRANCHING);
    assert_eq!(project.build().error().line, Some(6));
    std::fs::rename(project.path("shaders/a.wgsl"), project.path("shaders/b.wgsl")).unwrap();
    assert_eq!(project.build().error().file, Some(project.path("shaders/b.wgsl")));
}

#[test]
fn sources_that_are_restated_alike_keep_their_own_verdicts() {
    let source = "@compute @workgroup_size(1) fn main() { _ = subgroupAdd(1u); }";
    let project = project("a.wgsl", &format!("enable subgroups; {source}")).for_web();
    project.build().assert_ok();
    assert_shows(
        &project.file("shaders/a.wgsl", source).build().error().to_string(),
        &["enable subgroups;"],
    );
}

#[test]
fn a_filter_can_make_it_a_warning_on_the_web() {
    let source = format!("diagnostic(warning, derivative_uniformity);\n{BRANCHING}");
    let built = project("a.wgsl", &source).for_web().build().assert_ok();
    assert_shows(&built.rendered(), &["warning: a browser warns of `textureSample`"]);
}
