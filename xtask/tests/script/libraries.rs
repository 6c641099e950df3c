//! Libraries and `Config` under the real cargo, beside the command line.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use test_kit::{Project, repository};

use crate::fragment;

const SCRIPT: &str = "fn main() { shader_build::compile(); }";
const BINDINGS: &str = "pub mod shaders { shader_runtime::include_shaders!(); }";

/// Each member comes with its dependencies and its settings. All but the first are libraries.
fn workspace(members: &[(&str, &str, &str)]) -> Project {
    let [runtime, build] = ["shader-runtime", "shader-build"].map(repository);
    let names: Vec<_> = members.iter().map(|it| it.0).collect();
    let root =
        format!("[workspace]\nresolver = '3'\nmembers = {names:?}\n[profile.dev]\ndebug = false");
    let project = Project::new().file("Cargo.toml", root);
    project.file("Cargo.lock", fs::read(repository("Cargo.lock")).unwrap());
    for (index, (name, dependencies, settings)) in members.iter().enumerate() {
        let links = if index > 0 { format!("links = '{name}-shaders'") } else { String::new() };
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n{links}\n[build-dependencies]\nshader-build.path = {build:?}\n\
             [dependencies]\nshader-runtime.path = {runtime:?}\n{dependencies}\n\
             [package.metadata.shaders]\nlibrary = {}\n{settings}",
            index > 0
        );
        project
            .file(&format!("{name}/Cargo.toml"), manifest)
            .file(&format!("{name}/build.rs"), SCRIPT);
        project.file(&format!("{name}/src/lib.rs"), BINDINGS);
    }
    project
}

fn command(project: &Project, program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(project.path("")).env("CARGO_NET_OFFLINE", "true");
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("script"));
    command
        .env("SHADER_CACHE_DIR", project.path("cache"))
        .env("SHADER_RELOAD_DIR", project.path("reload"));
    command
}

#[track_caller]
fn run(project: &Project, program: &str, arguments: &[&str], status: i32) -> String {
    let output = command(project, program, arguments).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{log}");
    log
}

const CARGO: &str = env!("CARGO");
const OURS: &str = env!("CARGO_BIN_EXE_cargo-shader");

const DIAMOND: &str = "
    pub mod shaders { shader_runtime::include_shaders!(); }
    use fog::gpu::shaders::fog::Fog;
    use sky::shaders::sun::{Group1, Sun};

    pub fn one_struct(sun: Sun, fog: Fog) -> (shaders::lit::Sun, [shaders::lit::Seed; 2]) {
        (sun, [sun.seed, fog.seed])
    }
    pub fn one_group(sun: Group1, seed: sky::shaders::noise::hash::Group0) -> (shaders::sky::sun::Group1, shaders::lit::Group0) {
        (sun, seed)
    }
    const _: () = assert!(size_of::<shaders::lit::Seed>() == 48 && sky::shaders::sun::UNUSED == 7);
    const _: () = assert!(shaders::flags::ALSO_UNUSED == 2);";

