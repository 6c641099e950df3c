//! Which folders to watch, and which of their events matter.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Duration;

use notify::{EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use shader_build::driver::{absolute, classify};

use super::changes::Message;
use crate::failure::Failure;
use crate::output::Output;
use crate::workspace::Member;

pub const POLL_INTERVAL: Duration = Duration::from_millis(200);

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
    folders: BTreeMap<PathBuf, bool>,
    /// Where a new file can be a new shader.
    shader_dirs: Vec<PathBuf>,
    rust_dirs: Vec<PathBuf>,
    out_dirs: Vec<PathBuf>,
    manifests: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    ancestors: HashSet<PathBuf>,
}

impl Watched {
    pub fn new(members: &[Member], probed: &[PathBuf], rust_dirs: Vec<PathBuf>) -> Self {
        let mut watched = Self { rust_dirs: rust_dirs.clone(), ..Self::default() };
        let mut trees = rust_dirs;
        for Member { project, out_dir, .. } in members {
            watched.out_dirs.push(out_dir.clone());
            watched.manifests.extend(project.manifest.clone());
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
            watched.files.insert(absolute(path));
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

    pub fn interest(&self, path: &Path) -> Option<Interest> {
        let name = path.file_name()?.to_string_lossy();
        let is_under = |dir: &PathBuf| {
            let is_visible =
                |inner: &Path| inner.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
            let is_output = self
                .out_dirs
                .iter()
                .any(|out_dir| out_dir.starts_with(dir) && path.starts_with(out_dir));
            path.strip_prefix(dir).is_ok_and(is_visible) && !is_output
        };
        let is_with_shaders = self.shader_dirs.iter().any(is_under);
        if self.manifests.contains(path) {
            Some(Interest::Manifest)
        } else if self.files.contains(path) || (is_with_shaders && classify(&name).is_some()) {
            Some(Interest::Source)
        } else if self.ancestors.contains(path) || (is_with_shaders && path.is_dir()) {
            Some(Interest::Folder)
        } else {
            (name.ends_with(".rs") && self.rust_dirs.iter().any(is_under)).then_some(Interest::Rust)
        }
    }
}

pub struct Watcher {
    sender: Sender<Message>,
    is_polling: bool,
    output: Output,
    watched: Watched,
    active: Option<Box<dyn notify::Watcher>>,
}

impl Watcher {
    pub fn new(sender: Sender<Message>, is_polling: bool, output: Output) -> Self {
        Self { sender, is_polling, output, watched: Watched::default(), active: None }
    }

    pub fn watched(&self) -> &Watched {
        &self.watched
    }

    /// Returns whether it began anew, which `anew` forces: a folder that was replaced has the same
    /// path, but its watch is dead.
    pub fn watch(&mut self, watched: Watched, anew: bool) -> Result<bool, Failure> {
        let anew = anew || watched.folders != self.watched.folders;
        self.watched = watched;
        if anew {
            let started = self.start().or_else(|error| {
                if std::mem::replace(&mut self.is_polling, true) {
                    return Err(error);
                }
                self.output
                    .warning(format!("cannot watch for events ({error}), so files are polled"));
                self.start()
            });
            self.active =
                Some(started.map_err(|error| format!("cannot watch the shaders: {error}"))?);
        }
        Ok(anew)
    }

    fn start(&self) -> notify::Result<Box<dyn notify::Watcher>> {
        let (sender, is_polling) = (self.sender.clone(), self.is_polling);
        let handler =
            move |event| drop(sender.send(Message::Event { event, is_polled: is_polling }));
        // Without the mask, our own reading would wake us.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher: Box<dyn notify::Watcher> = match is_polling {
            // A mount's clock may be coarse, so contents are compared too.
            true => Box::new(PollWatcher::new(
                handler,
                config.with_poll_interval(POLL_INTERVAL).with_compare_contents(true),
            )?),
            false => Box::new(RecommendedWatcher::new(handler, config)?),
        };
        for (folder, is_tree) in &self.watched.folders {
            let mode =
                if *is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            match watcher.watch(folder, mode) {
                // The watch on the folder above hears of one that has just gone.
                Err(error)
                    if folder.exists()
                        && (*is_tree || matches!(error.kind, notify::ErrorKind::MaxFilesWatch)) =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok(watcher)
    }
}
