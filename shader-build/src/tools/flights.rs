//! Keeps two equal runs from starting at once.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use shader_cache::Hash;

use super::cores::Cores;
use super::invocation::Outcome;
use crate::model::problem::Problem;

/// How many jobs one thread may have set aside while each waits for a run. Each holds its text.
const MAX_SET_ASIDE: usize = 4;

type Answer = Result<Outcome, Problem>;

thread_local! {
    static SET_ASIDE: Cell<usize> = const { Cell::new(0) };
}

/// The runs that are under way, and those that ended in a refusal, which no cache keeps.
#[derive(Default)]
pub struct Flights(Mutex<HashMap<Hash, Arc<OnceLock<Answer>>>>);

impl Flights {
    /// What `run` gives, or what it gave to whoever came first with this key.
    pub fn join(&self, key: Hash, run: impl FnOnce() -> Answer) -> Answer {
        let mut flights = self.0.lock().unwrap();
        let is_first = !flights.contains_key(&key);
        let flight = flights.entry(key).or_default().clone();
        drop(flights);
        if !is_first {
            work_until(|| flight.get().is_some());
            return Cores::lend(|| flight.wait()).clone();
        }
        let landing = Landing(&flight);
        let answer = run();
        landing.0.get_or_init(|| answer.clone());
        if !matches!(answer, Ok(Outcome { outputs: None, .. })) {
            self.0.lock().unwrap().remove(&key);
        }
        answer
    }
}

/// Frees those who wait even if the run panics.
struct Landing<'a>(&'a OnceLock<Answer>);

impl Drop for Landing<'_> {
    fn drop(&mut self) {
        self.0.get_or_init(|| Err(Problem::new("an equal run of the compiler was broken off")));
    }
}

/// Gives the core to the build's other jobs, for as long as there are any.
fn work_until(is_over: impl Fn() -> bool) {
    let depth = SET_ASIDE.replace(SET_ASIDE.get() + 1);
    while depth < MAX_SET_ASIDE
        && !is_over()
        && rayon_core::yield_now() == Some(rayon_core::Yield::Executed)
    {}
    SET_ASIDE.set(depth);
}
