use shader_build::Target;
use test_kit::{Built, Project};

use crate::{TARGETS, fragment};

fn names(built: &Built) -> Vec<&str> {
    built.shaders.iter().map(|shader| shader.name.as_str()).collect()
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_files_artifacts() {
    let artifacts = |name: &str, text: String| {
        let built = Project::new().settings(TARGETS).file(name, text).build().assert_ok();
        Vec::from_iter(built.all_artifacts().iter().map(|artifact| artifact.bytes()))
    };
    let clean = artifacts("shaders/sky.wgsl", fragment(1));
    assert_eq!(clean.len(), 5);
    for (name, text) in [
        ("shaders/sky.wgsl", format!("\u{feff}{}", fragment(1))),
        ("shaders/sky.wgsl", fragment(1).replace('\n', "\r\n")),
        ("shaders/sky.wgsl", fragment(1).replace("    ", "\t")),
        ("shaders/sky.wgsl", fragment(1).trim_end().to_owned()),
        ("shaders/sky.wgsl", format!("// Sky.\n{}", fragment(1)).replace('\n', "\r")),
        ("shaders/SKY.WGSL", fragment(1)),
        ("shaders/ciel d'été/mon ciel.wgsl", fragment(1)),
    ] {
        assert_eq!(artifacts(name, text), clean, "{name}");
    }
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, cause) in [
        (utf16(&format!("\u{feff}{}", fragment(1))), "UTF-16"),
        (utf16(&fragment(1)), "UTF-16"),
        ([b"\n// caf\xe9\n", fragment(1).as_bytes()].concat(), "not UTF-8 at line 2"),
        (vec![b' '; 17 << 20], "limit of 16 MiB"),
    ] {
        let built = Project::new()
            .file("shaders/a.wgsl", bytes)
            .file("shaders/b.wgsl", fragment(1))
            .build();
        assert!(built.error().message.contains(cause), "{}", built.rendered());
        assert_eq!(names(&built), ["b"]);
    }
}

#[test]
fn every_broken_shader_is_reported_at_its_line_and_column() {
    let built = Project::new()
        .file("shaders/a.wgsl", "\u{feff}@fragment\r\nfn main() { /* éé 日本 */ missing(); }")
        .file("shaders/b.wgsl", fragment("other"))
        .file("shaders/c.wgsl", fragment(1))
        .build();
    let places: Vec<_> =
        built.errors().iter().map(|it| (it.line.unwrap(), it.column.unwrap())).collect();
    assert_eq!(places, [(2, 25), (3, 22)]);
    assert!(built.errors()[1].to_string().contains("return vec4f(f32(other));"));
    assert_eq!((built.compiled, built.failed), (1, 2));
}

#[test]
fn a_target_that_cannot_hold_a_shader_says_how_to_leave_it_out() {
    let source = std::fs::read(test_kit::probe("panic/f64_to_msl.wgsl")).unwrap();
    let built = Project::new()
        .settings("targets = [\"spirv\", \"msl\"]")
        .file("shaders/sky.wgsl", source)
        .build();
    let error = built.error();
    assert!(
        error.message.starts_with("`sky` cannot be built for msl: ")
            && error.target == Some(Target::Msl)
    );
    assert!(error.to_string().contains("[package.metadata.shaders.shader.\"sky\"]"));
    assert!(built.artifact("sky", Target::Spirv).path.exists());
}

#[test]
fn only_visible_files_with_an_entry_point_are_shaders() {
    let project = Project::new().settings("exclude = [\"wip/**\", \"old\"]");
    for name in [
        "sky.wgsl",
        "wip/a.wgsl",
        "old.wgsl",
        ".#sky.wgsl",
        ".git/a.wgsl",
        "sky.wgsl~",
        "sky.wgsl.swp",
    ] {
        project.file(&format!("shaders/{name}"), fragment(1));
    }
    let built = project
        .file("shaders/empty.wgsl", "")
        .file("shaders/lib.wgsl", "// @fragment\nconst A = 1;")
        .build();
    assert_eq!((names(&built), built.rendered()), (vec!["sky"], String::new()));
}

