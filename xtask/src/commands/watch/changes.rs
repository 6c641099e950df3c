//! What the events since the last round say has changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use notify::event::ModifyKind;
use notify::{ErrorKind, EventKind};

use super::watched::{Interest, Watched};

#[derive(Default)]
pub struct Changes {
    pub manifest: bool,
    pub folders: bool,
    pub rust: bool,
    /// By each name that the build reads them by, so a file with two names counts as two.
    paths: HashSet<PathBuf>,
}

impl Changes {
    /// Returns whether the event matters.
    pub fn add_event(&mut self, event: notify::Result<notify::Event>, watched: &Watched) -> bool {
        match event {
            Ok(event) if !event.need_rescan() => {
                let is_touch = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
                self.add_paths(event.paths, is_touch, watched)
            }
            // Each new watch would meet this loop of links or closed folder again, without end.
            Err(error)
                if !error.paths.is_empty() && !matches!(error.kind, ErrorKind::MaxFilesWatch) =>
            {
                false
            }
            _ => {
                (self.manifest, self.folders) = (true, true);
                true
            }
        }
    }

    /// Returns whether any of them matters. A folder that is only touched does not.
    pub fn add_paths(&mut self, paths: Vec<PathBuf>, is_touch: bool, watched: &Watched) -> bool {
        let mut matters = false;
        for path in paths {
            match watched.interest(&path) {
                Some(Interest::Source) => {}
                Some(Interest::Manifest) => self.manifest = true,
                Some(Interest::Rust) => self.rust = true,
                Some(Interest::Folder) if !is_touch => self.folders = true,
                Some(Interest::PackageFolder) if !is_touch => {
                    (self.manifest, self.folders) = (true, true);
                }
                _ => continue,
            }
            match watched.names(&path) {
                [] => drop(self.paths.insert(path)),
                names => self.paths.extend(names.iter().cloned()),
            }
            matters = true;
        }
        matters
    }

    /// The file, if all that has happened is that one was written.
    pub fn one_save(&self) -> Option<&Path> {
        let path = self.paths.iter().next().filter(|_| self.paths.len() == 1 && !self.folders)?;
        path.metadata().is_ok_and(|file| file.len() > 0).then_some(path)
    }
}
