//! Telling from a `stat` that a file has not changed.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    modified: Duration,
    /// The inode's change time, which no program can set back. Elsewhere, the creation time.
    changed: Duration,
    inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().unwrap_or(0);
            (Duration::new(seconds, metadata.ctime_nsec() as u32), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (since_epoch(metadata.created().unwrap_or(UNIX_EPOCH)), 0);
        let modified = metadata.modified().map_or(Duration::MAX, since_epoch);
        Self { size: metadata.len(), modified, changed, inode }
    }

    /// Whether any write after `moment` must give another stamp. A file that was written in the
    /// clock's current tick can be written again in that tick, so it has to be read to be known.
    pub fn is_settled_at(&self, moment: SystemTime) -> bool {
        let last = self.modified.max(self.changed);
        // Whole seconds betray a coarse clock: FAT's ticks every two.
        let coarse = self.modified.subsec_millis().is_multiple_of(10)
            && self.modified.subsec_nanos().is_multiple_of(1_000_000);
        let tick = Duration::from_millis(if coarse { 3000 } else { 50 });
        last.saturating_add(tick) < since_epoch(moment)
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}
