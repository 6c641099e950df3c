//! The command line, run as a program.

mod build;
mod cache;
#[cfg(all(feature = "farm", unix))]
mod farm;
mod features;
mod game_process;
mod histories;
mod init;
mod libraries;
mod out_dir;
mod reflect;
#[cfg(feature = "remote")]
mod remote;
mod watch;
mod watch_paths;
mod watch_run;
mod without_cargo;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Child, Command};

use serde_json::Value;
use test_kit::Project;

const TARGETS: &str = "--targets=spirv,msl,hlsl,glsl-es,wgsl";

fn fragment(shade: impl std::fmt::Display) -> String {
    format!("@fragment\nfn main() -> @location(0) vec4f {{\n    return vec4f(f32({shade}));\n}}\n")
}

/// A package that cargo accepts, with `count` shaders named `s0`, `s1` and so on.
fn package(count: usize) -> Project {
    let project = Project::new().file("src/main.rs", "fn main() {}\n");
    (0..count).for_each(|number| {
        drop(project.file(&format!("shaders/s{number}.wgsl"), fragment(number)))
    });
    project
}

/// A workspace of libraries, each with its name, the rest of its manifest, and no shaders yet.
fn workspace(members: &[(&str, &str)]) -> Project {
    let names: Vec<_> = members.iter().map(|(name, _)| name).collect();
    let root = format!("[workspace]\nmembers = {names:?}\nresolver = \"3\"");
    let project = Project::new().file("Cargo.toml", root);
    for (name, rest) in members {
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}");
        project
            .file(&format!("{name}/Cargo.toml"), manifest)
            .file(&format!("{name}/src/lib.rs"), "");
    }
    project
}

/// Our program in the project's folder, with the project's own cache.
fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-shader"));
    command
        .args(arguments)
        .current_dir(project.path(""))
        .env("SHADER_CACHE_DIR", project.path("cache"));
    command
        .env("SHADER_RELOAD_DIR", project.path("reload"))
        .env_remove("SHADER_CACHE_REMOTE")
        .env_remove("SHADER_REMOTE_EXECUTOR")
        .env_remove("CARGO_TARGET_DIR");
    command
}

/// The cargo that runs the tests. Under Wine it is another than the one that built them.
fn cargo() -> std::ffi::OsString {
    std::env::var_os("CARGO").unwrap_or(env!("CARGO").into())
}

#[cfg(feature = "remote")]
fn without_proxies(command: &mut Command) -> &mut Command {
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command
}

/// Makes a symbolic link at a path in the project.
fn link(project: &Project, target: &str, at: &str) {
    test_kit::unix::symlink(target, project.path(at));
}

/// Sends a signal, such as `INT`, to a process that the test started.
fn signal(process: u32, name: &str) {
    let mut shell = Command::new("sh");
    Ran::of(shell.args(["-c", "kill -s \"$0\" \"$1\"", name, &process.to_string()])).exits(0);
}

/// The limit is only there to end a test that has failed.
#[track_caller]
fn await_that(mut is_so: impl FnMut() -> bool) {
    let mut looks = (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(20)));
    assert!(looks.any(|_| is_so()), "it never came about");
}

struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    fn lines(&self, reason: &str) -> Vec<Value> {
        let lines = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["reason"] == reason).collect()
    }

    /// Compiled, cached and failed.
    fn counts(&self) -> [u64; 3] {
        let finished = &self.lines("finished")[0];
        ["compiled", "cached", "failed"].map(|name| finished[name].as_u64().unwrap())
    }
}

fn run(project: &Project, arguments: &[&str]) -> Ran {
    Ran::of(&mut command(project, arguments))
}

fn json(project: &Project, arguments: &[&str]) -> Ran {
    Ran::of(command(project, arguments).arg("--message-format=json"))
}

/// Every visible file under a folder.
fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                tree(&entry.path())
                    .into_iter()
                    .map(|(path, bytes)| (format!("{name}/{path}"), bytes)),
            );
        } else if !name.starts_with('.') {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// A process that ends with its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
