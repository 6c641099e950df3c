//! `watch --run`, with a game that says what it was given and a stand-in for the runtime.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use crate::{Running, command, fragment, workspace};

const RENDERER: &str = r#"
    [features]
    default = ["plain"]
    plain = []
    shadows = []
    [dependencies]
    shader-runtime.path = "../shader-runtime"
    [package.metadata.shaders]
    features.plain.defines.SHADE = 1
    features.shadows.defines.SHADE = 123"#;

const GAME: &str = r#"
    [features]
    fancy = ["renderer/shadows"]
    [dependencies]
    renderer = { path = "../renderer", default-features = false }"#;

const MAIN: &str = r#"fn main() {
    let variable = |name| std::env::var(name).unwrap();
    let has_assets = std::path::Path::new(&variable("ASSETS")).join("Cargo.toml").exists();
    println!("{:?} {has_assets} {}", renderer::FEATURES, variable("CARGO_PKG_NAME"));
    loop { std::thread::park() }
}"#;

#[test]
fn the_game_runs_as_cargo_would_run_it_with_the_shaders_of_its_library() {
    let project = workspace(&[
        ("game", GAME),
        ("renderer", RENDERER),
        ("shader-runtime", "[features]\nhot-reload = []"),
        ("tool", "[package.metadata.shaders]"),
    ]);
    let features =
        r#"[shader_runtime::RELOADS, cfg!(feature = "shadows"), cfg!(feature = "plain")]"#;
    let config = "env.ASSETS = { value = \"game\", relative = true }\n\
        build.rustflags = [\"-Cprefer-dynamic\"]";
    project
        .file(".cargo/config.toml", config)
        .file("game/src/main.rs", MAIN)
        .file("renderer/src/lib.rs", format!("pub const FEATURES: [bool; 3] = {features};"))
        .file("renderer/shaders/sky.wgsl", fragment("constants::SHADE"))
        .file(
            "shader-runtime/src/lib.rs",
            r#"pub const RELOADS: bool = cfg!(feature = "hot-reload");"#,
        )
        .file("tool/src/main.rs", "fn main() {}")
        .file("tool/shaders/broken.wgsl", fragment("oops"));

    let mut watch = command(&project, &["watch", "--run", "--features=fancy", "--out-dir=out"]);
    watch.current_dir(project.path("game")).env_remove("LD_LIBRARY_PATH");
    let mut daemon = Running(watch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut said = BufReader::new(daemon.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let log = BufReader::new(daemon.0.stderr.take().unwrap());
    let daemon = Arc::new(Mutex::new(Some(daemon)));
    let end = {
        let daemon = daemon.clone();
        move || drop(daemon.lock().unwrap().take())
    };
    // A daemon with no game would wait for an edit.
    let log = std::thread::spawn(move || {
        let has_failed = |line: &String| line.contains("Failed") || line.contains("Stopped");
        let lines = log.lines().map(Result::unwrap);
        lines.inspect(|line| _ = has_failed(line).then(&end)).collect::<Vec<_>>().join("\n")
    });
    let first = said.next();
    daemon.lock().unwrap().take();
    // The pipe closes only when the game has gone too.
    assert_eq!(said.next(), None);
    let log = log.join().unwrap();
    assert_eq!(first.as_deref(), Some("[true, true, false] true game"), "{log}");
    let built = std::fs::read_to_string(project.path("game/out/wgsl/sky.wgsl")).unwrap();
    assert!(built.contains("123"), "{built}");
}

#[test]
fn of_several_games_it_runs_the_one_that_cargo_would() {
    let game =
        "[dependencies]\nshader-runtime.path = \"../shader-runtime\"\n[package.metadata.shaders]";
    let project = workspace(&[
        ("demo", game),
        ("game", &format!("default-run = \"game\"\n{game}")),
        ("shader-runtime", "[features]\nhot-reload = []"),
    ]);
    for name in ["demo", "game"] {
        project
            .file(&format!("{name}/src/main.rs"), format!("fn main() {{ println!({name:?}); }}"))
            .file(&format!("{name}/shaders/sky.wgsl"), fragment("1"));
    }
    let mut watch = command(&project, &["watch", "--run"]);
    let mut daemon = Running(watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let first = BufReader::new(daemon.0.stdout.take().unwrap()).lines().next();
    assert_eq!(first.map(Result::unwrap).as_deref(), Some("game"));
}
