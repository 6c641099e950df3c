//! Finding changes where the system tells of none.
//!
//! A mount's clock may be coarse and its `stat` stale, so contents are compared. notify's own
//! poller would read every file of a folder for that, a game's assets among them.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shader_cache::Hash;

use super::watched::Watched;

pub const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// More than any source may have.
const MAX_READ: u64 = 32 << 20;

/// Each path that is there, with the hash of a file that can be read.
pub struct Poller(HashMap<PathBuf, Option<Hash>>);

impl Poller {
    pub fn new(watched: &Watched) -> Self {
        let mut poller = Self(HashMap::new());
        poller.look(watched);
        poller
    }

    /// The paths that have come, gone or changed since the last look.
    pub fn look(&mut self, watched: &Watched) -> Vec<PathBuf> {
        let mut paths: HashSet<_> = watched.known_files.iter().cloned().collect();
        for tree in &watched.trees {
            paths.insert(tree.clone());
            list(tree, watched, &mut HashSet::from_iter(tree.canonicalize()), &mut paths);
        }
        let seen = paths.into_iter().filter_map(|path| {
            let hash = path.metadata().ok()?.is_file().then(|| hash_of(&path)).flatten();
            Some((path, hash))
        });
        let mut old = std::mem::replace(&mut self.0, seen.collect());
        let changed = self.0.iter().filter(|(path, hash)| old.remove(*path) != Some(**hash));
        let changed: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
        changed.into_iter().chain(old.into_keys()).collect()
    }
}

fn list(dir: &Path, watched: &Watched, links: &mut HashSet<PathBuf>, paths: &mut HashSet<PathBuf>) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
        let is_new_folder = match kind.is_symlink() {
            true => path.is_dir() && path.canonicalize().is_ok_and(|real| links.insert(real)),
            false => kind.is_dir(),
        };
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if is_new_folder && !is_hidden && !path.join("CACHEDIR.TAG").exists() {
            list(&path, watched, links, paths);
        } else if !is_new_folder && watched.file_interest(&path).is_some() {
            paths.insert(path);
        }
    }
}

fn hash_of(path: &Path) -> Option<Hash> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MAX_READ).read_to_end(&mut bytes).ok()?;
    Some(Hash::of(&bytes))
}
