//! Shader libraries as the command line finds them. No crate is compiled here.

use std::fs;
use std::process::Command;

use test_kit::Project;

use crate::watch::Daemon;
use crate::{Ran, command, fragment, json, package, run, workspace};

const GAME: &str = "[package.metadata.shaders]";

/// The rest of a library's manifest.
fn library(name: &str, dependencies: &str, settings: &str) -> String {
    format!(
        "links = '{name}'\n[dependencies]\n{dependencies}\n\
         [package.metadata.shaders]\nlibrary = true\n{settings}"
    )
}

/// Each member gets a folder of shaders, and the build script that cargo demands for `links`.
fn crates(members: &[(&str, &str)]) -> Project {
    let project = workspace(members);
    for (name, _) in members {
        project
            .file(&format!("{name}/build.rs"), "fn main() {}")
            .file(&format!("{name}/shaders/.keep"), "");
    }
    project
}

/// A game that depends on `sky-kit`, which has these settings.
fn game_and_kit(game: &str, kit: &str) -> Project {
    let game = format!("[dependencies]\nsky-kit.path = '../sky-kit'\n{GAME}\n{game}");
    crates(&[("game", &game), ("sky-kit", &library("sky-kit", "", kit))])
}

fn importing(path: &str) -> String {
    format!("import {path};\n{}", fragment(path.rsplit("::").next().unwrap()))
}

#[track_caller]
fn built(project: &Project, flags: &[&str], artifact: &str) -> String {
    run(project, &[&["build", "-p=game", "--out-dir=out"], flags].concat()).exits(0);
    String::from_utf8_lossy(&fs::read(project.path("out").join(artifact)).unwrap()).into_owned()
}

#[test]
fn each_crate_imports_by_its_own_names_and_a_diamond_has_one_copy() {
    let game = format!(
        "[dependencies]\nsky = {{ package = 'sky-kit', path = '../sky-kit' }}\nfog.workspace = true\n{GAME}"
    );
    let project = crates(&[
        ("game", &game),
        ("sky-kit", &library("sky-kit", "n = { package = 'noise', path = '../noise' }", "")),
        ("fog", &library("fog", "noise.path = '../noise'", "packages.vendor = 'vendor'")),
        ("noise", &library("noise", "", "")),
    ]);
    let root = fs::read_to_string(project.path("Cargo.toml")).unwrap();
    project
        .file("Cargo.toml", root + "\n[workspace.dependencies]\nfog.path = 'fog'")
        .file("noise/shaders/hash.wgsl", "@group(0) @binding(0) var<uniform> seed: vec4f;")
        .file("sky-kit/shaders/sun.wgsl", "fn sun() -> f32 { return n::hash::seed.x * 101.0; }")
        .file("fog/vendor/base.wgsl", "const BASE = 102.0;")
        .file(
            "fog/shaders/fog.wgsl",
            "fn fog() -> f32 { return noise::hash::seed.x * vendor::base::BASE; }",
        )
        .file(
            "game/shaders/a.wgsl",
            fragment("sky::sun::sun() + sky_kit::sun::sun() + fog::fog::fog()"),
        );
    let text = built(&project, &[], "wgsl/a.wgsl");
    assert_eq!(["101", "102", "@binding"].map(|it| text.matches(it).count()), [1, 1, 1], "{text}");
    assert!(!run(&project, &["check"]).exits(0).stderr.contains("warning"));

    // As in Rust, a dependency's dependency is out of reach.
    project.file("game/shaders/a.wgsl", importing("noise::hash::seed"));
    let refusal = run(&project, &["check"]).exits(1).stderr;
    assert!(
        refusal.contains("no package `noise`") && refusal.contains("[dependencies]"),
        "{refusal}"
    );
}