#[test]
fn types_are_one_through_a_chain_a_diamond_and_a_new_name() {
    let game = "sky = { package = 'sky-kit', path = '../sky-kit' }\nfog.path = '../fog'\nbare.path = '../bare'";
    let project = workspace(&[
        ("diamond", game, ""),
        ("sky-kit", "noise.path = '../noise'", ""),
        ("fog", "n = { package = 'noise', path = '../noise' }", "library-module = 'gpu::shaders'"),
        ("noise", "", ""),
        ("bare", "", "library-module = false"),
    ]);
    let hash = "struct Seed { all: array<vec4f, constants::WORDS> }\n@group(0) @binding(0) var<uniform> seed: Seed;";
    let sun = "const UNUSED = 7;\nstruct Sun { seed: noise::hash::Seed }\n@group(1) @binding(0) var<uniform> sun: Sun;";
    let lit = "import sky::sun::sun;\nimport fog::fog::{fog, density};\nimport bare::tint::tint;\n";
    project
        .file(
            "noise/build.rs",
            r#"fn main() { shader_build::Config::new().define("WORDS", 3).compile(); }"#,
        )
        .file("noise/shaders/hash.wgsl", hash)
        .file("sky-kit/shaders/sun.wgsl", sun)
        .file("sky-kit/shaders/own.wgsl", fragment("noise::hash::seed.all[0]"))
        .file("fog/src/lib.rs", format!("pub mod gpu {{ {BINDINGS} }}"))
        .file(
            "fog/shaders/fog.wgsl",
            "struct Fog { seed: n::hash::Seed }\n@group(2) @binding(0) var<uniform> fog: Fog;\n\
             fn density() -> vec4f { return n::hash::seed.all[0]; }",
        )
        .file("bare/src/lib.rs", "")
        .file(
            "bare/shaders/tint.wgsl",
            "struct Tint { all: vec4f }\n@group(3) @binding(0) var<uniform> tint: Tint;",
        )
        .file("diamond/shaders/flags.wgsl", "const ALSO_UNUSED = 2u;")
        .file("diamond/shaders/lit.wgsl", format!("{lit}{}", fragment("density()")))
        .file("diamond/src/lib.rs", DIAMOND);
    for program in [CARGO, OURS] {
        let log = run(&project, program, &["check", "-p=diamond"], 0);
        assert!(!log.contains("warning"), "{log}");
    }

    // A library's edit runs the scripts of all that depend on it.
    project.file("noise/shaders/hash.wgsl", hash.replace("vec4f, constants::WORDS", "vec4f, 4"));
    assert!(run(&project, CARGO, &["check", "-p=diamond"], 101).contains("assertion failed"));
    project.file("noise/shaders/hash.wgsl", hash);
    project.file(
        "diamond/build.rs",
        r#"fn main() { shader_build::Config::new().define("WORDS", 5).compile(); }"#,
    );
    for (program, status) in [(CARGO, 101), (OURS, 1)] {
        let log = run(&project, program, &["check", "-p=diamond"], status);
        assert!(log.contains("`WORDS` is 5 here, and 3 in `noise`"), "{log}");
    }
}

#[test]
fn what_a_script_sets_reaches_the_command_line() {
    let script = "#[path = \"src/limits.rs\"] mod limits;\nfn main() {
        let mut config = shader_build::Config::new();
        config.define(\"N\", limits::N).package(\"vendor\", \"vendor\").try_compile().unwrap();\n}";
    let project = workspace(&[("configured", "", "")])
        .file("configured/build.rs", script)
        .file("configured/src/limits.rs", "pub const N: u32 = 101;")
        .file("configured/vendor/a.wgsl", "const A = 1.0;")
        .file("configured/shaders/sky.wgsl", fragment("oops"));
    // The script fails, and has still said what it sets.
    assert!(run(&project, OURS, &["check"], 1).contains("sky.wgsl:2:48"));
    project.file("configured/shaders/sky.wgsl", fragment("vendor::a::A * constants::N"));
    let has =
        |number| fs::read_to_string(project.path("out/wgsl/sky.wgsl")).unwrap().contains(number);
    run(&project, OURS, &["build", "--out-dir=out", "-DN=102"], 0);
    assert!(has("102"));
    // Had the script compiled its own settings, they would now be in the cache.
    assert!(run(&project, OURS, &["check"], 0).contains("1 compiled"));

    let mut watch = command(&project, OURS, &["watch", "--out-dir=out", "--message-format=json"]);
    let mut daemon = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(daemon.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut rounds = lines.filter(|line| line.contains("\"finished\""));
    let first = rounds.next().map(|_| has("101"));
    project.file("configured/src/limits.rs", "pub const N: u32 = 103;");
    let second = rounds.next().map(|_| has("103"));
    daemon.kill().and_then(|()| daemon.wait()).unwrap();
    assert_eq!([first, second], [Some(true); 2]);

    project.file("configured/src/limits.rs", "pub const N: u32 = no_such_value;");
    assert!(run(&project, OURS, &["check"], 2).contains("no_such_value"));
}
