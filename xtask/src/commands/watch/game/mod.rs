//! `watch --run`: building and running the game beside the daemon.

mod choice;
mod constants;
mod family;
mod program;

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use cargo_metadata::Package;
use shader_build::model::Shader;
use shader_build::session::plumbing::restart_reasons;
use shader_runtime::reload::published::variables;
use shared_child::SharedChild;

use super::serve::Server;
use crate::output::Output;
use crate::workspace;
use crate::workspace::cargo_config::CargoConfig;
pub use choice::Choice;
use family::Family;
use program::Program;

/// Windows takes 32,767 characters for one variable.
const LONGEST_VARIABLE: usize = 30_000;

/// Dropping it stops the game, and cargo if that is running.
pub struct Game {
    runner: Arc<Runner>,
    worker: Option<JoinHandle<()>>,
}

/// The part of a [`Game`] that other threads share.
pub struct Runner {
    package: Package,
    cargo_arguments: Vec<String>,
    triple: Option<&'static str>,
    arguments: Vec<OsString>,
    server: Option<Arc<Server>>,
    output: Output,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// It stays after the game has ended, for as long as any of its children runs.
    game: Option<Arc<Family>>,
    /// Once the game is to end, whether there was a way to ask it.
    was_asked: Option<bool>,
    cargo: Option<Arc<SharedChild>>,
    /// Each package's shaders, as the running game was built with them.
    running: Vec<Vec<Shader>>,
    /// Those of the build that is to come, if one is.
    wanted: Option<Vec<Vec<Shader>>>,
    is_building: bool,
    is_stopping: bool,
}

impl Game {
    pub fn new(
        choice: Choice,
        arguments: Vec<OsString>,
        server: Option<Arc<Server>>,
        output: Output,
    ) -> Self {
        let (Choice { package, cargo_arguments, triple }, state) = (choice, Mutex::default());
        let runner = Runner { package, cargo_arguments, triple, arguments, server, output, state };
        Self { runner: Arc::new(runner), worker: None }
    }

    pub fn name(&self) -> &str {
        &self.runner.package.name
    }

    pub fn runner(&self) -> Arc<Runner> {
        self.runner.clone()
    }

    /// After a change, rebuilds the game if it is not running, or cannot run these shaders.
    pub fn follow(&mut self, shaders: Vec<&[Shader]>, has_changed: bool) {
        let mut state = self.runner.state.lock().unwrap();
        let pairs = state.running.iter().zip(&shaders).filter(|_| has_changed);
        let reasons: Vec<_> = pairs.flat_map(|(built, now)| restart_reasons(built, now)).collect();
        if !has_changed || (state.is_running() && !state.is_building && reasons.is_empty()) {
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
        self.runner.stop(None);
        self.worker.take().map(JoinHandle::join);
        self.runner.end_game();
    }
}

impl State {
    fn is_running(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.is_running())
    }

    /// It is asked only once, since many games take a second Ctrl-C for leave not to save.
    fn ask_to_end(&mut self, signal: Option<i32>) {
        self.was_asked = self.was_asked.or_else(|| Some(self.game.as_ref()?.ask_to_end(signal)));
    }
}

impl Runner {
    /// Stops cargo for good, and asks the game to end. Returns whether there is a game to wait for.
    pub fn stop(&self, signal: Option<i32>) -> bool {
        let mut state = self.state.lock().unwrap();
        state.is_stopping = true;
        if let Some(cargo) = &state.cargo {
            stop_with_children(cargo);
        }
        state.ask_to_end(signal);
        state.is_running()
    }

    pub fn kill(&self) {
        self.state.lock().unwrap().game.iter().for_each(|game| game.kill());
    }

    #[cfg(unix)]
    pub fn pass_on(&self, signal: i32) {
        self.state.lock().unwrap().game.iter().for_each(|game| game.signal(signal));
    }

