//! Threads: deep enough for naga, and no more than cargo's jobserver allows.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock, Mutex, Once};
use std::thread::{self, JoinHandle};
use std::{io, mem};

use jobserver::{Acquired, Client};
use rayon_core::{ThreadBuilder, ThreadPoolBuilder};

use crate::model::problem::Problem;

/// Unoptimised naga takes about 40 KiB for each arm of an `else if`. Only touched pages cost memory.
pub const STACK_SIZE: usize = 64 << 20;

// SAFETY: the descriptors that the environment names are checked to be pipes, and claimed once.
static JOBSERVER: LazyLock<Option<Client>> =
    LazyLock::new(|| unsafe { Client::from_env_ext(true) }.client.ok());

/// Threads that wait for a token, and threads that run.
#[derive(Default)]
struct Crew {
    waiting: Vec<ThreadBuilder>,
    running: Vec<JoinHandle<()>>,
}

impl Crew {
    fn start_one(&mut self, token: Option<Acquired>) -> io::Result<()> {
        let Some(worker) = self.waiting.pop() else { return Ok(()) };
        let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            worker.run();
            drop(token);
        })?;
        self.running.push(thread);
        Ok(())
    }
}

/// Runs `work` in a rayon pool of up to `threads`. One starts on this process's own token, and
/// each of the others when the jobserver grants one, so a busy build never waits for a token.
pub fn run<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T, Problem> {
    let (mut work, mut result) = (Some(work), None);
    try_run(threads, &mut || result = work.take().map(|work| work()))
        .map_err(|error| Problem::new(format!("cannot start a thread: {error}")))?;
    Ok(result.expect("the work was done"))
}

/// Runs `work` in a pool of threads that mostly wait, and so take no tokens. Where the system
/// refuses so many, it runs in the caller's pool.
pub fn run_wide(threads: usize, work: impl FnOnce() + Send) {
    match ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

fn try_run(threads: usize, work: &mut (dyn FnMut() + Send)) -> io::Result<()> {
    let crew = Arc::new(Mutex::new(Crew::default()));
    let enlist = |worker| {
        crew.lock().unwrap().waiting.push(worker);
        Ok(())
    };
    let pool = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(enlist).build();
    let pool = pool.map_err(io::Error::other)?;
    crew.lock().unwrap().start_one(None)?;

    // Where the system refuses a further thread, the others do its share.
    let granter = match &*JOBSERVER {
        Some(jobserver) if threads > 1 => {
            let crew = crew.clone();
            let granter = jobserver.clone().into_helper_thread(move |token| {
                if let Ok(token) = token {
                    crew.lock().unwrap().start_one(Some(token)).ok();
                }
            })?;
            (1..threads).for_each(|_| granter.request_token());
            Some(granter)
        }
        _ => {
            (1..threads).try_for_each(|_| crew.lock().unwrap().start_one(None)).ok();
            None
        }
    };
    // A caller that is itself in a rayon pool would start that pool's other jobs while it waits,
    // each a build within this one. A plain thread only waits.
    let waited = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || pool.install(work)).map(|it| it.join())
    });
    drop((granter, pool));
    // Tokens must be back before the process exits.
    let running = mem::take(&mut crew.lock().unwrap().running);
    running.into_iter().for_each(|thread| drop(thread.join()));
    waited?.unwrap_or_else(|payload| panic::resume_unwind(payload));
    Ok(())
}

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Turns a panic in a compiler into a problem of the one shader, and keeps it off the terminal.
pub fn guarded<T, E: From<Problem>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    silence_guarded_panics();
    let outer = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(outer);
    result.unwrap_or_else(|payload| Err(problem_of(&*payload).into()))
}

fn silence_guarded_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
}

fn problem_of(payload: &dyn Any) -> Problem {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let problem = Problem::new(format!("the compiler panicked: {text}"));
    problem.note("this is a fault in shader-build or in a library that it uses")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_in_a_pool_of_its_own_starts_nothing_else_meanwhile() {
        thread_local!(static IS_WITHIN: Cell<bool> = const { Cell::new(false) });
        let build = |_| {
            assert!(!IS_WITHIN.replace(true));
            run(1, || thread::sleep(std::time::Duration::from_millis(20))).unwrap();
            IS_WITHIN.set(false);
        };
        let callers = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        callers.install(|| crate::parallel::map(0..4, build));
    }

    #[test]
    fn a_panic_becomes_a_problem() {
        let result: Result<(), Problem> = guarded(|| panic!("at arm {}", 7));
        assert_eq!(result.unwrap_err().message, "the compiler panicked: at arm 7");
    }
}
