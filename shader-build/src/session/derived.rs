//! Files that are made from all shaders: the bindings and the manifest.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::SystemTime;

use shader_cache::{Hash, Hasher};

use super::out_dir::{NewFile, OutDir};
use super::report::{Body, Outcome, Report};
use super::state::{self, Record, Seen};
use super::{keys, plan, pool};
use crate::model::diagnostic::Error;
use crate::model::shader::Shader;
use crate::sort::Sort;

/// Starts the names of the records that are no shader's. No shader's name does.
pub(super) const DERIVED: &str = "/";

/// What is made from a build's shaders.
#[derive(Default)]
pub struct Derived {
    /// Each with its path under the output folder. They are in pieces, so that text which several
    /// of them have, or which the maker keeps, is in memory once.
    pub files: Vec<(String, Vec<Arc<[u8]>>)>,
    /// Anything that the maker wants back when the files are still current. Only this may hold
    /// spans, so while it is empty, text that moves does not run the maker again.
    pub memo: Vec<u8>,
}

/// A shader that another build put in the output folder.
pub struct Neighbour {
    /// The shader's.
    pub name: String,
    record: Record,
}

impl Neighbour {
    /// The package that it was built for.
    pub fn package(&self) -> Option<&str> {
        self.record.origin.as_ref()?.package.as_deref()
    }

    /// None if another release of shader-build wrote it.
    pub fn shader(&self) -> Option<Shader> {
        let body = (self.record.compiler == *keys::COMPILER).then_some(&self.record.body)?;
        postcard::from_bytes::<Body>(body).ok().map(|body| body.shader)
    }

    /// Changes when its description does.
    pub fn digest(&self) -> Hash {
        self.record.digest
    }

    /// One of its artifacts.
    pub fn first_path(&self) -> Option<&str> {
        self.record.outputs.first().map(|(path, _)| path.as_str())
    }
}

impl Outcome {
    /// Writes the files that `make` gives, unless no shader's description has changed, nor
    /// `context`, which stands for all else that `make` reads. Returns the memo.
    #[doc(hidden)]
    pub fn derive(
        &mut self,
        name: &str,
        context: &[u8],
        make: impl FnOnce(&[Report]) -> Derived + Send,
    ) -> Result<Vec<u8>, Error> {
        self.derive_by(|report| *report.digest().as_bytes(), name, context, make)
    }

    /// As [`derive`](Self::derive), where `digest` covers what `make` reads of a shader.
    pub(super) fn derive_by(
        &mut self,
        digest: fn(&Report) -> [u8; 32],
        name: &str,
        context: &[u8],
        make: impl FnOnce(&[Report]) -> Derived + Send,
    ) -> Result<Vec<u8>, Error> {
        let Some(out_dir) = &self.output else {
            return Ok(pool::run(self.threads, || make(&self.reports))?.memo);
        };
        let name = &format!("{DERIVED}{name}");
        let mut hasher = Hasher::new("derived");
        hasher.field(*keys::COMPILER).field(context);
        hasher.field(Vec::from_iter(self.reports.iter().map(digest)).as_flattened());
        let key = |memo: &[u8]| {
            let mut hasher = hasher.clone();
            for report in self.reports.iter().filter(|_| !memo.is_empty()) {
                hasher.field(&report.record.body);
            }
            Some(hasher.finish())
        };

        let mut before = out_dir.state.get(name).unwrap_or_default();
        if before.key == key(&before.body)
            && let Ok(is_restamped) = plan::check_outputs(Some(out_dir), &mut before.outputs)
        {
            self.changes.extend(is_restamped.then(|| state::frame(name, Some(&before))));
            return Ok(before.body);
        }
        before.outputs.append(&mut self.adopted);
        let Derived { files, memo } = pool::run(self.threads, || make(&self.reports))?;
        let files = files.iter().map(|(path, pieces)| {
            let pieces = Vec::from_iter(pieces.iter().map(Arc::as_ref));
            NewFile { path, hash: Hash::of_pieces(&pieces), pieces }
        });
        let steps = out_dir.plan(files, &before).into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut record = Record { key: key(&memo), body: memo, ..Record::default() };
        out_dir.write(name, &steps, &before, &mut record)?;
        out_dir.remove_others(&before, &mut record);
        for (_, seen) in &mut record.outputs {
            seen.stamp.take_if(|stamp| !stamp.is_settled_at(SystemTime::now()));
        }
        self.changes.push(state::frame(name, Some(&record)));
        Ok(record.body)
    }

    /// Lets the next [`derive`](Self::derive) of `name` replace the file at `path`, if the folder
    /// has no record of it, and `is_ours` knows it by its contents.
    #[doc(hidden)]
    pub fn adopt(&mut self, name: &str, path: &str, is_ours: impl FnOnce(&[u8]) -> bool) {
        let Some(OutDir { path: folder, state, .. }) = &self.output else { return };
        if state.get(&format!("{DERIVED}{name}")).is_none_or(|record| record.outputs.is_empty())
            && let Ok(bytes) = std::fs::read(folder.join(path))
            && is_ours(&bytes)
        {
            self.adopted.push((path.to_owned(), Seen { hash: Hash::of(&bytes), stamp: None }));
        }
    }

    /// The text that [`remember`](Self::remember) left in the output folder, whichever release ran.
    #[doc(hidden)]
    pub fn recall(&self, name: &str) -> Option<String> {
        String::from_utf8(self.output.as_ref()?.state.get(&format!("{DERIVED}{name}"))?.body).ok()
    }

    #[doc(hidden)]
    pub fn remember(&mut self, name: &str, text: &str) {
        if self.recall(name).as_deref() != Some(text) {
            let record = Record { body: text.into(), ..Record::default() };
            self.changes.push(state::frame(&format!("{DERIVED}{name}"), Some(&record)));
        }
    }

    /// The shaders of other builds and other shards whose artifacts are as they were left.
    #[doc(hidden)]
    pub fn neighbours(&self) -> Vec<Neighbour> {
        let Some(out_dir) = &self.output else { return Vec::new() };
        let is_intact = |it: &Neighbour| {
            !it.record.body.is_empty()
                && it.record.outputs.iter().all(|(path, seen)| out_dir.check(path, seen).is_some())
        };
        let mut neighbours: Vec<_> = self.others().filter(is_intact).collect();
        neighbours.order_by(|a, b| a.name.cmp(&b.name));
        neighbours
    }

    /// Whether the output folder still has a file of any other build.
    #[doc(hidden)]
    pub fn shares_its_folder(&self) -> bool {
        self.others().any(|other| !other.record.outputs.is_empty())
    }

    fn others(&self) -> impl Iterator<Item = Neighbour> {
        let recorded = self.reports.iter().filter(|report| report.is_recorded);
        let own: HashSet<_> = recorded.map(|it| &it.name).chain(&self.departed).collect();
        let records = self
            .output
            .iter()
            .flat_map(|out_dir| out_dir.state.names().map(move |name| (name, &out_dir.state)));
        records
            .filter(move |(name, _)| !name.starts_with(DERIVED) && !own.contains(name))
            .filter_map(|(name, state)| {
                Some(Neighbour { name: name.clone(), record: state.get(name)? })
            })
    }
}
