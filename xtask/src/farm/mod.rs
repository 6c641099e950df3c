//! A build farm: runs of outside compilers on a server that speaks Bazel's Remote Execution API.
//!
//! Each thread of the build that needs a run joins one `queue` and waits. It is then either given a
//! core of this machine, or the result from a worker. What the cores cannot get to soon is gathered
//! into batches, and each batch is one `action` of the API. Whatever goes wrong with an action, its
//! runs return to the queue, so the farm can cost time but never a build.

mod action;
pub mod blobs;
pub mod connection;
mod execution;
mod lane;
mod queue;
mod settings;

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use shader_build::session::plumbing::{Compiler, Farm, Finished, Invocation};
use tokio::task::AbortHandle;

use self::action::Run;
use self::connection::Connection;
use self::queue::{Queue, Tally, Turn};
pub use self::settings::Login;
use self::settings::{EXECUTOR, Settings};
use crate::output::Output;

/// How often the queue is looked at, while it has work. Runs that arrive meanwhile form batches.
const TICK: Duration = Duration::from_millis(20);
/// A server commonly allows a hundred calls at once on a connection.
const ACTIONS_PER_CONNECTION: usize = 64;

pub struct Client(Arc<Shared>);

struct Shared {
    connection: Connection,
    settings: Settings,
    queue: Mutex<Queue>,
    /// Hears when a run joins the queue.
    joined: Condvar,
    /// For each action that is under way, by its number.
    tasks: Mutex<HashMap<u64, AbortHandle>>,
}

impl Client {
    /// It connects only once it has something to send.
    pub fn new(address: &str) -> Result<Self, String> {
        let settings = Settings::from_environment()?;
        let connections = settings.limits.actions.div_ceil(ACTIONS_PER_CONNECTION);
        let connection =
            Connection::new(EXECUTOR, address, Login::from_environment()?, connections)?;
        let (queue, (joined, tasks)) = (Queue::new(settings.limits).into(), Default::default());
        let shared = Arc::new(Shared { connection, settings, queue, joined, tasks });
        let watched = shared.clone();
        let started = thread::Builder::new().spawn(move || dispatch(&watched));
        started.map_err(|error| format!("cannot start a thread: {error}"))?;
        Ok(Self(shared))
    }

    /// Ends a build: drops the actions that nobody waits for, and says how the farm did.
    pub fn finish(&self, output: &Output) {
        let (tally, fault) = self.0.queue().finish(Instant::now());
        self.0.abort_forgotten();
        let (name, [sent, received]) = (&self.0.connection.name, self.0.connection.take_traffic());
        if let Some(reason) = fault {
            output.warning(format!(
                "the build farm at {name} failed some runs, which were made elsewhere: {reason}"
            ));
        }
        if tally.actions > 0 {
            let Tally { there, here, actions, round_trips, work, .. } = tally;
            let [each, working] = [round_trips, work].map(|it| (it / actions).as_secs_f64());
            let (all, sent, received) = (there + here, sent / 1000, received / 1000);
            let text = format!(
                "{there} of {all} runs in {actions} actions of {each:.2}s ({working:.2}s compiling), \
                 {sent} kB sent, {received} kB received"
            );
            output.status("Farmed", &text);
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.0.queue().is_closed = true;
        self.0.joined.notify_all();
    }
}

/// Sends batches for as long as the client lives.
fn dispatch(shared: &Arc<Shared>) {
    loop {
        let is_idle = |queue: &mut Queue| queue.is_empty() && !queue.is_closed;
        drop(shared.joined.wait_while(shared.queue(), is_idle));
        thread::sleep(TICK);
        let mut queue = shared.queue();
        if queue.is_closed {
            return;
        }
        for (number, runs) in queue.tick(Instant::now()) {
            let own = shared.clone();
            let task = shared.connection.runtime.spawn(async move {
                let answer = execution::execute(&own.connection, &own.settings, &runs).await;
                own.queue().answer(number, answer, Instant::now());
            });
            shared.tasks.lock().unwrap().insert(number, task.abort_handle());
        }
        drop(queue);
        shared.abort_forgotten();
    }
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap()
    }

    /// To hang up is how a client tells the server that it has lost interest.
    fn abort_forgotten(&self) {
        let queue = self.queue();
        let mut tasks = self.tasks.lock().unwrap();
        tasks.extract_if(|number, _| !queue.awaits(*number)).for_each(|(_, task)| task.abort());
    }
}

/// A core of this machine, which is free again even if the run panics.
struct Core<'a> {
    shared: &'a Shared,
    run: &'a Run,
    since: Instant,
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.shared.queue().release(self.run.compiler.tool, self.since.elapsed());
    }
}

impl Farm for Client {
    fn begin(&self, cores: usize) -> usize {
        self.0.queue().begin(cores)
    }

    fn run(
        &self,
        compiler: &Arc<Compiler>,
        invocation: &Invocation,
        accept: &mut dyn FnMut(Finished) -> bool,
        run_here: &mut dyn FnMut(),
    ) {
        let run = Arc::new(Run { compiler: compiler.clone(), invocation: invocation.clone() });
        let (turn, turns) = mpsc::channel();
        self.0.queue().join(run.clone(), turn.clone(), Instant::now());
        self.0.joined.notify_one();
        while let Ok(Turn::Done(finished)) = turns.recv() {
            if accept(finished) {
                return;
            }
            self.0.queue().reject(run.clone(), turn.clone(), Instant::now());
        }
        let _core = Core { shared: &self.0, run: &run, since: Instant::now() };
        run_here();
    }
}
