//! Gathering events into one round: at once for a save, and after a pause for a burst.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::{ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::changes::Changes;
use super::landmarks::{LOOK_INTERVAL, Landmarks};
use super::poller::{POLL_INTERVAL, Poller};
use super::watched::Watched;
use crate::output::Output;

/// One save is a few events that lie closer together than this.
const AFTER_SAVE: Duration = Duration::from_millis(3);
/// For a branch switch, or a save that has emptied or moved its file and not yet written it.
const AFTER_BURST: Duration = Duration::from_millis(150);
/// A file that is written without end must not hold the others back.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub enum Message {
    Event(notify::Result<notify::Event>),
    /// A game on the network wants the shaders of another platform.
    Platform,
    Stop,
}

pub struct Watcher {
    sender: Sender<Message>,
    messages: Receiver<Message>,
    output: Output,
    watched: Watched,
    /// Kept for the events that it sends.
    events: Option<RecommendedWatcher>,
    poller: Option<Poller>,
    landmarks: Landmarks,
}

impl Watcher {
    pub fn new(
        (sender, messages): (Sender<Message>, Receiver<Message>),
        watched: Watched,
        polls: bool,
        output: Output,
    ) -> Self {
        let poller = polls.then(|| Poller::new(&watched));
        let (nothing, events, landmarks) = Default::default();
        let mut watcher =
            Self { sender, messages, output, watched: nothing, events, poller, landmarks };
        watcher.watch(watched, true);
        watcher
    }

    /// Returns whether it began anew, which `anew` forces: a folder that was replaced has the same
    /// path, but its watch is dead. What changed before then is not told of.
    pub fn watch(&mut self, watched: Watched, anew: bool) -> bool {
        let anew = anew
            || watched.folders != self.watched.folders
            || watched.far_links != self.watched.far_links;
        self.watched = watched;
        if anew {
            self.landmarks = Landmarks::new(&self.watched);
        }
        if anew && self.poller.is_none() {
            let started = self.start().inspect_err(|error| {
                let message = format!("cannot watch for events ({error}), so files are polled");
                self.output.warning(message);
            });
            self.events = started.ok();
            self.poller = self.events.is_none().then(|| Poller::new(&self.watched));
        }
        anew
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let sender = self.sender.clone();
        // Without the mask, our own reading would wake us.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = config.with_follow_symlinks(false);
        let mut watcher =
            RecommendedWatcher::new(move |event| drop(sender.send(Message::Event(event))), config)?;
        for (folder, is_tree) in &self.watched.folders {
            let mode =
                if *is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            match watcher.watch(folder, mode) {
                // The watch on the folder above hears of one that has just gone.
                Err(error)
                    if folder.exists()
                        && (*is_tree || matches!(error.kind, ErrorKind::MaxFilesWatch)) =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok(watcher)
    }

    /// Sleeps until something has changed and settled, or until `due` if nothing has. Gives nothing
    /// when it is time to stop.
    pub fn wait(&mut self, due: Option<Instant>) -> Option<Changes> {
        let mut changes = Changes::default();
        let (mut first, mut deadline) = (None, due);
        let interval = if self.poller.is_some() { POLL_INTERVAL } else { LOOK_INTERVAL };
        let mut next_look = Instant::now() + interval;
        loop {
            let end = deadline.map_or(next_look, |deadline| deadline.min(next_look));
            let message = self.messages.recv_timeout(end.saturating_duration_since(Instant::now()));
            let was_timeout = message.is_err();
            let mut matters = match message {
                Ok(Message::Event(event)) => changes.add_event(event, &self.watched),
                Ok(Message::Platform) => {
                    changes.manifest = true;
                    true
                }
                Err(RecvTimeoutError::Timeout) => false,
                _ => return None,
            };
            // Only by looking again does the poller know that files have settled.
            if Instant::now() >= next_look || (was_timeout && self.poller.is_some()) {
                let mut paths = self.landmarks.look();
                paths.extend(self.poller.iter_mut().flat_map(|it| it.look(&self.watched)));
                matters |= changes.add_paths(paths, false, &self.watched);
                next_look = Instant::now() + interval;
            }
            let now = Instant::now();
            if matters {
                let pause = if changes.one_save().is_some() { AFTER_SAVE } else { AFTER_BURST };
                deadline = Some((now + pause).min(*first.get_or_insert(now) + LONGEST_WAIT));
            }
            // Events that are queued belong to this round, unless they never end.
            let is_quiet = was_timeout || first.is_some_and(|first| now > first + LONGEST_WAIT);
            if is_quiet && deadline.is_some_and(|deadline| deadline <= now) {
                return Some(changes);
            }
        }
    }
}
