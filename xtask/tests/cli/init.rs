use std::fs;

use crate::{json, package, run, tree};

#[test]
fn it_adds_what_is_missing_and_keeps_the_rest() {
    let manifest = "\u{feff}# Mine.\n[package]\nname   = 'game'  # aligned\nedition = \"2024\"\n\n[dependencies]\nwgpu = \"31\" # gpu\n";
    let project = package(0)
        .file("Cargo.toml", manifest.replace('\n', "\r\n"))
        .file("build.rs", "fn main() {\n    mine();\n}\n");
    run(&project, &["init", "--git", "file:///repository"]).exits(0);
    let text = fs::read_to_string(project.path("Cargo.toml")).unwrap();
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    let mut lines = text.lines();
    assert!(manifest.lines().all(|line| lines.any(|found| found == line)), "{text}");
    for added in [
        r#"shader-runtime = { git = "file:///repository", features = ["wgpu-31"] }"#,
        "[build-dependencies]\r\nshader-build = { git = \"file:///repository\", default-features = false }",
        "[package.metadata.shaders]\r\ntargets = [\"wgsl\"]",
    ] {
        assert!(text.contains(added), "{text}");
    }
    assert_eq!(
        fs::read_to_string(project.path("build.rs")).unwrap(),
        "fn main() {\n    shader_build::compile();\n    shader_build::rerun_if_package_changes();\n    mine();\n}\n"
    );

    let before = tree(&project.path(""));
    assert!(run(&project, &["init"]).exits(0).stderr.contains("set up already"));
    assert!(tree(&project.path("")) == before);
    assert_eq!(json(&project, &["check"]).exits(0).counts(), [1, 0, 0]);
}

