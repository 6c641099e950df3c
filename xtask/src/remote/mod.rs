//! The team cache.
//!
//! A request that fails for a passing reason is tried a few times more. A server that still fails,
//! or falls behind, is given up on with one warning. In `watch` a background thread then asks it
//! from time to time whether it is back, so that no save waits on a server that is down.

mod bazel;
mod errors;
#[cfg(feature = "farm")]
mod grpc;
mod proxy;
mod server;

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use shader_cache::Remote;

use errors::{Kind, RequestError};
use server::Server;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// How many downloads a build has under way at once, and how many uploads.
const REQUESTS: usize = 16;
/// Each answer earns the server this much more of our time, beyond the timeout. With 16 requests
/// at once, one that takes 1.6 s over each shader just keeps up.
const TIME_PER_ANSWER: Duration = Duration::from_millis(100);
/// The pause before each retry, in milliseconds. Up to half as much again is added at random, so
/// that requests which failed together do not return together.
const RETRY_PAUSES: [u64; 4] = [100, 200, 400, 800];
/// How long `watch` leaves a failed server alone. It doubles with each failure, up to the second.
const FIRST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(30);
/// No `Retry-After` keeps `watch` away for longer.
const LONGEST_ASKED_REST: Duration = Duration::from_secs(600);
/// How many bytes of uploads `watch` keeps for a server that is down.
const MAX_BACKLOG: usize = 64 << 20;

/// One kind of server. No message from it holds a credential.
trait Backend: Send + Sync {
    /// For messages.
    fn name(&self) -> &str;

    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, RequestError>;

    fn put(&self, name: &str, body: &[u8]) -> Result<(), RequestError>;
}

pub struct Client(Arc<Shared>);

struct Shared {
    server: Box<dyn Backend>,
    timeout: Duration,
    may_write: bool,
    is_for_everything: bool,
    is_lasting: bool,
    state: Mutex<State>,
    /// Hears when an uploader ends, and when the server is given up on.
    changed: Condvar,
}

/// What the server is used for.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Use {
    Nothing,
    Reading,
    #[default]
    All,
}

#[derive(Default)]
struct State {
    used_for: Use,
    /// The first fault since the last warning.
    fault: Option<String>,
    warned: HashSet<String>,
    /// How much longer the downloads have taken than the server has earned.
    lag: Duration,
    /// When the time that it has earned for the last uploads runs out.
    deadline: Option<Instant>,
    uploads: VecDeque<(String, Vec<u8>)>,
    /// Their size.
    backlog: usize,
    uploaders: usize,
    is_recovering: bool,
    /// The last rest that the server was given, unless a whole round has gone well since.
    rest: Duration,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn switch(name: &str) -> Result<bool, String> {
    match variable(name).as_deref() {
        None | Some("0" | "false") => Ok(false),
        Some("1" | "true") => Ok(true),
        Some(_) => Err(format!("{name} must be 1 or 0")),
    }
}

impl Client {
    /// One that `is_lasting` goes back to a server that it has given up on.
    pub fn new(address: &str, is_lasting: bool) -> Result<Self, String> {
        let may_write = switch("SHADER_CACHE_REMOTE_WRITE")?;
        let is_for_everything = switch("SHADER_CACHE_REMOTE_ALL")?;
        let timeout =
            variable("SHADER_CACHE_REMOTE_TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), |seconds| {
                let seconds =
                    seconds.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
                seconds
                    .map(Duration::from_secs_f64)
                    .ok_or("SHADER_CACHE_REMOTE_TIMEOUT must be seconds, up to 3600")
            })?;
        let server: Box<dyn Backend> = match address.split_once("://") {
            #[cfg(feature = "farm")]
            Some(("grpc" | "grpcs", _)) => Box::new(grpc::ActionCache::new(address, timeout)?),
            #[cfg(not(feature = "farm"))]
            Some(("grpc" | "grpcs", _)) => {
                return Err(crate::builder::needs_farm("a grpc address in SHADER_CACHE_REMOTE"));
            }
            _ => Box::new(Server::new(address, timeout, REQUESTS)?),
        };
        let (state, changed) = Default::default();
        Ok(Self(Arc::new(Shared {
            server,
            timeout,
            may_write,
            is_for_everything,
            is_lasting,
            state,
            changed,
        })))
    }
}

impl State {
    fn note(&mut self, fault: String) {
        if !self.warned.contains(&fault) {
            self.fault.get_or_insert(fault);
        }
    }

    fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    fn queue(&mut self, name: String, body: Vec<u8>) {
        self.backlog += body.len();
        self.uploads.push_back((name, body));
    }

    fn next_upload(&mut self) -> Option<(String, Vec<u8>)> {
        self.uploads.pop_front().inspect(|(_, body)| self.backlog -= body.len())
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Sends a request until it succeeds or is not worth sending again.
    fn persist<T>(&self, request: impl Fn() -> Result<T, RequestError>) -> Result<T, RequestError> {
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            let result = request();
            let mut state = self.state();
            state.deadline = state.deadline.map(|deadline| deadline + TIME_PER_ANSWER);
            let (Err(RequestError { kind: Kind::Passing(asked), .. }), Some(pause)) =
                (&result, pauses.next())
            else {
                return result;
            };
            let jitter = RandomState::new().hash_one(()) % (pause / 2);
            let pause = Duration::from_millis(pause + jitter).max(*asked);
            if pause > state.time_left().unwrap_or(self.timeout).min(self.timeout) {
                return result;
            }
            let is_used = |state: &mut State| state.used_for > Use::Nothing;
            if !self.changed.wait_timeout_while(state, pause, is_used).unwrap().1.timed_out() {
                return result;
            }
        }
    }