#[test]
fn two_files_for_one_name_are_an_error_that_names_both() {
    for other in ["sky.wesl", "Sky.wgsl"] {
        let project = Project::new()
            .file("shaders/sky.wgsl", fragment(1))
            .file(&format!("shaders/{other}"), fragment(2));
        let is_one_file = std::fs::read_dir(project.path("shaders")).unwrap().count() == 1;
        let text = project.build().rendered();
        assert!(
            is_one_file
                || (text.contains("sky.wgsl")
                    && text.contains(other)
                    && text.contains("would both")),
            "{text}"
        );
    }
}

#[test]
fn a_missing_folder_is_an_error() {
    assert!(
        Project::new().settings("dir = \"nowhere\"").build().error().message.contains("nowhere")
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn links_are_followed_and_their_loops_end() {
    let project =
        Project::new().file("elsewhere/a.wgsl", fragment(1)).file("shaders/b.wgsl", fragment(2));
    for (target, link) in
        [("../elsewhere", "linked"), ("b.wgsl", "c.wgsl"), (".", "again"), ("knot", "knot")]
    {
        test_kit::unix::symlink(target, project.path("shaders").join(link));
    }
    assert_eq!(names(&project.build().assert_ok()), ["b", "c", "linked/a"]);
    test_kit::unix::symlink("self.wgsl", project.path("shaders/self.wgsl"));
    assert!(project.build().error().message.contains("symbolic link"));
}

#[test]
fn five_hundred_arms_of_else_if_build() {
    let arms: String =
        (1..=500).map(|arm| format!(" else if x < {arm}.0 {{ y = {arm}.5; }}")).collect();
    let source = format!(
        "@fragment fn main(@location(0) x: f32) -> @location(0) vec4f {{ var y = 0.0; if x < 0.0 {{}}{arms} return vec4f(y); }}"
    );
    let built = Project::new()
        .settings("targets = [\"spirv\", \"wgsl\"]")
        .file("shaders/a.wgsl", source)
        .build();
    assert_eq!(built.assert_ok().compiled, 2);
}

#[test]
#[ignore = "needs DXC"]
fn an_entry_point_that_a_define_includes_makes_a_shader() {
    let body = "[shader(\"pixel\")] float4 paint() : SV_Target { return 1; }";
    let project = Project::new().settings("defines.BLOOM = 1").file("shaders/body.hlsli", body);
    project.file("shaders/bloom.hlsl", "#if BLOOM\n#include \"body.hlsli\"\n#endif\n");
    assert_eq!(names(&project.build().assert_ok()), ["bloom"]);
    std::fs::remove_file(project.path("shaders/body.hlsli")).unwrap();
    assert!(project.build().rendered().contains("no longer has an entry point"));
}

#[test]
fn a_pasted_character_that_cannot_be_seen_is_named() {
    for (plain, pasted, name) in [
        ("    return", "\u{a0}\u{a0}return", "no-break or wide space (U+00A0)"),
        ("@fragment\n", "@fragment\u{a0}", "no-break or wide space (U+00A0)"),
        ("f32(", "f32\u{200b}(", "invisible character (U+200B)"),
        ("(1)", "(\u{2212}1)", "a dash (U+2212)"),
        (";", "\u{ff1b}", "full-width character (U+FF1B)"),
        ("}", "}\u{1a}", "control character (U+001A)"),
        ("}", "}\0", "zero byte at line 4"),
    ] {
        let text = fragment(1).replace(plain, pasted);
        let built = Project::new().file("shaders/a.wgsl", text).build();
        assert!(built.error().to_string().contains(name), "{}", built.rendered());
    }
    let text = fragment("oops").replace(";", "; // a\u{a0}b");
    assert!(!Project::new().file("shaders/a.wgsl", text).build().rendered().contains("U+"));
}
