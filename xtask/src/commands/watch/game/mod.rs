//! `watch --run`: building and running the game beside the daemon.

mod choice;
mod environment;

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use cargo_metadata::{Message, Package};
use shader_build::driver::{Shader, restart_reasons};
use shared_child::SharedChild;

use crate::output::Output;
pub use choice::Choice;

/// Dropping it stops the game, and cargo if that is running.
pub struct Game {
    runner: Arc<Runner>,
    worker: Option<JoinHandle<()>>,
}

struct Runner {
    package: Package,
    cargo_arguments: Vec<String>,
    arguments: Vec<OsString>,
    output: Output,
    state: Mutex<State>,
}

/// What cargo built.
struct Program {
    path: PathBuf,
    /// Where build scripts said that libraries are.
    linked_paths: Vec<PathBuf>,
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
    pub fn new(choice: Choice, arguments: Vec<OsString>, output: Output) -> Self {
        let Choice { package, cargo_arguments } = choice;
        let runner =
            Runner { package, cargo_arguments, arguments, output, state: Mutex::default() };
        Self { runner: Arc::new(runner), worker: None }
    }

    pub fn name(&self) -> &str {
        &self.runner.package.name
    }

    /// Stops the game and cargo for good, from any thread.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let runner = self.runner.clone();
        move || runner.stop()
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
        self.runner.stop();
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
    fn stop(&self) {
        let mut state = self.state.lock().unwrap();
        state.is_stopping = true;
        if let Some(cargo) = &state.cargo {
            stop_with_children(cargo);
        }
        state.stop_game();
    }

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
                Err(error) => {
                    self.output.warning(format!("cannot run {}: {error}", self.package.name))
                }
                Ok(None) if !state.is_stopping => {
                    let rest = if state.game.is_some() {
                        "the old game keeps running"
                    } else {
                        "waiting for an edit"
                    };
                    self.output
                        .status("Failed", &format!("to build {}; {rest}", self.package.name));
                }
                Ok(_) => {}
            }
        }
    }

    /// The program, unless the Rust does not compile.
    fn build(&self) -> io::Result<Option<Program>> {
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
        let (mut path, mut linked_paths) = (None, Vec::new());
        for message in messages.map_while(Result::ok) {
            match message {
                Message::CompilerArtifact(artifact) => path = artifact.executable.or(path),
                Message::BuildScriptExecuted(script) => {
                    let bare =
                        |path: &str| PathBuf::from(path.split_once('=').map_or(path, |it| it.1));
                    linked_paths.extend(script.linked_paths.iter().map(|it| bare(it.as_str())));
                }
                _ => {}
            }
        }
        let status = cargo.wait();
        self.state.lock().unwrap().cargo = None;
        let path = status?.success().then_some(path).flatten();
        Ok(path.map(|path| Program { path: path.into(), linked_paths }))
    }

    fn start(self: &Arc<Self>, program: &Program, shaders: Vec<Vec<Shader>>) -> io::Result<()> {
        let variables = environment::of(&self.package, &program.path, &program.linked_paths);
        let program = program.path.as_path();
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
        command.args(&self.arguments).envs(variables);
        if self.output.is_json {
            command.stdout(io::stderr());
        }
        let game = state.game.insert(Arc::new(SharedChild::spawn(&mut command)?)).clone();
        state.running = shaders;
        self.output.status("Running", &format!("{} (process {})", self.package.name, game.id()));
        let runner = self.clone();
        thread::spawn(move || {
            let status = game.wait();
            let was_current =
                runner.state.lock().unwrap().game.take_if(|current| Arc::ptr_eq(current, &game));
            if let (Some(_), Ok(status)) = (was_current, status) {
                runner.output.status(
                    "Stopped",
                    &format!("{} ({status}); the next save starts it again", runner.package.name),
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