#[test]
fn a_library_keeps_its_defines_to_its_own_files_until_the_game_sets_them() {
    let kit = "defines = { GAIN = 101, WARM = true, bias = 102.0 }";
    let sun = "override bias: f32;\n@if(WARM) const TINT = 103.0; @else const TINT = 104.0;\n\
        fn sun() -> f32 { return f32(constants::GAIN) * TINT + bias; }";
    let own = "@if(WARM) const OWN = 105.0; @else const OWN = 106.0;";
    let numbers = |game: &str| {
        let project = game_and_kit(game, kit).file("sky-kit/shaders/sun.wgsl", sun);
        project.file(
            "game/shaders/a.wgsl",
            format!("{own}\n{}", fragment("sky_kit::sun::sun() + OWN")),
        );
        let run_time = game.contains("run-time");
        let text = built(&project, &[], if run_time { "wgsl/a.pieces" } else { "wgsl/a.wgsl" });
        Vec::from_iter((101..=107).filter(|it| text.contains(&it.to_string())))
    };
    assert_eq!(numbers(""), [101, 102, 103, 106]);
    assert_eq!(numbers("defines = { GAIN = 107, WARM = false }"), [102, 104, 106, 107]);
    assert_eq!(
        numbers("variants.X = [false, true]\nrun-time-variants = ['X']"),
        [101, 102, 103, 106]
    );
}

#[test]
fn libraries_that_disagree_about_a_define_leave_it_to_the_game() {
    let user =
        |name, value| library(name, "noise.path = '../noise'", &format!("defines.N = {value}"));
    let game = format!("[dependencies]\na.path = '../a'\nb.path = '../b'\n{GAME}");
    let project = crates(&[
        ("game", &game),
        ("a", &user("a", 101)),
        ("b", &user("b", 102)),
        ("noise", &library("noise", "", "")),
    ]);
    project
        .file("noise/shaders/hash.wgsl", "const N = constants::N;")
        .file("a/shaders/a.wgsl", "const A = noise::hash::N;")
        .file("b/shaders/b.wgsl", "const B = constants::N;")
        .file("game/shaders/a.wgsl", importing("b::b::B"));
    assert!(built(&project, &[], "wgsl/a.wgsl").contains("102"));
    project.file("game/shaders/a.wgsl", importing("a::a::A"));
    assert!(
        run(&project, &["check"]).exits(1).stderr.contains("two libraries give the define `N`")
    );
    assert!(built(&project, &["-DN=103"], "wgsl/a.wgsl").contains("103"));
}

#[test]
fn a_define_that_changes_a_shared_type_is_an_error() {
    let lights = "struct Lights { all: array<vec4f, constants::COUNT> }
        @group(0) @binding(0) var<uniform> lights: Lights;
        @if(SHADOWS) @group(0) @binding(1) var shadows: texture_depth_2d;
        struct Vertex { @location(0) at: vec4f, @if(SKIN) @location(1) weights: vec4f }";
    let shader = "import sky_kit::lights::{lights, Vertex};
        @vertex fn main(it: Vertex) -> @builtin(position) vec4f { return lights.all[0] + it.at; }";
    let check = |game: &str, kit: &str| {
        let project = game_and_kit(game, &format!("defines.COUNT = 8\n{kit}"));
        project.file("sky-kit/shaders/lights.wgsl", lights).file("game/shaders/a.wgsl", shader);
        let (alone, together) = (json(&project, &["check", "-p=game"]), json(&project, &["check"]));
        assert_eq!(alone.lines("diagnostic"), together.lines("diagnostic"));
        assert_eq!(alone.status, Some(i32::from(!alone.lines("diagnostic").is_empty())));
        Vec::from_iter(alone.lines("diagnostic").iter().map(|it| it["rendered"].to_string()))
            .concat()
            .replace(&*project.path("").to_string_lossy(), "")
    };
    for fine in ["", "defines.COUNT = 8", "notes.lights = 'dynamic-offset'"] {
        assert_eq!(check(fine, ""), "");
    }
    let error = check("defines.COUNT = 16", "");
    for part in
        ["give `Lights` another layout", "lights.wgsl:1", "`COUNT` is 16 here, and 8 in `sky-kit`"]
    {
        assert!(error.contains(part), "{error}");
    }
    assert!(check("defines.SHADOWS = true", "").contains("give group 0 another layout"));
    assert!(check("variants.SKIN = [false, true]", "").contains("give `Vertex` another layout"));
    // Each variant of a library's file is a version that it offers.
    let both = "variants = { SKIN = [false, true], SHADOWS = [false, true] }";
    assert_eq!(check(both, both), "");
}

