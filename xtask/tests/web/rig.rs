//! The example game, and the triangle as a package of a user, built for the web.
//!
//! They are built into this workspace's own target folder and with the same features of wgpu, so
//! that all they depend on is compiled once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use test_kit::repository;
use toml_edit::{Array, DocumentMut, value};

pub const TRIPLE: &str = "wasm32-unknown-unknown";

/// What the README has the user write, and `cargo shader init` adds.
const TRIANGLE: &str = r#"
[package]
name = "triangle-page"
edition = "2024"

[dependencies]
pollster = "0.4"
shader-runtime = { workspace = true, features = ["wgpu-31"] }
wgpu = "31"
winit = "0.30"

[build-dependencies]
shader-build.workspace = true

[package.metadata.shaders]
targets = ["wgsl"]
"#;

pub struct Rig {
    root: PathBuf,
    scratch: TempDir,
    /// Every rig uses the same folder, so that cargo can reuse what it built there.
    _turn: File,
}

impl Rig {
    pub fn new() -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pages");
        fs::create_dir_all(&root).unwrap();
        let turn = File::create(root.join("turn")).unwrap();
        turn.lock().unwrap();
        let rig = Self { root, scratch: tempfile::tempdir().unwrap(), _turn: turn };

        let mut workspace: DocumentMut = read("Cargo.toml").parse().unwrap();
        workspace["workspace"]["members"] = value(Array::from_iter(["triangle"]));
        for (_, dependency) in
            workspace["workspace"]["dependencies"].as_table_mut().unwrap().iter_mut()
        {
            if let Some(path) = dependency.get("path").and_then(|path| path.as_str()) {
                dependency["path"] = value(repository(path).to_str().unwrap());
            }
        }
        let manual = read("docs/web.md");
        let for_the_web = manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
        for (path, text) in [
            ("Cargo.toml", workspace.to_string()),
            ("Cargo.lock", read("Cargo.lock")),
            ("triangle/Cargo.toml", format!("{TRIANGLE}{for_the_web}")),
            ("triangle/build.rs", "fn main() { shader_build::compile(); }".into()),
            ("triangle/src/main.rs", read("conformance/examples/triangle.rs")),
        ] {
            rig.write(path, &text);
        }
        rig.save("", "");
        rig
    }

    fn write(&self, path: &str, text: &str) {
        let (draft, path) = (self.root.join("draft"), self.root.join(path));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, text).unwrap();
        fs::rename(draft, path).unwrap();
    }

    /// Saves the triangle's shader with `from` replaced by `to`.
    pub fn save(&self, from: &str, to: &str) {
        let source = read("conformance/shaders/triangle.wgsl");
        assert!(source.contains(from), "the shader no longer has `{from}`");
        self.write("triangle/shaders/triangle.wgsl", &source.replacen(from, to, 1));
    }

    /// The command line, in the triangle's package.
    pub fn watch(&self, flags: &[&str]) -> Running {
        // The repository's own runner is a command of its workspace, which the copy is not in.
        let mut build = Command::new(env!("CARGO"));
        build.args(["build", "--package=page-runner", "--features=generator"]);
        let built = build
            .current_dir(repository(""))
            .env("CARGO_TARGET_DIR", target_dir())
            .output()
            .unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        let path = std::env::var_os("PATH").unwrap();
        let path = [target_dir().join("debug")].into_iter().chain(std::env::split_paths(&path));

        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-shader"));
        command.args(["watch", "--out-dir"]).arg(self.scratch.path().join("out")).args(flags);
        command.env("PATH", std::env::join_paths(path).unwrap());
        command.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "page-runner");
        self.start(command.current_dir(self.root.join("triangle")))
    }

    /// Cargo, in the checkout.
    pub fn cargo(&self, arguments: &[&str]) -> Running {
        self.start(Command::new(env!("CARGO")).args(arguments).current_dir(repository("")))
    }

    fn start(&self, command: &mut Command) -> Running {
        let (file, log) = tempfile::NamedTempFile::new_in(&self.scratch).unwrap().keep().unwrap();
        command
            .env("CARGO_TARGET_DIR", target_dir())
            .env("SHADER_CACHE_DIR", self.scratch.path().join("cache"))
            .env("SHADER_RELOAD_DIR", self.scratch.path().join("published"))
            .env("SHADER_RELOAD_TOKEN", "a-token-of-this-test")
            .env_remove("SHADER_RELOAD_URL");
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        Running { process: command.spawn().unwrap(), log }
    }
}

fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

fn target_dir() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// Whether a program that was built for the web holds each of the traces of hot reload.
pub fn traces_of_reload(program: &str) -> [bool; 4] {
    let path = target_dir().join(TRIPLE).join("debug").join(program).with_extension("wasm");
    let bytes = fs::read(path).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    ["SHADER_RELOAD_URL", "Authorization", "a-token-of-this-test", "EntryPoints\t"]
        .map(|it| text.contains(it))
}

/// Dropping it kills it.
pub struct Running {
    process: Child,
    log: PathBuf,
}

impl Running {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Waits for a line with `lead`, and gives the word that follows that.
    #[track_caller]
    pub fn word_after(&mut self, lead: &str) -> String {
        loop {
            let (has_ended, log) = (self.process.try_wait().unwrap().is_some(), self.log());
            let lines = &log[..log.rfind('\n').unwrap_or(0)];
            if let Some((_, rest)) = lines.split_once(lead) {
                return rest.split_whitespace().next().unwrap().to_owned();
            }
            assert!(!has_ended && !log.contains(" Failed ") && !log.contains(" Stopped "), "{log}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