#[test]
fn in_a_workspace_it_sets_up_one_package() {
    let project =
        package(0).file("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"3\"\n");
    for name in ["a", "b"] {
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\nash = \"0.38\"\n"
        );
        project
            .file(&format!("{name}/Cargo.toml"), manifest)
            .file(&format!("{name}/src/lib.rs"), "");
    }
    assert!(run(&project, &["init"]).exits(2).stderr.contains("-p"));
    run(&project, &["init", "-p", "b"]).exits(0);
    let read = |path| fs::read_to_string(project.path(path)).unwrap();
    assert!(read("b/Cargo.toml").contains(r#"features = ["hlsl-out", "msl-out", "spirv-out"]"#));
    assert!(read("b/Cargo.toml").contains("\"spirv\"") && !read("b/Cargo.toml").contains("wgpu"));
    assert!(project.path("b/build.rs").exists() && !project.path("a/build.rs").exists());
}

#[test]
fn a_feature_that_is_off_is_refused_until_it_is_turned_on() {
    let project = package(1);
    run(&project, &["init", "--git", "file:///repository"]).exits(0);
    let manifest = || fs::read_to_string(project.path("Cargo.toml")).unwrap();
    let refusal = || run(&project, &["check"]).exits(2).stderr;
    // Flags are no concern of the build script. This also puts the artifact in the cache.
    run(&project, &["build", "--targets=msl"]).exits(0);

    let scopes = "\n[package.metadata.shaders.shader.'*']\ntargets = ['wgsl', 'msl', 'glsl-es']\n\
        [package.metadata.shaders.platform.android.shader.'*']\ntargets = ['spirv']\n";
    project.file("Cargo.toml", manifest() + scopes);
    let said = refusal();
    assert!(said.contains("has the target `msl`"), "{said}");
    assert!(said.contains(r#"shader-build = { …, features = ["msl-out", "glsl-out"] }"#), "{said}");
    run(&project, &["init"]).exits(0);
    assert!(manifest().contains(r#"features = ["glsl-out", "msl-out", "spirv-out"] }"#));
    run(&project, &["check"]).exits(0);

    // A file that is only included needs nothing.
    run(&project.file("shaders/common.glsl", "float half_of(float x);"), &["check"]).exits(0);
    project.file("shaders/sky.frag", "#version 450\nvoid main() {}");
    assert!(refusal().contains("`sky` is not WGSL, which needs the cargo feature `spirv-in`"));
    assert!(!run(&project, &["init"]).exits(0).stderr.contains("include_shaders"));
    assert!(manifest().contains(r#""spirv-out", "spirv-in"] }"#));
}

#[test]
fn nothing_is_written_when_the_build_script_cannot_be_edited() {
    let project = package(0).file("build.rs", "fn main() {");
    let before = tree(&project.path(""));
    assert!(run(&project, &["init"]).exits(2).stderr.contains("not valid Rust"));
    assert!(tree(&project.path("")) == before);
}

#[test]
fn a_package_that_is_half_set_up_gets_the_rest_from_the_same_source() {
    let git = "git = \"file:///kin\", branch = \"next/gen\"";
    for (had, runtime, build) in [
        (
            "[dependencies]\nshader-runtime = \"0.1\" # mine".into(),
            "{ version = \"0.1\", features = [\"wgpu-31\"] } # mine".into(),
            "{ version = \"0.1\", default-features = false }".into(),
        ),
        (
            format!("[dependencies]\nshader-runtime = {{ {git}, features = [\"serde\"] }}"),
            format!("{{ {git}, features = [\"serde\", \"wgpu-31\"] }}"),
            format!("{{ {git}, default-features = false }}"),
        ),
        (
            "[workspace.dependencies]\nshader-runtime = \"0.1\"\nshader-build = \"0.1\"\n[dependencies]".into(),
            String::from("{ workspace = true, features = [\"wgpu-31\"] }"),
            String::from("{ workspace = true }"),
        ),
    ] {
        let project = package(0).settings(&format!("dir = \"gfx\"\n{had}\nwgpu = \">=30, <32\""));
        run(&project.file("gfx/.gitkeep", ""), &["init"]).exits(0);
        let text = fs::read_to_string(project.path("Cargo.toml")).unwrap();
        let lines = [format!("shader-runtime = {runtime}"), format!("shader-build = {build}")];
        assert!(lines.iter().all(|line| text.contains(line)) && text.contains("targets = "), "{text}");
        assert_eq!(json(&project, &["check"]).exits(0).counts(), [1, 0, 0]);
    }
}

#[test]
fn it_picks_the_wgpu_that_the_package_has() {
    let eframe = "[dependencies]\neframe = { path = 'eframe' }";
    let both = format!("{eframe}\npixels = {{ path = 'pixels' }}");
    let shared = "[workspace.dependencies]\nwgpu = '29.0.3'\n[dependencies]\nwgpu.workspace = true";
    for (had, flags, version, says) in [
        ("", "", Some(31), ""),
        ("[dependencies]\nwgpu = '30'", "", Some(30), ""),
        ("[dependencies]\ngpu = { package = 'wgpu', version = '=29.0.4' }", "", Some(29), ""),
        ("[dependencies]\nwgpu = '<31'", "", Some(30), ""),
        (shared, "", Some(29), ""),
        ("[dependencies]\nwgpu = { path = 'wgpu-29' }", "", Some(29), "wgpu 29.0.4"),
        (eframe, "", Some(30), "wgpu 30.0.4, through eframe"),
        (eframe, "--wgpu=29", Some(29), ""),
        (&both, "", Some(29), "through pixels"),
        (
            "[dependencies]\nwgpu = '28'",
            "",
            None,
            "need wgpu 29 to 31, and this package has wgpu ^28",
        ),
        ("[dependencies]\niced = { path = 'iced' }", "", None, "has wgpu 27.0.4, through iced"),
        ("[dependencies]\nlost = { git = 'file:///nowhere' }", "", Some(31), "31 is assumed"),
    ] {
        let project = package(0).settings(had);
        let mut crates = Vec::from([27, 29, 30].map(|it| (format!("wgpu-{it}"), "wgpu", it, "")));
        for (name, dependency) in [
            ("eframe", "egui-wgpu = { path = '../egui-wgpu' }"),
            ("egui-wgpu", "wgpu = { path = '../wgpu-30' }"),
            ("pixels", "wgpu = { path = '../wgpu-29' }"),
            ("iced", "wgpu = { path = '../wgpu-27' }"),
        ] {
            crates.push((name.to_owned(), name, 1, dependency));
        }
        for (folder, name, major, dependency) in crates {
            let manifest = format!(
                "[package]\nname = '{name}'\nversion = '{major}.0.4'\nedition = '2024'\n[dependencies]\n{dependency}"
            );
            project
                .file(&format!("{folder}/Cargo.toml"), manifest)
                .file(&format!("{folder}/src/lib.rs"), "");
        }
        let arguments: Vec<_> = ["init"].into_iter().chain(flags.split_whitespace()).collect();
        let said = run(&project, &arguments).exits(0).stderr;
        let argument = version.map(|it| format!("wgpu_{it}")).unwrap_or_default();
        assert!(
            said.contains(says) && said.contains(&format!("shaders!({argument})")),
            "{had}: {said}"
        );
        let text = fs::read_to_string(project.path("Cargo.toml")).unwrap();
        let features =
            [29, 30, 31].into_iter().filter(|it| text.contains(&format!("\"wgpu-{it}\"")));
        assert_eq!(Vec::from_iter(features), Vec::from_iter(version), "{text}");
    }
}

#[test]
fn a_wgpu_that_is_named_is_added_to_a_package_that_is_set_up() {
    let project = package(0);
    run(&project, &["init", "--no-wgpu"]).exits(0);
    assert!(run(&project, &["init", "--wgpu=30"]).exits(0).stderr.contains("shaders!(wgpu_30)"));
    assert!(fs::read_to_string(project.path("Cargo.toml")).unwrap().contains("[\"wgpu-30\"]"));
    assert!(run(&project, &["init", "--wgpu=30"]).exits(0).stderr.contains("set up already"));
}

#[test]
#[cfg_attr(windows, ignore = "the cargo under Wine cannot load our crates")]
fn a_member_keeps_the_targets_of_its_workspace_unless_wgpu_needs_another() {
    for (targets, flag, artifacts) in [
        ("'spirv', 'msl'", "--no-wgpu", 2),
        ("'spirv', 'wgsl'", "--wgpu=31", 2),
        ("'spirv', 'msl'", "--wgpu=31", 1),
    ] {
        let manifest = format!(
            "[package]\nname = 'game'\nedition = '2024'\n[workspace.metadata.shaders]\ntargets = [{targets}]"
        );
        let project = package(0).file("Cargo.toml", manifest);
        run(&project, &["init", flag]).exits(0);
        assert!(run(&project, &["init"]).exits(0).stderr.contains("set up already"));
        assert_eq!(json(&project, &["check"]).exits(0).counts(), [artifacts, 0, 0], "{flag}");
    }
}

#[test]
fn it_speaks_of_what_would_not_build() {
    let project = package(0).file("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2018\"");
    assert!(run(&project, &["init", "--path=src"]).exits(2).stderr.contains("not a checkout"));
    assert!(run(&project, &["init", "--no-wgpu"]).exits(0).stderr.contains("edition 2021"));
    assert!(run(&project, &["init"]).exits(0).stderr.contains("set up already"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs the `ulimit` of a Unix shell")]
fn a_full_disk_leaves_every_file_as_it_was() {
    let long = "# Mine.\n".repeat(2000);
    for (manifest, script) in [(&*long, ""), ("", &*long.replace('#', "//"))] {
        let project =
            package(0).settings(manifest).file("build.rs", format!("{script}fn main() {{}}"));
        run(&project, &["check"]);
        let before = tree(&project.path(""));
        // A limit on the size of files fails a write as a full disk does.
        let mut limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" init",
            env!("CARGO_BIN_EXE_cargo-shader"),
        ]);
        let ran = crate::Ran::of(limited.current_dir(project.path(""))).exits(2);
        assert!(ran.stderr.contains("cannot write"), "{}", ran.stderr);
        assert!(tree(&project.path("")) == before);
        let mut names = fs::read_dir(project.path("")).unwrap().map(|it| it.unwrap().file_name());
        assert!(names.all(|name| !name.to_string_lossy().starts_with('.')));
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn a_linked_file_stays_linked_and_keeps_its_rights() {
    let project = package(0).file("shared/build.rs", "fn main() {}");
    test_kit::unix::set_mode(project.path("shared/build.rs"), 0o754);
    test_kit::unix::symlink("shared/build.rs", project.path("build.rs"));
    run(&project, &["init"]).exits(0);
    assert!(project.path("build.rs").is_symlink());
    assert!(fs::read_to_string(project.path("shared/build.rs")).unwrap().contains("compile()"));
    assert_eq!(test_kit::unix::mode(project.path("build.rs")), 0o754);
}
