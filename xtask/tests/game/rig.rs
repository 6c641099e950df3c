//! A copy of the example game, with the real daemon watching it and the real game drawing it.
//!
//! The copy is built into this workspace's own target folder, so wgpu is not built again.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use test_kit::repository;
use toml_edit::{Array, DocumentMut, value};

/// The binary of the checkout's own game keeps its name.
const PACKAGE: &str = "reloaded-game";

/// The folder of the copy of its library. Cargo tells the two apart only by their paths.
const LIBRARY: &str = "lighting";

pub struct Rig {
    root: PathBuf,
    scratch: TempDir,
    /// Every rig uses the same folder, so that cargo can reuse what it built there.
    _turn: File,
}

impl Rig {
    pub fn new() -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(PACKAGE);
        fs::create_dir_all(&root).unwrap();
        let turn = File::create(root.join("turn")).unwrap();
        turn.lock().unwrap();
        let rig = Self { root, scratch: tempfile::tempdir().unwrap(), _turn: turn };
        let _ = fs::remove_dir_all(rig.path(""));
        let _ = fs::remove_dir_all(rig.root.join(LIBRARY));
        copy(&repository("example-game"), &rig.path(""));
        copy(&repository("example-lighting"), &rig.root.join(LIBRARY));
        fs::copy(repository("Cargo.lock"), rig.root.join("Cargo.lock")).unwrap();

        edit_toml(&rig.path("Cargo.toml"), &rig.path("Cargo.toml"), |game| {
            game["package"]["name"] = value(PACKAGE);
            game["package"]["default-run"] = value(PACKAGE);
            game["dependencies"]["example-lighting"]["path"] = value(format!("../{LIBRARY}"));
        });
        edit_toml(&repository("Cargo.toml"), &rig.root.join("Cargo.toml"), |root| {
            root["workspace"]["members"] = value(Array::from_iter(["game", LIBRARY]));
            let dependencies = root["workspace"]["dependencies"].as_table_mut().unwrap();
            for (_, dependency) in dependencies.iter_mut() {
                if let Some(path) = dependency.get("path").and_then(|path| path.as_str()) {
                    dependency["path"] = value(repository(path).to_str().unwrap());
                }
            }
        });
        rig
    }

    /// A path in the game's package.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join("game").join(relative)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("CARGO_TARGET_DIR", target_dir())
            .env("SHADER_CACHE_DIR", self.scratch.path().join("cache"))
            .env("SHADER_RELOAD_DIR", self.scratch.path().join("published"))
            .env("CARGO_NET_OFFLINE", "true")
            .env("WGPU_BACKEND", "vulkan");
        command
    }

    /// Builds the game with these cargo features, and gives its binary.
    pub fn build(&self, features: &str) -> PathBuf {
        let mut cargo = self.command(env!("CARGO"));
        let output = cargo.args(["build", "--features", features]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        target_dir().join("debug").join(PACKAGE).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// Starts `cargo shader watch`, and waits for its first round.
    pub fn daemon(&self) -> Daemon {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-shader"));
        command.args(["watch", "--message-format", "json", "--out-dir"]);
        let mut daemon = Daemon(Process::start(command.arg(self.scratch.path().join("out"))));
        assert!(daemon.round());
        daemon
    }

    /// Starts the game with no window, and waits for its first frame. `program` may be a daemon
    /// that runs it.
    pub fn game(&self, program: &Path, before: &[&str]) -> Game {
        let [screenshot, log] = ["frame.png", "log"].map(|name| self.scratch.path().join(name));
        let mut command = self.command(program);
        command.args(before);
        command.args(["--headless", "--stay", "--screenshot"]).arg(&screenshot);
        let process = Process::start(command.stderr(File::create(&log).unwrap()));
        let mut game = Game { process, screenshot, log };
        game.await_frame();
        game
    }

    /// Saves a file of the game's or of its library's as the checkout has it, but with `from`
    /// replaced by `to`.
    pub fn save(&self, shader: &str, from: &str, to: &str) {
        let (package, copy) = match repository("example-game/shaders").join(shader).exists() {
            true => ("example-game", self.path("")),
            false => ("example-lighting", self.root.join(LIBRARY)),
        };
        let source = fs::read_to_string(repository(package).join("shaders").join(shader)).unwrap();
        assert!(source.contains(from), "{shader} no longer has `{from}`");
        let draft = self.root.join("draft");
        fs::write(&draft, source.replacen(from, to, 1)).unwrap();
        fs::rename(draft, copy.join("shaders").join(shader)).unwrap();
    }

    /// Saves the sky with one colour all over, given as WGSL.
    pub fn paint_sky(&self, color: &str) {
        self.save(
            "sky.wgsl",
            "return vec4f(",
            &format!("return vec4f({color}, 1.0) + 0.0 * vec4f("),
        );
    }
}

fn target_dir() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::write(to, fs::read(from).unwrap()).unwrap();
    }
}

fn edit_toml(from: &Path, to: &Path, edit: impl FnOnce(&mut DocumentMut)) {
    let mut document = fs::read_to_string(from).unwrap().parse().unwrap();
    edit(&mut document);
    fs::write(to, document.to_string()).unwrap();
}

/// Dropping it kills it, with no chance to tidy up.
pub struct Process {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub struct Daemon(Process);

impl Daemon {
    /// Waits for the end of a round, and says whether every shader was built.
    pub fn round(&mut self) -> bool {
        let lines = self.0.lines.by_ref();
        let mut messages = lines.map(|line| line.unwrap().parse::<Value>().unwrap());
        messages.find(|it| it["reason"] == "finished").expect("the daemon goes on")["success"]
            == true
    }
}

pub struct Game {
    pub process: Process,
    screenshot: PathBuf,
    log: PathBuf,
}

impl Game {
    pub fn await_frame(&mut self) {
        assert!(self.process.lines.next().is_some(), "the game has ended:\n{}", self.log());
    }

    /// Draws one more frame.
    pub fn draw(&mut self) {
        writeln!(self.process.child.stdin.as_ref().unwrap()).unwrap();
        self.await_frame();
    }

    /// A pixel of the sky in the last frame, clear of all text.
    pub fn sky(&self) -> [u8; 3] {
        let file = BufReader::new(File::open(&self.screenshot).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        for _ in 0..40 {
            reader.next_row().unwrap();
        }
        let row = reader.next_row().unwrap().unwrap();
        let [red, green, blue, _] = row.data().as_chunks().0[480];
        [red, green, blue]
    }

    /// Draws frames until `is_done`.
    #[track_caller]
    pub fn draw_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..600 {
            self.draw();
            if is_done(self) {
                return;
            }
        }
        panic!("the sky is still {:?}, and the game says:\n{}", self.sky(), self.log());
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }
}