    /// Returns when the game and its children are gone. The lock is free meanwhile, for a Ctrl-C.
    fn end_game(&self) {
        let mut state = self.state.lock().unwrap();
        state.ask_to_end(None);
        let (game, was_asked) = (state.game.clone(), state.was_asked == Some(true));
        drop(state);
        game.inspect(|game| game.await_end(was_asked));
        self.state.lock().unwrap().game = None;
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
                    let rest = if state.is_running() {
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
        command.envs(self.url_to_build_in().map(|url| (variables::URL, url)));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let cargo = {
            let mut state = self.state.lock().unwrap();
            if state.is_stopping {
                return Ok(None);
            }
            state.cargo.insert(Arc::new(SharedChild::spawn(&mut command)?)).clone()
        };
        let program = cargo.take_stdout().and_then(|out| Program::read(BufReader::new(out)));
        let status = cargo.wait();
        self.state.lock().unwrap().cargo = None;
        Ok(status?.success().then_some(program).flatten())
    }

    /// A runner does not take our environment to a page or a phone, so the game is built with it.
    fn url_to_build_in(&self) -> Option<&str> {
        let url = self.server.as_ref()?.url();
        let is_elsewhere = self.triple.is_some() || CargoConfig::load().target().is_some();
        (is_elsewhere && std::env::var_os(variables::URL).is_none()).then_some(url)
    }

    /// Spares the user what is printed here already, or does not matter to this game.
    fn quieten(&self, command: &mut Command, program: &Program, shaders: &[Vec<Shader>]) {
        if !self.output.is_json {
            command.env(variables::SHARES_TERMINAL, "1");
        }
        let all = shaders.iter().flatten().flat_map(|shader| &shader.interface.constants);
        let all = all.map(|constant| constant.declaration.name.as_str());
        let named = program.sources().and_then(|sources| constants::named(all, &sources));
        let list = named.clone().map(|names| Vec::from_iter(names).join(","));
        let list = list.filter(|list| list.len() < LONGEST_VARIABLE);
        command.envs(list.map(|list| (variables::CONSTANTS, list)));
        if let Some(server) = &self.server {
            server.set_constants(named);
        }
    }

    fn start(self: &Arc<Self>, program: &Program, shaders: Vec<Vec<Shader>>) -> io::Result<()> {
        let state = self.state.lock().unwrap();
        let mut pairs = state.running.iter().zip(&shaders);
        let still_fits = pairs.all(|(built, now)| restart_reasons(built, now).is_empty());
        if state.is_stopping || (state.is_running() && still_fits) {
            return Ok(());
        }
        drop(state);
        // Its version and the like may have been edited since the daemon began.
        let metadata = workspace::metadata(Some(self.package.manifest_path.as_std_path())).ok();
        let package =
            metadata.as_ref().and_then(|it| workspace::package(it, &self.package.name).ok());
        self.end_game();
        let (mut command, has_runner) =
            program.command(package.unwrap_or(&self.package), self.triple)?;
        command.args(&self.arguments);
        self.quieten(&mut command, program, &shaders);
        if self.output.is_json {
            command.stdout(io::stderr());
        }

        let mut state = self.state.lock().unwrap();
        if state.is_stopping {
            return Ok(());
        }
        let named = |error: io::Error, command: &Command| {
            io::Error::new(error.kind(), format!("{}: {error}", command.get_program().display()))
        };
        let game = Family::spawn(&mut command, has_runner).map_err(|it| named(it, &command))?;
        let game = state.game.insert(Arc::new(game)).clone();
        (state.running, state.was_asked) = (shaders, None);
        self.output.status("Running", &format!("{} (process {})", self.package.name, game.id()));
        let runner = self.clone();
        thread::spawn(move || runner.see_out(&game));
        Ok(())
    }

    /// Tells of a game that ends by itself.
    fn see_out(&self, game: &Arc<Family>) {
        let status = game.wait();
        let state = self.state.lock().unwrap();
        let is_current = state.game.as_ref().is_some_and(|current| Arc::ptr_eq(current, game));
        let (Ok(status), true, None) = (status, is_current, state.was_asked) else { return };
        drop(state);
        let text = format!("{} ({status}); the next save starts it again", self.package.name);
        self.output.status("Stopped", &text);
        game.wait_for_children();
        self.state.lock().unwrap().game.take_if(|current| Arc::ptr_eq(current, game));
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
