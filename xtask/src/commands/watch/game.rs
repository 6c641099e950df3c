//! `watch --run`: building and running the game beside the daemon.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use cargo_metadata::{DependencyKind, Message, Package};
use shader_build::driver::{Shader, restart_reasons};
use shared_child::SharedChild;

use crate::cli::WatchArgs;
use crate::failure::Failure;
use crate::output::Output;
use crate::workspace::{self, Member};

/// Dropping it stops the game, and cargo if that is running.
pub struct Game {
    runner: Arc<Runner>,
    worker: Option<JoinHandle<()>>,
}

struct Runner {
    name: String,
    folder: PathBuf,
    cargo_arguments: Vec<OsString>,
    arguments: Vec<OsString>,
    output: Output,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    game: Option<Arc<SharedChild>>,
    cargo: Option<Arc<SharedChild>>,
    /// Each package's shaders, as the running game was built with them.
    running: Vec<Vec<Shader>>,
    /// Those of the build that is to come, if one is.
    wanted: Option<Vec<Vec<Shader>>>,
    is_building: bool,
    is_stopping: bool,
}

impl Game {
    pub fn new(args: &WatchArgs, members: &[Member], output: Output) -> Result<Self, Failure> {
        let settings = &args.build.settings;
        let metadata = workspace::metadata(settings.packages.manifest_path.as_deref())?;
        let with_shaders: Vec<_> =
            members.iter().filter_map(|member| member.package.as_ref()).collect();
        let package = choose_package(args, &with_shaders, &metadata.packages)?;

        let mut cargo =
            vec!["build", "--message-format=json-render-diagnostics", "--package", &package.name];
        let runtime = package
            .dependencies
            .iter()
            .find(|it| it.name == "shader-runtime" && it.kind == DependencyKind::Normal);
        let runtime = runtime.ok_or_else(|| {
            format!("`{}` must depend on shader-runtime to hot-reload", package.name)
        })?;
        let hot_reload = format!("{}/hot-reload", runtime.rename.as_ref().unwrap_or(&runtime.name));
        for features in settings.features.iter().chain([&hot_reload]) {
            cargo.extend(["--features", features]);
        }
        cargo.extend(settings.all_features.then_some("--all-features"));
        cargo.extend(settings.no_default_features.then_some("--no-default-features"));
        cargo.extend(args.game.release.then_some("--release"));
        cargo.extend(choose_target(args, package)?);
        cargo.extend(["--manifest-path", package.manifest_path.as_str()]);
        let runner = Runner {
            name: package.name.to_string(),
            folder: package.manifest_path.parent().unwrap_or(&package.manifest_path).into(),
            cargo_arguments: cargo.into_iter().map(OsString::from).collect(),
            arguments: args.game.args.clone(),
            output,
            state: Mutex::default(),
        };
        Ok(Self { runner: Arc::new(runner), worker: None })
    }

    /// Where an edit may mend a game that does not compile.
    pub fn sources(&self) -> Vec<PathBuf> {
        ["src", "examples"].map(|folder| self.runner.folder.join(folder)).into()
    }

    /// After a change, rebuilds the game if it is not running, or cannot run these shaders.
    pub fn follow(&mut self, shaders: Vec<&[Shader]>, has_changed: bool) {
        let mut state = self.runner.state.lock().unwrap();
        let pairs = state.running.iter().zip(&shaders).filter(|_| has_changed);
        let reasons: Vec<_> = pairs.flat_map(|(built, now)| restart_reasons(built, now)).collect();
        if !has_changed || (state.game.is_some() && !state.is_building && reasons.is_empty()) {
            return;
        }
        reasons.iter().for_each(|reason| self.runner.output.status("Rebuilding", reason));
        state.wanted = Some(shaders.into_iter().map(<[_]>::to_vec).collect());
        if !std::mem::replace(&mut state.is_building, true) {
            let runner = self.runner.clone();
            self.worker = Some(thread::spawn(move || runner.work()));
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let mut state = self.runner.state.lock().unwrap();
        state.is_stopping = true;
        if let Some(cargo) = &state.cargo {
            stop_with_children(cargo);
        }
        state.stop_game();
        drop(state);
        self.worker.take().map(JoinHandle::join);
    }
}

impl State {
    fn stop_game(&mut self) {
        if let Some(game) = self.game.take() {
            game.kill().and_then(|()| game.wait()).ok();
        }
    }
}

impl Runner {
    fn work(self: Arc<Self>) {
        loop {
            let mut state = self.state.lock().unwrap();
            let Some(shaders) = state.wanted.take().filter(|_| !state.is_stopping) else {
                state.is_building = false;
                return;
            };
            drop(state);
            let started = self
                .build()
                .and_then(|built| built.map(|program| self.start(&program, shaders)).transpose());
            let state = self.state.lock().unwrap();
            match started {
                Err(error) => self.output.warning(format!("cannot run {}: {error}", self.name)),
                Ok(None) if !state.is_stopping => {
                    let rest = if state.game.is_some() {
                        "the old game keeps running"
                    } else {
                        "waiting for an edit"
                    };
                    self.output.status("Failed", &format!("to build {}; {rest}", self.name));
                }
                Ok(_) => {}
            }
        }
    }

