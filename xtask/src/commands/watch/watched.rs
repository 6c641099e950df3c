//! Which folders to watch, and which of their events matter.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use shader_build::driver::classify;

use super::scope::Scope;
use crate::workspace::Member;

/// Why a path matters.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    Source,
    Manifest,
    Rust,
    /// A folder that holds some of the others, which may have come, gone or been renamed.
    Folder,
}

#[derive(Default)]
pub struct Watched {
    /// Editors save by renaming, so only folders are watched. `true` takes in those below.
    pub folders: BTreeMap<PathBuf, bool>,
    /// Where a new file can be a new shader.
    shader_dirs: Vec<PathBuf>,
    rust_dirs: Vec<PathBuf>,
    out_dirs: Vec<PathBuf>,
    manifests: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    ancestors: HashSet<PathBuf>,
}

impl Watched {
    pub fn new<'a>(scope: &Scope, probed: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut trees = scope.rust_dirs.clone();
        let manifests = scope.manifests.iter().cloned().collect();
        let mut watched = Self { rust_dirs: trees.clone(), manifests, ..Self::default() };
        for Member { project, out_dir, .. } in &scope.members {
            watched.out_dirs.push(out_dir.clone());
            let (files, dirs): (Vec<_>, Vec<_>) =
                project.inputs.iter().cloned().partition(|input| input.is_file());
            watched.files.extend(files);
            trees.extend(
                dirs.iter().chain(&project.include).chain(project.packages.values()).cloned(),
            );
            watched.shader_dirs.extend(dirs);
        }
        for path in probed {
            // A save through a link changes only the file that it points to.
            watched.files.extend(path.is_symlink().then(|| path.canonicalize().ok()).flatten());
            watched.files.insert(path.clone());
        }
        let is_in_tree =
            |path: &Path| trees.iter().any(|tree| path != tree && path.starts_with(tree));
        for path in watched.files.iter().chain(&watched.manifests).chain(&trees) {
            for ancestor in path.ancestors().skip(usize::from(!trees.contains(path))) {
                if !watched.ancestors.insert(ancestor.to_owned()) {
                    break;
                }
            }
            // The folder above hears of a path that is removed, or made again.
            if !is_in_tree(path)
                && let Some(above) = path.ancestors().skip(1).find(|folder| folder.is_dir())
            {
                watched.folders.entry(above.to_owned()).or_insert(false);
            }
        }
        let roots = trees.iter().filter(|tree| tree.is_dir() && !is_in_tree(tree));
        watched.folders.extend(roots.map(|tree| (tree.clone(), true)));
        watched
    }

    /// The files that matter wherever they are.
    pub fn known_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.manifests)
    }

    /// The folders in which a new file may matter.
    pub fn trees(&self) -> impl Iterator<Item = &PathBuf> {
        self.shader_dirs.iter().chain(&self.rust_dirs)
    }

    pub fn interest(&self, path: &Path) -> Option<Interest> {
        let is_folder = || {
            self.ancestors.contains(path) || (self.is_in(&self.shader_dirs, path) && path.is_dir())
        };
        self.file_interest(path).or_else(|| is_folder().then_some(Interest::Folder))
    }

    pub fn file_interest(&self, path: &Path) -> Option<Interest> {
        let name = path.file_name()?.to_string_lossy();
        if self.manifests.contains(path) {
            Some(Interest::Manifest)
        } else if self.files.contains(path)
            || (classify(&name).is_some() && self.is_in(&self.shader_dirs, path))
        {
            Some(Interest::Source)
        } else {
            (name.ends_with(".rs") && self.is_in(&self.rust_dirs, path)).then_some(Interest::Rust)
        }
    }

    /// Whether one of `dirs` holds `path`, which is neither hidden nor our own output.
    fn is_in(&self, dirs: &[PathBuf], path: &Path) -> bool {
        let is_visible =
            |inner: &Path| inner.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
        dirs.iter().any(|dir| {
            let is_output =
                |out_dir: &PathBuf| out_dir.starts_with(dir) && path.starts_with(out_dir);
            path.strip_prefix(dir).is_ok_and(is_visible) && !self.out_dirs.iter().any(is_output)
        })
    }
}
