//! One package's published shaders, as the server keeps them in memory.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use shader_build::model::Shader;
use shader_build::session::plumbing::published_record;
use shader_runtime::reload::published::{Manifest, Record};

/// Records and rounds are numbered alike, so a game that has a round lacks only the later records.
pub(super) fn next_serial() -> u64 {
    static SERIAL: AtomicU64 = AtomicU64::new(1);
    SERIAL.fetch_add(1, Ordering::Relaxed)
}

#[derive(Default)]
pub struct Stock {
    pub errors: Vec<String>,
    shaders: BTreeMap<String, (u64, Arc<Record>)>,
}

impl Stock {
    /// While there are `errors`, a shader that is not in `shaders` keeps its last good version.
    pub fn update(
        &mut self,
        shaders: &[Shader],
        out_dir: &Path,
        changed: &HashSet<&str>,
        errors: &[String],
    ) -> io::Result<()> {
        let is_due =
            |it: &&Shader| changed.contains(&*it.name) || !self.shaders.contains_key(&it.name);
        let read = |it: &Shader| {
            Ok((it.name.clone(), (next_serial(), Arc::new(published_record(it, out_dir)?))))
        };
        let new: Vec<_> = shaders.iter().filter(is_due).map(read).collect::<io::Result<_>>()?;
        let names: HashSet<_> = shaders.iter().map(|shader| &shader.name).collect();
        self.shaders.retain(|name, _| !errors.is_empty() || names.contains(name));
        self.shaders.extend(new);
        self.errors = errors.to_vec();
        Ok(())
    }

    pub(super) fn manifest(&self) -> Manifest {
        let shaders = self.shaders.iter().map(|(name, (serial, _))| (name.clone(), *serial));
        Manifest { errors: self.errors.clone(), shaders: shaders.collect() }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = (u64, Arc<Record>)> {
        self.shaders.values().cloned()
    }
}
