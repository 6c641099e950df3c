//! The team cache. A server that fails or falls behind is given up on, with one warning.

mod server;

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use shader_cache::Remote;

use server::{Server, variable};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const UPLOADERS: usize = 16;
/// Each answer earns the server this much more of our time, beyond the timeout. With 16 requests
/// at once, one that takes 400 ms over each just keeps up.
const TIME_PER_ANSWER: Duration = Duration::from_millis(25);

pub struct Client {
    shared: Arc<Shared>,
    may_write: bool,
}

struct Shared {
    server: Server,
    timeout: Duration,
    state: Mutex<State>,
    uploaded: Condvar,
}

#[derive(Default)]
struct State {
    has_given_up: bool,
    fault: Option<String>,
    has_warned: bool,
    /// When the time that the server has earned runs out.
    deadline: Option<Instant>,
    uploads: VecDeque<(String, Vec<u8>)>,
    uploaders: usize,
}

impl Client {
    pub fn new(address: &str) -> Result<Self, String> {
        let may_write = match variable("SHADER_CACHE_REMOTE_WRITE").as_deref() {
            None | Some("0" | "false") => false,
            Some("1" | "true") => true,
            Some(_) => return Err("SHADER_CACHE_REMOTE_WRITE must be 1 or 0".into()),
        };
        let timeout =
            variable("SHADER_CACHE_REMOTE_TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), |seconds| {
                let seconds =
                    seconds.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
                seconds
                    .map(Duration::from_secs_f64)
                    .ok_or("SHADER_CACHE_REMOTE_TIMEOUT must be seconds, up to 3600")
            })?;
        let server = Server::new(address, timeout, UPLOADERS)?;
        let shared = Shared { server, timeout, state: Mutex::default(), uploaded: Condvar::new() };
        Ok(Self { shared: Arc::new(shared), may_write })
    }
}

impl State {
    fn give_up(&mut self, reason: &str) {
        self.has_given_up = true;
        self.uploads.clear();
        self.fault.get_or_insert_with(|| format!("is not used, because {reason}"));
    }

    fn credit(&mut self) {
        self.deadline = self.deadline.map(|deadline| deadline + TIME_PER_ANSWER);
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn upload_all(&self) {
        let mut state = self.state();
        while let Some((name, body)) = state.uploads.pop_front() {
            drop(state);
            let result = self.server.put(&name, &body);
            state = self.state();
            if let Err(reason) = result {
                state.give_up(&reason);
            }
            state.credit();
        }
        state.uploaders -= 1;
        self.uploaded.notify_all();
    }
}

impl Remote for Client {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        let mut state = self.shared.state();
        if Instant::now()
            > *state.deadline.get_or_insert_with(|| Instant::now() + self.shared.timeout)
        {
            state.give_up("it is too slow");
        }
        if state.has_given_up {
            return None;
        }
        drop(state);
        let body = self.shared.server.get(name);
        let mut state = self.shared.state();
        state.credit();
        body.unwrap_or_else(|reason| {
            state.give_up(&reason);
            None
        })
    }

    fn begin(&self) {
        self.shared.state().deadline = None;
    }

    fn put(&self, name: &str, body: Vec<u8>) {
        let mut state = self.shared.state();
        if !self.may_write || state.has_given_up {
            return;
        }
        state.uploads.push_back((name.to_owned(), body));
        let shared = self.shared.clone();
        if state.uploaders < UPLOADERS
            && thread::Builder::new().spawn(move || shared.upload_all()).is_ok()
        {
            state.uploaders += 1;
        }
    }

    // Its other entries may be whole, and a build that writes will replace this one.
    fn reject(&self, name: &str) {
        self.shared
            .state()
            .fault
            .get_or_insert_with(|| format!("gave a damaged entry for {name}, which was not used"));
    }

    fn finish(&self) -> Option<String> {
        let mut state = self.shared.state();
        state.deadline = Some(Instant::now() + self.shared.timeout);
        while state.uploaders > 0 && !state.has_given_up {
            match state
                .deadline
                .and_then(|deadline| deadline.checked_duration_since(Instant::now()))
            {
                Some(left) => state = self.shared.uploaded.wait_timeout(state, left).unwrap().0,
                None => state.give_up("it is too slow"),
            }
        }
        state.deadline = None;
        let fault = state.fault.clone().filter(|_| !state.has_warned)?;
        state.has_warned = true;
        Some(format!("the remote cache at {} {fault}", self.shared.server.name))
    }
}
