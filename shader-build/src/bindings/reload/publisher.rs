//! Handing built shaders to running games.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use shader_runtime::reload::published::{Artifact, Folder, Record, Writer};

use super::facts;
use crate::model::shader::Shader;

/// Publishes one package's shaders. Dropping it withdraws them.
#[derive(Debug)]
pub struct Publisher(Writer);

impl Publisher {
    /// `None` if another daemon serves the package.
    pub fn open(package_dir: &Path) -> io::Result<Option<Self>> {
        Ok(Writer::open(Folder::of(package_dir))?.map(Self))
    }

    /// Where games look.
    pub fn folder(&self) -> &Path {
        self.0.folder()
    }

    /// False once the folder or a lock in it has been removed. Then drop this and open another.
    pub fn is_intact(&self) -> bool {
        self.0.is_intact()
    }

    /// Publishes one round. Only shaders that are new, or whose name `changed` accepts, are read.
    ///
    /// While there are `errors`, a shader that is not in `shaders` keeps its last good version.
    pub fn publish(
        &mut self,
        shaders: &[Shader],
        out_dir: &Path,
        changed: &dyn Fn(&str) -> bool,
        errors: &[String],
    ) -> io::Result<()> {
        let names: HashSet<_> = shaders.iter().map(|shader| shader.name.as_str()).collect();
        let due: Vec<_> =
            shaders.iter().filter(|it| changed(&it.name) || !self.0.has(&it.name)).collect();
        let records = due.iter().map(|shader| Ok((&*shader.name, record(shader, out_dir)?)));
        self.0.publish(records, |name| !errors.is_empty() || names.contains(name), errors)
    }
}

/// A shader as games get it.
pub fn record(shader: &Shader, out_dir: &Path) -> io::Result<Record> {
    let mut artifacts = Vec::new();
    for artifact in &shader.artifacts {
        let entry_points = artifact.usage.entry_points.iter();
        artifacts.push(Artifact {
            target: artifact.target,
            variants: Vec::new(),
            entry_points: entry_points.map(|it| (it.stage, it.source_name.clone())).collect(),
            bytes: fs::read(out_dir.join(&artifact.path))?.into(),
        });
    }
    for (index, variant) in shader.variants.iter().enumerate() {
        variant.artifacts.iter().for_each(|&artifact| artifacts[artifact].variants.push(index));
    }
    Ok(Record { facts: facts::of(shader), artifacts })
}