    /// Stops using the server for more than `still`, unless the fault is one entry's.
    fn fail(self: &Arc<Self>, state: &mut State, fault: &RequestError, still: Use) {
        let reason = &fault.reason;
        if fault.kind == Kind::Entry {
            return state.note(format!("was not used for an entry, because {reason}"));
        }
        if state.used_for <= still {
            return;
        }
        state.used_for = still;
        let what = if still == Use::Reading { "is not written to" } else { "is not used" };
        let until = if self.is_lasting { " until it recovers" } else { "" };
        state.note(format!("{what}{until}, because {reason}"));
        self.changed.notify_all();
        if self.is_lasting && !state.is_recovering {
            let (shared, asked) = (self.clone(), fault.pause());
            state.is_recovering =
                thread::Builder::new().spawn(move || shared.recover(asked)).is_ok();
        }
    }

    fn fall_behind(self: &Arc<Self>, state: &mut State) {
        self.fail(state, &RequestError::new(Kind::Outage, "it is too slow"), Use::Nothing);
    }

    /// Waits until the server answers again, and then takes it back into use.
    fn recover(self: Arc<Self>, mut asked: Duration) {
        let probe = format!("v1-{}", shader_cache::Hash::default());
        loop {
            let mut state = self.state();
            state.rest = (state.rest * 2).clamp(FIRST_REST, LONGEST_REST);
            let rest = state.rest.max(asked.min(LONGEST_ASKED_REST));
            drop(state);
            thread::sleep(rest);
            match self.server.get(&probe) {
                Ok(_) => break,
                Err(fault) => asked = fault.pause(),
            }
        }
        let mut state = self.state();
        (state.used_for, state.is_recovering, state.deadline) = (Use::All, false, None);
        (0..state.uploads.len().min(REQUESTS)).for_each(|_| self.add_uploader(&mut state));
    }

    fn add_uploader(self: &Arc<Self>, state: &mut State) {
        let shared = self.clone();
        if state.uploaders < REQUESTS
            && thread::Builder::new().spawn(move || shared.upload_all()).is_ok()
        {
            state.uploaders += 1;
        }
    }

    fn upload_all(self: Arc<Self>) {
        let mut state = self.state();
        while state.used_for == Use::All
            && let Some((name, body)) = state.next_upload()
        {
            drop(state);
            let result = self.persist(|| self.server.put(&name, &body));
            state = self.state();
            let Err(fault) = result else { continue };
            // A login that may only read is still good for that.
            let still = if fault.kind == Kind::Refusal { Use::Reading } else { Use::Nothing };
            self.fail(&mut state, &fault, still);
            if fault.kind != Kind::Entry {
                state.queue(name, body);
            }
        }
        state.uploaders -= 1;
        self.changed.notify_all();
    }
}

impl Remote for Client {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        let (shared, started) = (&self.0, Instant::now());
        if shared.state().used_for == Use::Nothing {
            return None;
        }
        let body = shared.persist(|| shared.server.get(name));
        let mut state = shared.state();
        let body = body.inspect_err(|fault| shared.fail(&mut state, fault, Use::Nothing));
        state.lag =
            (state.lag + started.elapsed() / REQUESTS as u32).saturating_sub(TIME_PER_ANSWER);
        if state.lag > shared.timeout {
            shared.fall_behind(&mut state);
        }
        body.ok()?
    }

    fn is_for_everything(&self) -> bool {
        self.0.is_for_everything
    }

    fn takes_uploads(&self) -> bool {
        let state = self.0.state();
        let will_recover = self.0.is_lasting && state.backlog < MAX_BACKLOG;
        self.0.may_write && (state.used_for == Use::All || will_recover)
    }

    fn put(&self, name: &str, body: Vec<u8>) {
        if self.takes_uploads() {
            let mut state = self.0.state();
            state.queue(name.to_owned(), body);
            if state.used_for == Use::All {
                self.0.add_uploader(&mut state);
            }
        }
    }

    // Its other entries may be whole, and a build that writes will replace this one.
    fn reject(&self, _name: &str) {
        self.0.state().note("gave a damaged entry, which was not used".into());
    }

    fn finish(&self) -> Option<String> {
        let (shared, mut state) = (&self.0, self.0.state());
        state.deadline = Some(Instant::now() + shared.timeout);
        while state.uploaders > 0 && state.used_for == Use::All {
            match state.time_left().unwrap_or(shared.timeout) {
                Duration::ZERO => shared.fall_behind(&mut state),
                left => state = shared.changed.wait_timeout(state, left).unwrap().0,
            }
        }
        (state.deadline, state.lag) = (None, Duration::ZERO);
        if state.used_for == Use::All {
            state.rest = Duration::ZERO;
        }
        let fault = state.fault.take()?;
        state.warned.insert(fault.clone());
        Some(format!("the remote cache at {} {fault}", shared.server.name()))
    }
}