    /// The program, unless the Rust does not compile.
    fn build(&self) -> io::Result<Option<PathBuf>> {
        let mut command = crate::commands::cargo();
        command.args(&self.cargo_arguments).stdin(Stdio::null()).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let cargo = {
            let mut state = self.state.lock().unwrap();
            if state.is_stopping {
                return Ok(None);
            }
            state.cargo.insert(Arc::new(SharedChild::spawn(&mut command)?)).clone()
        };
        let messages = cargo
            .take_stdout()
            .into_iter()
            .flat_map(|out| Message::parse_stream(BufReader::new(out)));
        let programs = messages.map_while(Result::ok).filter_map(|message| match message {
            Message::CompilerArtifact(artifact) => artifact.executable,
            _ => None,
        });
        let program = programs.last();
        let status = cargo.wait();
        self.state.lock().unwrap().cargo = None;
        Ok(status?.success().then_some(program).flatten().map(PathBuf::from))
    }

    fn start(self: &Arc<Self>, program: &Path, shaders: Vec<Vec<Shader>>) -> io::Result<()> {
        let mut state = self.state.lock().unwrap();
        let still_fits = state.game.is_some()
            && state
                .running
                .iter()
                .zip(&shaders)
                .all(|(built, now)| restart_reasons(built, now).is_empty());
        if state.is_stopping || still_fits {
            return Ok(());
        }
        state.stop_game();
        // Windows cannot link over a program that runs, so a copy runs there.
        let copy = program.with_extension("watched.exe");
        let program = if cfg!(windows) {
            std::fs::copy(program, &copy).map(|_| copy.as_path())?
        } else {
            program
        };
        let mut command = Command::new(program);
        command.args(&self.arguments).env("CARGO_MANIFEST_DIR", &self.folder);
        if self.output.is_json {
            command.stdout(io::stderr());
        }
        let game = state.game.insert(Arc::new(SharedChild::spawn(&mut command)?)).clone();
        state.running = shaders;
        self.output.status("Running", &format!("{} (process {})", self.name, game.id()));
        let runner = self.clone();
        thread::spawn(move || {
            let status = game.wait();
            let was_current =
                runner.state.lock().unwrap().game.take_if(|current| Arc::ptr_eq(current, &game));
            if let (Some(_), Ok(status)) = (was_current, status) {
                runner.output.status(
                    "Stopped",
                    &format!("{} ({status}); the next save starts it again", runner.name),
                );
            }
        });
        Ok(())
    }
}

/// Cargo leads a process group on Unix. On Windows its own job object takes rustc with it.
fn stop_with_children(cargo: &SharedChild) {
    #[cfg(unix)]
    if let Ok(None) = cargo.try_wait() {
        // SAFETY: it takes no pointers, and the group is the one that we started.
        unsafe { libc::killpg(cargo.id() as libc::pid_t, libc::SIGKILL) };
    }
    cargo.kill().ok();
}

fn is_target(args: &WatchArgs, target: &cargo_metadata::Target) -> bool {
    match (&args.game.example, &args.game.bin) {
        (Some(name), _) => target.is_example() && target.name == *name,
        (_, name) => target.is_bin() && name.as_ref().is_none_or(|name| target.name == *name),
    }
}

/// One that has shaders itself or, failing that, depends on one that has.
fn choose_package<'a>(
    args: &WatchArgs,
    with_shaders: &[&'a Package],
    all: &'a [Package],
) -> Result<&'a Package, Failure> {
    let can_run = |package: &&Package| package.targets.iter().any(|target| is_target(args, target));
    let mut games: Vec<_> = with_shaders.iter().copied().filter(can_run).collect();
    if games.is_empty() {
        let uses_shaders = |package: &&Package| {
            package
                .dependencies
                .iter()
                .any(|dependency| with_shaders.iter().any(|it| it.name == dependency.name.as_str()))
        };
        games = all.iter().filter(uses_shaders).filter(can_run).collect();
    }
    match games[..] {
        [game] => Ok(game),
        [] => Err("no package with shaders has such a program to run; name one with `--bin` or `--example`".into()),
        _ => {
            let names: Vec<_> = games.iter().map(|package| package.name.as_str()).collect();
            Err(format!("choose the game with `-p` or `--bin`: {}", names.join(", ")).into())
        }
    }
}

fn choose_target<'a>(args: &WatchArgs, package: &'a Package) -> Result<[&'a str; 2], Failure> {
    let names: Vec<_> = package
        .targets
        .iter()
        .filter(|it| is_target(args, it))
        .map(|it| it.name.as_str())
        .collect();
    match (&names[..], &package.default_run) {
        ([name], _) => Ok([if args.game.example.is_some() { "--example" } else { "--bin" }, name]),
        (_, Some(name)) => Ok(["--bin", name]),
        _ => Err(format!("choose the game with `--bin`: {}", names.join(", ")).into()),
    }
}
