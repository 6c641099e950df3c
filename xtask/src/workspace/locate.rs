//! Where the dependencies are that may be shader libraries.
//!
//! A path says so itself. Only cargo knows where a crate from git or a registry lies, and asking
//! takes a good part of a second, and perhaps the network. But a library's script needs shader-build,
//! which `Cargo.lock` shows, so for most dependencies there is no need to ask.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{CargoOpt, Metadata, MetadataCommand};
use shader_build::session::plumbing::CrateDependency;
use toml_edit::Item;
use walkdir::{DirEntry, WalkDir};

use super::cargo_config::{CargoConfig, ask_rustc};
use super::features::Build;
use super::packages::read;
use crate::failure::Failure;

pub struct Locator<'a> {
    build: &'a Build<'a>,
    /// For each name in `Cargo.lock`, whether a package of that name depends on shader-build.
    locked: OnceCell<HashMap<String, bool>>,
    resolved: OnceCell<Result<Metadata, String>>,
}

impl<'a> Locator<'a> {
    pub fn new(build: &'a Build<'a>) -> Self {
        Self { build, locked: OnceCell::new(), resolved: OnceCell::new() }
    }

    /// The folder of a dependency of the package at `manifest`, unless it is surely no library.
    /// `may_matter` is asked about one that cargo has not locked yet.
    pub fn folder(
        &self,
        manifest: &Path,
        dependency: &CrateDependency,
        may_matter: impl FnOnce() -> bool,
    ) -> Result<Option<PathBuf>, Failure> {
        let name = dependency.package.as_str();
        if dependency.path.is_some()
            || ["shader-runtime", "shader-build", "cargo-shader"].contains(&name)
        {
            return Ok(dependency.path.clone());
        }
        let is_locked = match self.locked.get_or_init(|| self.read_lock()).get(name) {
            Some(true) => true,
            None if may_matter() => false,
            _ => return Ok(None),
        };
        let metadata = match self.resolved.get_or_init(|| self.ask_cargo()) {
            Ok(metadata) => metadata,
            // Cargo will say so itself, and the shaders may need nothing of this crate.
            Err(_) if !is_locked => return Ok(None),
            Err(error) => {
                return Err(format!("cargo cannot tell where `{name}` is: {error}").into());
            }
        };
        let owner = metadata.packages.iter().find(|it| it.manifest_path == manifest);
        let nodes = metadata.resolve.iter().flat_map(|it| &it.nodes);
        let nodes = nodes.filter(|node| owner.is_some_and(|it| it.id == node.id));
        let mut packages = nodes.flat_map(|node| &node.deps).map(|it| &metadata[&it.pkg]);
        let found = packages.find(|it| it.name == name);
        Ok(found.and_then(|it| Some(it.manifest_path.parent()?.into())))
    }

    fn read_lock(&self) -> HashMap<String, bool> {
        let lock = read(self.build.metadata.workspace_root.join("Cargo.lock").as_std_path());
        let mut locked = HashMap::new();
        for package in lock.get("package").and_then(Item::as_array_of_tables).into_iter().flatten()
        {
            let dependencies = package.get("dependencies").and_then(Item::as_array);
            let mut names = dependencies.into_iter().flatten().filter_map(|it| it.as_str());
            let builds = names.any(|it| it.split(' ').next() == Some("shader-build"));
            let name = package.get("name").and_then(Item::as_str).unwrap_or_default();
            *locked.entry(name.to_owned()).or_default() |= builds;
        }
        locked
    }

    fn ask_cargo(&self) -> Result<Metadata, String> {
        let Build { metadata, settings, platform, .. } = self.build;
        let mut command = MetadataCommand::new();
        command.manifest_path(metadata.workspace_root.join("Cargo.toml"));
        // These name features of the chosen packages, and this command is for all members.
        if settings.all_features || settings.asked_features().next().is_some() {
            command.features(CargoOpt::AllFeatures);
        }
        // Otherwise cargo downloads the dependencies of every platform.
        let triple = platform.triple.map(str::to_owned).or_else(|| CargoConfig::load().target());
        let triple =
            triple.filter(|it| it != "host-tuple").or_else(|| ask_rustc("host-tuple", None, &[]));
        command.other_options(Vec::from_iter(triple.map(|it| format!("--filter-platform={it}"))));
        command.exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                stderr.split_once("error: ").map_or(&*stderr, |it| it.1).trim().to_owned()
            }
            other => other.to_string(),
        })
    }
}

/// Whether a text under `folder` has one of `names` as the start of an import or an include.
pub fn is_mentioned(folder: &Path, names: &[String]) -> bool {
    let starts = names.iter().flat_map(|it| ["::", "/", "."].map(|end| format!("{it}{end}")));
    let starts: Vec<_> = starts.collect();
    let is_visible =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible);
    entries.flatten().filter(|it| it.file_type().is_file()).any(|file| {
        let bytes = fs::read(file.path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        starts.iter().any(|start| text.contains(start))
    })
}
