//! Noticing that a watched folder is no longer the one at its path.
//!
//! No event tells of it when a folder far above is renamed, or a link up there is changed. Watching
//! every folder up to the root would, on macOS, bring every event of the machine.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::watched::Watched;

pub const LOOK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(PartialEq)]
enum Identity {
    Missing,
    Link(PathBuf),
    Folder { inode: u64, created: Option<SystemTime> },
}

#[derive(Default)]
pub struct Landmarks(Vec<(PathBuf, Identity)>);

impl Landmarks {
    pub fn new(watched: &Watched) -> Self {
        let paths = watched.folders.keys().chain(&watched.far_links);
        Self(paths.map(|path| (path.clone(), identity(path))).collect())
    }

    /// The paths that have become something else since the last look.
    pub fn look(&mut self) -> Vec<PathBuf> {
        let moved = self.0.iter_mut().filter_map(|(path, known)| {
            let old = std::mem::replace(known, identity(path));
            (old != *known).then(|| path.clone())
        });
        moved.collect()
    }
}

fn identity(path: &Path) -> Identity {
    let Ok(metadata) = path.symlink_metadata() else { return Identity::Missing };
    if metadata.is_symlink() {
        return path.read_link().map_or(Identity::Missing, Identity::Link);
    }
    let inode = cfg_select! {
        unix => { std::os::unix::fs::MetadataExt::ino(&metadata) }
        _ => { 0 }
    };
    Identity::Folder { inode, created: metadata.created().ok() }
}
