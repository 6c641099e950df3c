//! The game's process, together with all that it starts.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use shared_child::SharedChild;

/// How long a game has to save and end, once it is asked to.
const GRACE: Duration = Duration::from_secs(10);
/// How long its children have after that.
const GRACE_OF_CHILDREN: Duration = Duration::from_secs(1);
const LOOK_INTERVAL: Duration = Duration::from_millis(20);
const SLOW_LOOK_INTERVAL: Duration = Duration::from_millis(500);

/// It is killed if the daemon is.
pub struct Family {
    first: SharedChild,
    members: system::Members,
    /// The first process is a runner, which may end before the game that it started.
    has_runner: bool,
}

impl Family {
    pub fn spawn(command: &mut Command, has_runner: bool) -> io::Result<Self> {
        let (first, members) = system::spawn(command)?;
        Ok(Self { first: SharedChild::new(first)?, members, has_runner })
    }

    pub fn id(&self) -> u32 {
        self.first.id()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.first.try_wait(), Ok(None))
    }

    /// Waits for the first process.
    pub fn wait(&self) -> io::Result<ExitStatus> {
        self.first.wait()
    }

    pub fn wait_for_children(&self) {
        while !self.members.are_gone() {
            thread::sleep(SLOW_LOOK_INTERVAL);
        }
    }

    /// Passes on the signal that the daemon got, if it got one. Returns whether they could be asked.
    pub fn ask_to_end(&self, signal: Option<i32>) -> bool {
        self.members.ask_to_end(signal)
    }

    /// Gives them time if they were asked to end, kills the rest, and returns when all are gone.
    pub fn await_end(&self, was_asked: bool) {
        if was_asked {
            wait_until(GRACE, || !self.is_running());
            let grace = if self.has_runner { GRACE } else { GRACE_OF_CHILDREN };
            wait_until(grace, || self.members.are_gone());
        }
        // One of them may start another just as it is killed.
        wait_until(GRACE, || {
            self.kill();
            !self.is_running() && self.members.are_gone()
        });
    }

    pub fn kill(&self) {
        self.members.kill();
        self.first.kill().ok();
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: i32) {
        self.members.signal(signal);
    }
}

fn wait_until(longest: Duration, is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + longest;
    while !is_done() && Instant::now() < deadline {
        thread::sleep(LOOK_INTERVAL);
    }
}
