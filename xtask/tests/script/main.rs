//! `shader_build::compile()` under the real cargo, in a package that has no wgpu.

mod libraries;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use test_kit::{Project, repository};

const WITH_BINDINGS: &str =
    "pub mod shaders { shader_runtime::include_shaders!(); }\npub use shaders::sky;\n";

fn fragment(shade: &str) -> String {
    format!("@fragment\nfn main() -> @location(0) vec4f {{ return vec4f({shade}); }}\n")
}

fn manifest(table: &str) -> String {
    let [runtime, build] = ["shader-runtime", "shader-build"].map(repository);
    format!(
        "[package]\nname = \"game\"\nedition = \"2021\"\n[workspace]\n[profile.dev]\ndebug = false\n[features]\nsky-hd = []\n\
         [dependencies]\nshader-runtime.path = {runtime:?}\n[build-dependencies]\nshader-build.path = {build:?}\n\
         [package.metadata.shaders]\npackages.engine = \"vendor\"\n{table}"
    )
}

struct Checked {
    succeeded: bool,
    was_fresh: bool,
    /// What rust-analyzer would find the bindings by.
    out_dir: Option<String>,
    text: String,
}

fn check(project: &Project, flags: &[&str]) -> Checked {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["check", "--offline", "--message-format=json-render-diagnostics"])
        .args(flags)
        .current_dir(project.path(""));
    // A cache that cannot be made stands for a home that cannot be written.
    cargo.env("SHADER_CACHE_DIR", project.path("Cargo.toml/cache"));
    let output = cargo
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("script"))
        .output()
        .unwrap();
    let lines = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(Result::unwrap);
    let ours: Vec<_> = lines
        .filter(|line| line["package_id"].as_str().is_some_and(|id| id.contains("#game@")))
        .collect();
    Checked {
        succeeded: output.status.success(),
        was_fresh: ours.iter().all(|line| line["fresh"] != false),
        out_dir: ours.iter().find_map(|line| line["out_dir"].as_str()).map(str::to_owned),
        text: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

#[track_caller]
fn reruns_once(project: &Project, flags: &[&str]) -> std::path::PathBuf {
    let first = check(project, flags);
    assert!(first.succeeded && !first.was_fresh, "{}", first.text);
    assert!(check(project, flags).was_fresh);
    Path::new(&first.out_dir.unwrap()).join("shader-build")
}

/// One test, because its steps share one build of the dependencies.
#[test]
fn the_script_reruns_when_it_must_and_fails_when_a_shader_does() {
    let project = Project::new().file("Cargo.toml", manifest("")).file("src/lib.rs", WITH_BINDINGS);
    project
        .file("Cargo.lock", fs::read(repository("Cargo.lock")).unwrap())
        .file("build.rs", "fn main() { shader_build::compile(); }");
    project
        .file("vendor/shade.wgsl", "const SHADE = 0.25;")
        .file("shaders/sky.wgsl", format!("import engine::shade::SHADE;\n{}", fragment("SHADE")));
    let out = reruns_once(&project, &[]);
    assert!(check(&project.file("notes.txt", "unrelated"), &[]).was_fresh);

    reruns_once(&project.file("vendor/shade.wgsl", "const SHADE = 0.75;"), &[]);
    assert!(fs::read_to_string(out.join("wgsl/sky.wgsl")).unwrap().contains("0.75"));
    reruns_once(&project.file("shaders/post/new.wgsl", fragment("1.0")), &[]);
    assert!(out.join("wgsl/post/new.wgsl").exists());
    fs::remove_file(project.path("shaders/post/new.wgsl")).unwrap();
    assert!(!reruns_once(&project, &[]).join("wgsl/post").exists());
    project.file("Cargo.toml", manifest("features.sky-hd.targets = [\"msl\"]"));
    assert!(reruns_once(&project, &["--features=sky-hd"]).join("msl/sky.metal").exists());

    // What `init` makes of a script that names no inputs.
    project.file(
        "build.rs",
        "fn main() { shader_build::compile(); shader_build::rerun_if_package_changes(); }",
    );
    reruns_once(&project.file("data/levels.txt", "1"), &[]);
    for input in ["notes.txt", "data/levels.txt", "data/new.txt"] {
        reruns_once(&project.file(input, "2"), &[]);
    }

    project
        .file("shaders/sky.wgsl", fragment("oops"))
        .file("shaders/other.wgsl", fragment("again"));
    let broken = check(&project, &[]);
    assert!(
        !broken.succeeded
            && ["sky.wgsl:2:48", "other.wgsl:2:48"].iter().all(|place| broken.text.contains(place)),
        "{}",
        broken.text
    );
    assert!(
        broken.out_dir.is_some()
            && !["unresolved import", "renaming"].iter().any(|it| broken.text.contains(it)),
        "{}",
        broken.text
    );

    // With no bindings to carry the error, the build must still fail. A call that is never
    // compiled is no call.
    let broken = check(
        &project.file(
            "src/lib.rs",
            format!("#[cfg(any())] mod never {{ fn f() {{}} {WITH_BINDINGS} }}"),
        ),
        &[],
    );
    assert!(
        !broken.succeeded
            && broken.text.contains("sky.wgsl:2:48")
            && !broken.text.contains("panicked"),
        "{}",
        broken.text
    );

    if cfg!(unix) {
        let named =
            check(&project.file("shaders/a\ncargo::warning=injected.wgsl", fragment("oops")), &[]);
        assert!(
            !named.text.lines().any(|line| line.starts_with("warning: game@0.0.0: injected")),
            "{}",
            named.text
        );
    }
}

#[test]
fn members_and_outside_libraries_share_a_relative_cache_and_members_the_workspaces_settings() {
    let project =
        Project::new().file("game/Cargo.lock", fs::read(repository("Cargo.lock")).unwrap());
    fs::remove_file(project.path("Cargo.toml")).unwrap();
    let [runtime, build] = ["shader-runtime", "shader-build"].map(repository);
    for (folder, name, more) in
        [("game/a", "a", "lib.path = '../../lib'"), ("game/b", "b", ""), ("lib", "lib", "")]
    {
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2021'\n[build-dependencies]\nshader-build.path = {build:?}\n\
             [dependencies]\nshader-runtime.path = {runtime:?}\n{more}"
        );
        let shade = if name == "lib" { "0.5" } else { "constants::N" };
        project
            .file(&format!("{folder}/Cargo.toml"), manifest)
            .file(&format!("{folder}/src/lib.rs"), "")
            .file(&format!("{folder}/build.rs"), "fn main() { shader_build::compile(); }")
            .file(&format!("{folder}/shaders/sky.wgsl"), fragment(shade));
    }
    let check = |shade: &str, limit: &str| {
        let root = "[workspace]\nmembers = ['a', 'b']\n[profile.dev]\ndebug = false\n[workspace.metadata.shaders]";
        project.file("game/Cargo.toml", format!("{root}\ndefines.N = {shade}"));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--offline", "--workspace", "--message-format=json"]);
        cargo.current_dir(project.path("game/b")).env("PWD", project.path("game/b"));
        cargo.envs([("SHADER_CACHE_DIR", "kept"), ("SHADER_CACHE_SIZE", limit)]);
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("script");
        let output = cargo.env("CARGO_TARGET_DIR", target).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{log}");
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let artifacts = lines.filter_map(|line| {
            let out_dir = line.unwrap()["out_dir"].as_str()?.to_owned();
            fs::read_to_string(out_dir + "/shader-build/wgsl/sky.wgsl").ok()
        });
        assert_eq!(artifacts.filter(|text| text.contains(shade)).count(), 2);
        log
    };
    check("0.25", "1G");
    let caches =
        ["game", "game/a", "game/b", "lib"].map(|it| project.path(it).join("kept").exists());
    assert_eq!(caches, [true, false, false, false]);

    fs::remove_file(project.path("game/kept/v1/lock")).ok();
    project.file("game/kept/v1/lock/in-the-way", "");
    assert!(check("0.75", "100").contains("cannot be shrunk"));
}