#[test]
fn a_library_needs_no_entry_point_but_its_mistakes_are_found() {
    let project = game_and_kit("", "");
    project.file("game/shaders/a.wgsl", fragment(1)).file(
        "sky-kit/shaders/sun.wgsl",
        "fn main() {}\nfn scaled() -> f32 { return constants::LEFT_TO_THE_GAME; }",
    );
    assert!(!run(&project, &["check"]).exits(0).stderr.contains("warning"));
    project.file("sky-kit/shaders/sun.wgsl", "\nfn unused() -> f32 { return 1u; }");
    for flags in [&["check", "-p=sky-kit"][..], &["check", "-p=game"], &["check"]] {
        let found = json(&project, flags).exits(1).lines("diagnostic");
        assert!(found.len() == 1 && found[0]["line"] == 2, "{found:?}");
    }
    project.file(
        "sky-kit/Cargo.toml",
        "[package]\nname = 'sky-kit'\n[package.metadata.shaders]\nlibrary = true",
    );
    assert!(run(&project, &["check"]).exits(2).stderr.contains("links = \"sky-kit-shaders\""));
}

#[test]
fn features_turn_a_library_on_and_choose_its_defines() {
    let game = format!(
        "[features]\nsky = ['dep:sky-kit']\nhd = ['sky', 'sky-kit/hd']\n\
         [dependencies]\nsky-kit = {{ path = '../sky-kit', optional = true }}\n{GAME}"
    );
    let kit =
        library("sky-kit", "", "defines.N = 101\nfeatures.hd.defines.N = 102\n[features]\nhd = []");
    let project = crates(&[("game", &game), ("sky-kit", &kit)])
        .file("sky-kit/shaders/sun.wgsl", "const N = constants::N;")
        .file("game/wesl.toml", "dependencies.sky_kit.path = '../sky-kit'")
        .file("game/shaders/a.wgsl", importing("sky_kit::sun::N"));
    assert!(run(&project, &["check", "-p=game"]).exits(1).stderr.contains("no package `sky_kit`"));
    assert!(built(&project, &["-Fsky"], "wgsl/a.wgsl").contains("101"));
    assert!(built(&project, &["-Fhd"], "wgsl/a.wgsl").contains("102"));
}

#[test]
fn a_library_that_is_off_stays_off_though_another_crate_has_it() {
    for entry in [
        "noise = { path = '../noise', optional = true }",
        "[target.'cfg(any())'.dependencies]\nnoise.path = '../noise'",
    ] {
        let game = format!("[dependencies]\nfog.path = '../fog'\n{entry}\n{GAME}");
        let fog = library("fog", "noise.path = '../noise'", "");
        let project =
            crates(&[("game", &game), ("fog", &fog), ("noise", &library("noise", "", ""))])
                .file("noise/shaders/hash.wgsl", "const N = 101;")
                .file("game/wesl.toml", "dependencies.noise.path = '../noise'")
                .file("game/shaders/a.wgsl", importing("noise::hash::N"));
        for flags in [&["check", "-p=game"][..], &["check"]] {
            assert!(run(&project, flags).exits(1).stderr.contains("no package `noise`"));
        }
        if entry.contains("optional") {
            assert!(built(&project, &["-Fnoise"], "wgsl/a.wgsl").contains("101"));
        }
    }
}

#[test]
fn a_program_of_your_own_has_the_libraries_from_paths() {
    let project = package(0)
        .settings("[dependencies]\nsky-kit.path = 'kit'")
        .file(
            "kit/Cargo.toml",
            format!("[package]\nname = 'sky-kit'\n{}", library("a", "", "defines.N = 101")),
        )
        .file("kit/shaders/sun.wgsl", "const N = constants::N;")
        .file("shaders/a.wgsl", importing("sky_kit::sun::N"));
    assert!(
        project.build().assert_ok().artifact("a", test_kit::Target::Wgsl).text().contains("101")
    );
}

