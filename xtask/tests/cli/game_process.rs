//! How `watch --run` starts and ends its game.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use test_kit::Project;

use crate::{Ran, Running, await_that, command, fragment, signal, workspace};

/// Each process that it starts holds a lock for as long as it lives.
const GAME: &str = r#"
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::{env, fs, process, thread, time::Duration};

static SIGNALS: AtomicU32 = AtomicU32::new(0);

fn main() {
    let role = env::args().nth(1).unwrap_or("game".into());
    let start = |role: &str| {
        let mut command = process::Command::new(env::current_exe().unwrap());
        #[cfg(unix)]
        if role == "detached" {
            unsafe extern "C" { fn setsid() -> i32; }
            unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, || Ok(_ = setsid())) };
        }
        command.arg(role).spawn().unwrap()
    };
    match &*role {
        "game" => drop((start("child"), start("detached"), start("launcher").wait())),
        "launcher" => return drop(start("orphan")),
        _ => {}
    }
    #[cfg(unix)]
    {
        extern "C" fn count(signal: i32) { SIGNALS.fetch_add(signal as u32, SeqCst); }
        unsafe extern "C" { fn signal(signal: i32, handler: extern "C" fn(i32)) -> usize; }
        unsafe { (signal(2, count), signal(15, count)) };
    }
    let name = format!("{role}-{}", process::id());
    let lock = fs::File::create(&name).unwrap();
    lock.lock().unwrap();
    fs::File::create(format!("started/{name}")).unwrap();
    for _ in 0..6000 {
        thread::sleep(Duration::from_millis(50));
        if role == "game" && SIGNALS.load(SeqCst) > 0 {
            thread::sleep(Duration::from_millis(300));
            return fs::write("saved", SIGNALS.load(SeqCst).to_string()).unwrap();
        }
    }
}"#;

const PROCESSES: usize = 4;

fn project(package: &str, main: &str) -> Project {
    let game = format!(
        "{package}\n[dependencies]\nshader-runtime.path = \"../shader-runtime\"\n[package.metadata.shaders]"
    );
    let project = workspace(&[("game", &game), ("shader-runtime", "[features]\nhot-reload = []")]);
    fs::create_dir(project.path("started")).unwrap();
    project.file("game/src/main.rs", main).file("game/shaders/sky.wgsl", fragment(1))
}

fn watch(project: &Project, arguments: &[&str]) -> Running {
    let mut watch = command(project, &["watch", "--run", "--"]);
    Running(watch.args(arguments).stdin(Stdio::null()).spawn().unwrap())
}

fn await_started(project: &Project, count: usize) -> Vec<String> {
    let started = || fs::read_dir(project.path("started")).unwrap().map(Result::unwrap);
    await_that(|| started().count() == count);
    started().map(|entry| entry.file_name().into_string().unwrap()).collect()
}

fn living<'a>(project: &Project, names: &'a [String]) -> Vec<&'a String> {
    let is_alive = |name: &&String| File::open(project.path(name)).unwrap().try_lock().is_err();
    names.iter().filter(is_alive).collect()
}

