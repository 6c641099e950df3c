//! A package with one shader, its daemon, and games in this process that follow it over HTTP.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use shader_build::session::plumbing::published_record;
use shader_runtime::reload::{Origin, Watcher};
use shader_runtime::{Interface, InterfaceParts, Target};
use test_kit::Project;

pub const LIT: &str = "
const TINT = 0.25;
const GAIN = 2.0;
struct Material { color: vec4f, roughness: f32 }
@group(0) @binding(0) var<uniform> material: Material;
@fragment fn main() -> @location(0) vec4f { return material.color * TINT * GAIN * 1.5; }
";
pub const TOKEN: &str = "a-token-of-this-test";

/// The limit is only there to end a test that has failed.
#[track_caller]
pub fn await_that<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let mut looks = (0..30_000).inspect(|_| std::thread::sleep(Duration::from_millis(20)));
    looks.find_map(|_| look()).expect("it never came about")
}

pub struct Package {
    pub project: Project,
    /// What the game's bindings would embed.
    pub facts: &'static str,
}

impl Package {
    pub fn new(settings: &str) -> Self {
        let manifest = format!(
            "[package]\nname = 'game'\nedition = '2024'\n[package.metadata.shaders]\n{settings}"
        );
        let project =
            Project::new().file("Cargo.toml", manifest).file("src/main.rs", "fn main() {}");
        let built = project.file("shaders/lit.wgsl", LIT).build().assert_ok();
        let facts = published_record(built.shader("lit"), &built.out_dir).unwrap().facts.leak();
        Self { project, facts }
    }

    /// Saves the shader with `from` replaced by `to`.
    pub fn save(&self, from: &str, to: &str) {
        self.project.file("draft", LIT.replace(from, to));
        fs::rename(self.project.path("draft"), self.project.path("shaders/lit.wgsl")).unwrap();
    }

    pub fn watch(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-shader"));
        command.arg("watch").args(flags).current_dir(self.project.path(""));
        command.env("SHADER_CACHE_DIR", self.project.path("cache"));
        command.env("SHADER_RELOAD_DIR", self.project.path("reload"));
        for name in
            ["SHADER_RELOAD_URL", "SHADER_RELOAD_TOKEN", "SHADER_CACHE_REMOTE", "CARGO_TARGET_DIR"]
        {
            command.env_remove(name);
        }
        command
    }

    /// Returns after the first round.
    pub fn start(&self, watch: &mut Command) -> Daemon {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let log = self.project.path(&format!("log{}", COUNT.fetch_add(1, Ordering::Relaxed)));
        let file = File::create(&log).unwrap();
        watch.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        let mut daemon = Daemon { process: watch.spawn().unwrap(), log };
        daemon.says("1 shader: ");
        daemon
    }

    pub fn serve(&self, flags: &[&str]) -> Daemon {
        self.start(self.watch(&["--serve=0"]).args(flags))
    }

    /// A game that was built on another machine.
    pub fn game(&self, url: &str, token: &str) -> Watcher {
        self.game_of("game", url, token)
    }

    pub fn game_of(&self, package_name: &'static str, url: &str, token: &str) -> Watcher {
        let origin =
            Origin { package: "/elsewhere", package_name, shader: "lit", facts: self.facts };
        let parts = InterfaceParts {
            name: "lit",
            origin,
            entry_points: &[],
            groups: &[],
            immediates: &[],
            overrides: &[],
            wgpu_features: &[],
            usages: &[],
        };
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap();
        // SAFETY: only the standard library reads variables here, under its own lock. No name is
        // looked up, which C would do.
        unsafe {
            std::env::set_var("SHADER_RELOAD_URL", url);
            std::env::set_var("SHADER_RELOAD_TOKEN", token);
        }
        Watcher::new(Target::Wgsl, &[&Interface::new(parts)])
    }
}

/// Dropping it kills it.
pub struct Daemon {
    process: Child,
    log: PathBuf,
}

impl Daemon {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    pub fn says(&mut self, text: &str) {
        await_that(|| {
            let (has_ended, log) = (self.process.try_wait().unwrap().is_some(), self.log());
            assert!(
                log.contains(text) || !(has_ended || log.contains("waiting for an edit")),
                "{log}"
            );
            log.contains(text).then_some(())
        });
    }

    /// Such as `127.0.0.1:7423`.
    pub fn address(&self) -> String {
        let log = self.log();
        log.split_once("shaders at http://").unwrap().1.lines().next().unwrap().to_owned()
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    /// Sends a request's first line and its headers. Gives the status and the whole answer.
    pub fn ask(&self, line: &str, headers: &[&str]) -> (u16, String) {
        let mut stream = TcpStream::connect(self.address()).unwrap();
        let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer).into_owned();
        (answer.split(' ').nth(1).unwrap().parse().unwrap(), answer)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// The text of the next change.
#[track_caller]
pub fn next_change(game: &mut Watcher) -> String {
    String::from_utf8_lossy(await_that(|| game.poll().pop()).bytes()).into_owned()
}

/// The next error, before which nothing may change.
#[track_caller]
pub fn next_error(game: &mut Watcher) -> String {
    let old = game.status().error().map(str::to_owned);
    await_that(|| {
        assert_eq!(game.poll(), []);
        game.status().error().filter(|new| Some(*new) != old.as_deref()).map(str::to_owned)
    })
}