#[test]
fn another_checkout_finds_it_all_in_the_cache() {
    let [first, second] = [(); 2].map(|()| {
        game_and_kit("", "defines.N = 1")
            .file("sky-kit/shaders/sun.wgsl", "const N = constants::N;")
            .file("game/shaders/a.wgsl", importing("sky_kit::sun::N"))
    });
    assert_eq!(json(&first, &["check"]).exits(0).counts(), [1, 0, 0]);
    let mut check = command(&second, &["check", "--message-format=json"]);
    assert_eq!(
        Ran::of(check.env("SHADER_CACHE_DIR", first.path("cache"))).exits(0).counts(),
        [0, 1, 0]
    );
    // The library's settings are part of the key.
    second.file(
        "sky-kit/Cargo.toml",
        format!("[package]\nname = 'sky-kit'\n{}", library("sky-kit", "", "defines.N = 2")),
    );
    assert_eq!(Ran::of(&mut check).exits(0).counts(), [1, 0, 0]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_library_from_git_is_found_with_and_without_a_lock_file() {
    // A stand-in for shader-build, by which the lock file shows that this may be a library.
    let kit = library("sky-kit", "", "[build-dependencies]\nshader-build.path = '../shader-build'");
    let origin = crates(&[("sky-kit", &kit), ("shader-build", "")])
        .file("sky-kit/shaders/sun.wgsl", "const N = 101;");
    for words in [
        "init -q",
        "add .",
        "-c user.name=a -c user.email=a@a -c commit.gpgsign=false commit -qm a",
    ] {
        Ran::of(Command::new("git").args(words.split(' ')).current_dir(origin.path(""))).exits(0);
    }
    let url = format!("file://{}", origin.path("").display());
    let project = package(0).settings(&format!("[dependencies]\nsky-kit.git = '{url}'"));
    project.file("shaders/a.wgsl", importing("sky_kit::sun::N"));
    for has_lock in [false, true] {
        assert_eq!(project.path("Cargo.lock").exists(), has_lock);
        Ran::of(
            command(&project, &["build", "--out-dir=out"]).env("CARGO_HOME", project.path("home")),
        )
        .exits(0);
        assert!(fs::read_to_string(project.path("out/wgsl/a.wgsl")).unwrap().contains("101"));
    }
}

#[test]
fn a_save_in_a_library_reaches_the_games_shaders_and_its_own() {
    let sun = |member: &str, number: u32| {
        format!(
            "struct Sun {{ {member}: f32 }}\n@group(0) @binding(0) var<uniform> sun: Sun;\nconst N = {number};"
        )
    };
    let project = game_and_kit("", "")
        .file("sky-kit/shaders/sun.wgsl", sun("a", 101))
        .file("sky-kit/shaders/own.wgsl", importing("package::sun::N"))
        .file(
            "game/shaders/a.wgsl",
            format!("import sky_kit::sun::sun;\n{}", importing("sky_kit::sun::N")),
        );
    let daemon = Daemon::start(&project, &["-p=game"]);
    // A new layout is no mismatch, since the library has it too.
    project.file("sky-kit/shaders/sun.wgsl", sun("b", 102));
    let has_it = |path| fs::read_to_string(project.path(path)).unwrap().contains("102");
    let last =
        std::iter::repeat_with(|| daemon.round()).find(|_| has_it("out/game/wgsl/a.wgsl")).unwrap();
    assert!(
        has_it("out/sky-kit/wgsl/own.wgsl") && last.last().unwrap()["success"] == true,
        "{last:?}"
    );
}

#[test]
#[ignore = "needs glslang, DXC and slangc"]
fn glsl_hlsl_and_slang_include_a_library_by_its_name() {
    let game = "targets = ['wgsl']\nshader.h = { targets = ['wgsl', 'dxil'], debug-info = true }";
    let project = game_and_kit(game, "include = ['more']\ndefines.GAIN = 101.0")
        .file("sky-kit/more/common.h", "#define COMMON 102.0")
        .file("sky-kit/shaders/sun.h", "#include <common.h>\n#include <sky_kit/unit.h>\n#define SUN(x) (x * GAIN + x * x * COMMON * UNIT)")
        .file("sky-kit/shaders/unit.h", "#define UNIT 1.0")
        .file("sky-kit/shaders/common.slang", "float common() { return 102.0; }")
        .file("sky-kit/shaders/sun.slang", "import common;\nfloat sun(float x) { return x * GAIN + x * x * common(); }")
        // The game's files of the same names are not the library's.
        .file("game/shaders/common.h", "#define COMMON 103.0")
        .file("game/shaders/common.slang", "float own() { return 1.0; }")
        .file(
            "game/shaders/g.frag",
            "#version 450\n#include <sky_kit/sun.h>\nlayout(location = 0) out float o;\nvoid main() { o = SUN(gl_FragCoord.x); }",
        )
        .file(
            "game/shaders/h.frag.hlsl",
            "#include \"sky_kit/sun.h\"\nfloat main(float4 p : SV_Position) : SV_Target { return SUN(p.x); }",
        )
        .file(
            "game/shaders/s.slang",
            "import common;\nimport sky_kit.sun;\n[shader(\"fragment\")] float main(float4 p : SV_Position) : SV_Target { return sun(p.x) * own(); }",
        );
    for shader in ["g", "h", "s"] {
        let text = built(&project, &[], &format!("wgsl/{shader}.wgsl"));
        assert_eq!(
            ["101", "102", "103"].map(|it| text.contains(it)),
            [true, true, false],
            "{text}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "the cargo under Wine cannot load our crates")]
fn init_makes_a_library_and_tells_editors_of_it() {
    let project = workspace(&[
        ("game", "[dependencies]\nsky = { package = 'sky-kit', path = '../sky-kit' }"),
        ("sky-kit", ""),
    ]);
    project.file("sky-kit/src/lib.rs", "pub fn mine() {}");
    run(&project, &["init", "--lib", "-p=sky-kit"]).exits(0);
    run(&project, &["init", "-p=game"]).exits(0);
    let read = |path| fs::read_to_string(project.path(path)).unwrap();
    assert!(read("sky-kit/src/lib.rs").starts_with("pub fn mine() {}\n\n///"));
    assert!(
        read("sky-kit/src/lib.rs")
            .contains("pub mod shaders {\n    shader_runtime::include_shaders!(wgpu_31);")
    );
    assert!(
        run(&project, &["init", "--lib", "-p=sky-kit"]).exits(0).stderr.contains("set up already")
    );
    project.file("game/shaders/a.wgsl", fragment("sky::color::luminance(vec3f(1.0))"));
    assert!(!run(&project, &["check"]).exits(0).stderr.contains("warning"));

    // wgsl-analyzer takes the keys only at the top, and follows only a path.
    let wesl: toml_edit::DocumentMut = read("game/wesl.toml").parse().unwrap();
    assert_eq!(
        [&wesl["edition"], &wesl["root"]].map(|it| it.as_str().unwrap()),
        ["2026_pre", "shaders"]
    );
    assert_eq!(wesl["dependencies"]["sky"]["path"].as_str(), Some("../sky-kit"));
    assert!(read("sky-kit/wesl.toml").contains("root = \"shaders\""));

    let refusal = run(&package(0), &["init", "--lib"]).exits(2).stderr;
    assert!(refusal.contains("src/lib.rs"), "{refusal}");
    let foreign = package(0).settings("[lib]\ncrate-type = ['cdylib']").file("src/lib.rs", "");
    assert!(run(&foreign, &["init", "--lib"]).exits(2).stderr.contains("add \"rlib\""));
}

#[test]
fn init_tells_editors_where_a_library_has_moved() {
    for (old, new) in [("'../before'", "\"../sky-kit\""), ("'./../sky-kit/'", "'./../sky-kit/'")] {
        let wesl = |path| format!("[dependencies]\nsky_kit = {{ path = {path} }} # mine\n");
        let project = game_and_kit("", "").file("game/wesl.toml", wesl(old));
        run(&project, &["init", "-p=game", "--no-wgpu"]).exits(0);
        assert_eq!(fs::read_to_string(project.path("game/wesl.toml")).unwrap(), wesl(new));
    }
}

#[test]
fn wesl_toml_gives_the_folder_the_files_and_the_packages() {
    for header in ["", "[package]\n"] {
        let wesl = format!(
            "\u{feff}{header}edition = '2026_pre'\r\nroot = './gfx'\nunknown = 1\ninclude = ['gfx/**/*.w[eg]sl']\nexclude = ['**/test']\n\
             [dependencies]\nsky = {{ path = 'vendor/sky' }}\nelsewhere = {{}}\ngone = {{ path = '../gone' }}"
        );
        let project = package(0)
            .file("wesl.toml", wesl)
            .file(
                "vendor/sky/wesl.toml",
                "edition = '2026_pre'\nroot = 'src'\ndependencies.n.path = '../noise'",
            )
            .file("vendor/sky/src/sun.wesl", "const SUN = n::hash::N;")
            .file("vendor/noise/shaders/hash.wesl", "const N = 101;")
            .file("gfx/test/broken.wgsl", fragment("oops"))
            .file("gfx/a.wgsl", importing("sky::sun::SUN"));
        assert!(built(&project, &[], "wgsl/a.wgsl").contains("101"));
        assert!(!run(&project, &["check"]).exits(0).stderr.contains("warning"));
        project.file("wesl.toml", "\nroot = 1");
        assert!(run(&project, &["check"]).exits(2).stderr.contains("wesl.toml:2:8"));
    }
}