#[test]
fn a_restart_leaves_no_children_and_a_killed_daemon_no_game() {
    let project = project("", GAME);
    let daemon = watch(&project, &[]);
    let first = await_started(&project, PROCESSES);
    assert_eq!(living(&project, &first).len(), PROCESSES);
    let with_resource = format!("@group(0) @binding(0) var<uniform> n: f32;\n{}", fragment("n"));
    project.file("game/shaders/sky.wgsl", with_resource);
    let all = await_started(&project, 2 * PROCESSES);
    assert_eq!(living(&project, &first), [""; 0]);
    // On Windows only a game with a window can be asked to end.
    assert_eq!(project.path("saved").exists(), cfg!(unix));

    drop(daemon);
    await_that(|| living(&project, &all).iter().all(|name| name.starts_with("detached")));
    for name in living(&project, &all).into_iter().filter(|_| cfg!(unix)) {
        signal(name["detached-".len()..].parse().unwrap(), "KILL");
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no console here to send Ctrl-C to")]
fn the_game_hears_a_signal_once_and_has_time_to_save() {
    let project = project("", GAME);
    // A runner that dies at once leaves the game behind it.
    let runner = "target.'cfg(unix)'.runner = ['sh', '-c', 'trap \"exit 1\" TERM; \"$0\" & wait']";
    for (round, name, number, config) in [(1, "INT", "2", ""), (2, "TERM", "15", runner)] {
        let mut daemon = watch(&project.file(".cargo/config.toml", config), &[]);
        let all = await_started(&project, round * PROCESSES);
        signal(daemon.0.id(), name);
        if round == 2 {
            // Its children never end when asked, so only a second signal spares us the wait.
            await_that(|| fs::read_to_string(project.path("saved")).unwrap() == number);
            signal(daemon.0.id(), name);
        }
        assert_eq!(daemon.0.wait().unwrap().success(), round == 1);
        assert_eq!(fs::read_to_string(project.path("saved")).unwrap(), number);
        await_that(|| living(&project, &all).is_empty());
    }
}

#[test]
fn the_game_has_the_runner_arguments_and_variables_that_cargo_run_gives() {
    const MAIN: &str = r#"fn main() {
        let wanted = ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR", "GAME_"];
        let variables = std::env::vars().filter(|(name, _)| wanted.iter().any(|it| name.starts_with(it)));
        let lines = variables.map(|it| format!("{it:?}")).chain(std::env::args().skip(1));
        std::fs::write("draft", lines.collect::<Vec<_>>().join("\n")).unwrap();
        std::fs::rename("draft", "seen").unwrap();
    }"#;
    const RUNNER: &str = r#"fn main() {
        let words: Vec<_> = std::env::args().collect();
        std::process::Command::new(&words[2]).args(&words[3..]).env("GAME_RUNNER", &words[1]).status().unwrap();
    }"#;
    const SCRIPT: &str =
        r#"fn main() { println!("cargo::rustc-env=GAME_LEVEL=from the script"); }"#;
    let package = "version = \"1.2.3-rc.4\"\nauthors = [\"a\", \"b\"]\nlicense = \"MIT\"\nrust-version = \"1.85.0\"";
    let project = project(package, MAIN).file("game/build.rs", SCRIPT);
    project
        .file("shader-runtime/build.rs", SCRIPT.replace("LEVEL", "OTHER"))
        .file("shader-runtime/examples/runner.rs", RUNNER);
    let cargo = |arguments: &[&str]| {
        let mut cargo = Command::new(crate::cargo());
        cargo.args(arguments).current_dir(project.path("")).env_remove("CARGO_TARGET_DIR");
        Ran::of(&mut cargo).exits(0).stdout
    };
    cargo(&["build", "--example=runner"]);
    let version = cargo(&["-vV"]);
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let take_seen = || {
        await_that(|| project.path("seen").exists());
        let seen = fs::read_to_string(project.path("seen")).unwrap();
        fs::remove_file(project.path("seen")).unwrap();
        seen.lines().map(str::to_owned).collect::<BTreeSet<_>>()
    };

    let runner = |key: &str, word: &str| {
        format!("target.{key}.runner = 'target/debug/examples/runner {word}'\n")
    };
    let by_cfg =
        runner("'cfg(target_pointer_width = \"64\")'", "by-cfg") + &runner("'cfg(any())'", "never");
    let more = format!("{by_cfg}env.GAME_LEVEL = 'set'\nenv.GAME_MODE = 'set'\n");
    project.file(".cargo/more.toml", &more);
    // The cargo that runs under Wine is older than `include`.
    let include = if cfg!(windows) { &*more } else { "include = ['more.toml']\n" };
    for (config, word) in [
        (include.to_owned(), "by-cfg"),
        (include.to_owned() + &runner(host, "by-triple"), "by-triple"),
    ] {
        project.file(".cargo/config.toml", config);
        cargo(&["run", "--bin=game", "--features=shader-runtime/hot-reload", "--", "two words"]);
        let expected = take_seen();
        assert!([word, "from the script"].iter().all(|it| format!("{expected:?}").contains(it)));
        let _daemon = watch(&project, &["two words"]);
        assert_eq!(take_seen(), expected);
    }
}
