//! Lets only as many of a build's threads compute as there are cores, while any number wait for runs.

use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex};

pub struct Cores {
    free: Mutex<usize>,
    freed: Condvar,
}

thread_local! {
    /// Those of which this thread holds one.
    static HELD: Cell<Option<Arc<Cores>>> = const { Cell::new(None) };
}

impl Cores {
    pub fn new(count: usize) -> Arc<Self> {
        Arc::new(Self { free: Mutex::new(count), freed: Condvar::new() })
    }

    /// Waits for a core, and does `work` on it.
    pub fn hold<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        take(self.clone());
        let _held = Held;
        work()
    }

    /// Lets another thread have this one's core, if it holds one, until `wait` returns.
    pub fn lend<T>(wait: impl FnOnce() -> T) -> T {
        let lent = give_up();
        let result = wait();
        lent.into_iter().for_each(take);
        result
    }
}

/// Frees the core even after a panic.
struct Held;

impl Drop for Held {
    fn drop(&mut self) {
        give_up();
    }
}

fn take(cores: Arc<Cores>) {
    *cores.freed.wait_while(cores.free.lock().unwrap(), |free| *free == 0).unwrap() -= 1;
    HELD.set(Some(cores));
}

fn give_up() -> Option<Arc<Cores>> {
    let cores = HELD.take()?;
    *cores.free.lock().unwrap() += 1;
    cores.freed.notify_one();
    Some(cores)
}
