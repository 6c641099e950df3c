//! Where a path really leads.
//!
//! The system tells of a change under the folder that really holds the file, and in the letter case
//! that is on disk. A shader may name the same file through links, and in another case.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows before it takes them for a loop.
const MAX_DEPTH: usize = 40;

/// A path without its letter case. Where the case does count, taking two files for one costs only a
/// round that finds nothing to do.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key(PathBuf);

impl Key {
    pub fn of(path: &Path) -> Self {
        Self(path.to_string_lossy().to_lowercase().into())
    }

    /// The rest of the path, if it is `folder` or lies under it.
    pub fn under(&self, folder: &Self) -> Option<&Path> {
        self.0.strip_prefix(&folder.0).ok()
    }
}

#[derive(Default)]
pub struct Resolver {
    folders: HashMap<PathBuf, PathBuf>,
    /// Each link that a path has led through, where it really is.
    pub links: BTreeSet<PathBuf>,
}

impl Resolver {
    /// Where a file is or, if some of the way is missing, where it would be.
    pub fn file(&mut self, path: &Path) -> PathBuf {
        self.resolve(path, false, 0)
    }

    pub fn folder(&mut self, path: &Path) -> PathBuf {
        self.resolve(path, true, 0)
    }

    fn resolve(&mut self, path: &Path, is_folder: bool, depth: usize) -> PathBuf {
        if let Some(known) = self.folders.get(path) {
            return known.clone();
        }
        let real = match (path.parent(), path.components().next_back()) {
            (Some(parent), Some(Component::ParentDir)) => {
                let below = self.resolve(parent, true, depth);
                below.parent().unwrap_or(&below).to_owned()
            }
            (Some(parent), Some(name)) => {
                let above = self.resolve(parent, true, depth);
                let here = above.join(name);
                match fs::read_link(&here) {
                    Ok(target) if depth < MAX_DEPTH => {
                        self.links.insert(here);
                        self.resolve(&above.join(target), is_folder, depth + 1)
                    }
                    // Asking costs too much for each of a thousand files. Beyond ASCII, macOS also
                    // has two ways to encode one letter.
                    _ if !is_folder && name.as_os_str().is_ascii() => here,
                    _ => as_on_disk(here),
                }
            }
            _ => as_on_disk(path.to_owned()),
        };
        if is_folder {
            self.folders.insert(path.to_owned(), real.clone());
        }
        real
    }

    /// The real folders that hold all that lies under `dir`: its own, and each that a link leads to.
    pub fn trees(&mut self, dir: &Path) -> Vec<PathBuf> {
        let mut trees = vec![self.folder(dir)];
        let mut unlisted = trees.clone();
        while let Some(folder) = unlisted.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                if is_hidden || kind.is_file() || path.join("CACHEDIR.TAG").exists() {
                    continue;
                }
                // A link that leads nowhere may become a folder.
                let real = if kind.is_symlink() { self.folder(&path) } else { path };
                if kind.is_dir() {
                    unlisted.push(real);
                } else if !real.is_file() && !trees.iter().any(|tree| is_visible_in(tree, &real)) {
                    trees.push(real.clone());
                    unlisted.push(real);
                }
            }
        }
        trees
    }
}

pub fn is_visible(inner: &Path) -> bool {
    inner.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."))
}

fn is_visible_in(tree: &Path, path: &Path) -> bool {
    path.strip_prefix(tree).is_ok_and(is_visible)
}

fn as_on_disk(path: PathBuf) -> PathBuf {
    path.canonicalize().unwrap_or(path)
}
