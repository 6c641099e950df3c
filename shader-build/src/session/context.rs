//! What the jobs of one build share.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{fs, io};

use shader_cache::Store;

use super::discover::Candidate;
use super::origin::Scope;
use super::out_dir::OutDir;
use super::request::Request;
use super::state::Seen;
use crate::config::Project;
use crate::model::source::{Reader, Source, Sources, is_absent};
use crate::model::stamp::Stamp;
use crate::tools::Tools;

pub struct Context<'a> {
    pub project: &'a Project,
    pub request: &'a Request,
    pub store: &'a Store,
    pub out_dir: Option<&'a OutDir>,
    /// With an output folder.
    pub scope: Option<Scope<'a>>,
    pub tools: Tools,
    pub sources: Sources,
    pub stamps: Stamps,
    pub started: SystemTime,
}

impl Context<'_> {
    pub fn reader<'a>(&'a self, candidate: &'a Candidate) -> Reader<'a> {
        Reader::new(&self.sources, &candidate.roots, &self.project.base)
    }

    pub fn seen(&self, source: &Source) -> Seen {
        Seen {
            hash: source.hash,
            stamp: source.stamp.is_settled_at(self.started).then_some(source.stamp),
        }
    }
}

pub fn stamp_of(path: &Path) -> io::Result<Option<Stamp>> {
    match fs::metadata(path) {
        Ok(metadata) => Ok(metadata.is_file().then(|| Stamp::of(&metadata))),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// One `stat` for an import, however many shaders have it.
#[derive(Default)]
pub struct Stamps(Mutex<HashMap<PathBuf, Option<Option<Stamp>>>>);

impl Stamps {
    /// Nothing when the file cannot be looked at, and no stamp when it does not exist.
    pub fn get(&self, path: &Path) -> Option<Option<Stamp>> {
        if let Some(known) = self.0.lock().unwrap().get(path) {
            return *known;
        }
        let stamp = stamp_of(path).ok();
        self.0.lock().unwrap().insert(path.to_owned(), stamp);
        stamp
    }
}
