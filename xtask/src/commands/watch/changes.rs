//! Gathering events into one round: at once for a save, and after a pause for a burst.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::EventKind;
use notify::event::ModifyKind;

use super::watched::{Interest, POLL_INTERVAL, Watched};

/// One save is a few events that lie closer together than this.
const AFTER_SAVE: Duration = Duration::from_millis(3);
/// For a branch switch, or a save that has emptied or moved its file and not yet written it.
const AFTER_BURST: Duration = Duration::from_millis(150);
/// A file that is written without end must not hold the others back.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub enum Message {
    Event { event: notify::Result<notify::Event>, is_polled: bool },
    Stop,
}

#[derive(Default)]
pub struct Changes {
    pub manifest: bool,
    pub folders: bool,
    pub rust: bool,
    paths: HashSet<PathBuf>,
}

impl Changes {
    /// Returns whether the event matters.
    fn add(
        &mut self,
        event: notify::Result<notify::Event>,
        is_polled: bool,
        watched: &Watched,
    ) -> bool {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // A poller reports an unreadable path at every look, and goes on with the others.
            Err(_) if is_polled => return false,
            _ => {
                (self.manifest, self.folders) = (true, true);
                return true;
            }
        };
        let is_touch =
            matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let mut matters = false;
        for path in event.paths {
            match watched.interest(&path) {
                Some(Interest::Source) => {}
                Some(Interest::Manifest) => self.manifest = true,
                Some(Interest::Rust) => self.rust = true,
                Some(Interest::Folder) if !is_touch => self.folders = true,
                _ => continue,
            }
            self.paths.insert(path);
            matters = true;
        }
        matters
    }

    fn pause(&self, is_polled: bool) -> Duration {
        let is_written = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
        if self.paths.len() == 1 && !self.folders && self.paths.iter().all(is_written) {
            AFTER_SAVE
        } else if is_polled {
            POLL_INTERVAL + AFTER_BURST
        } else {
            AFTER_BURST
        }
    }
}

/// Sleeps until something has changed and settled. Gives nothing when it is time to stop.
pub fn wait(messages: &Receiver<Message>, watched: &Watched) -> Option<Changes> {
    let mut changes = Changes::default();
    let (mut first, mut deadline) = (None, None::<Instant>);
    loop {
        let message = match deadline {
            None => messages.recv().ok()?,
            Some(deadline) => {
                match messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                    Err(RecvTimeoutError::Timeout) => return Some(changes),
                    message => message.ok()?,
                }
            }
        };
        let Message::Event { event, is_polled } = message else { return None };
        if changes.add(event, is_polled, watched) {
            let now = Instant::now();
            let latest = *first.get_or_insert(now) + LONGEST_WAIT;
            if now > latest {
                return Some(changes);
            }
            deadline = Some(now + changes.pause(is_polled));
        }
    }
}
