//! Which packages have shaders for a command, and which of their features are on.

use std::collections::HashSet;
use std::path::Path;

use cargo_metadata::{DependencyKind, Metadata, Package};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

use super::cargo_config::CargoConfig;
use super::features::{Build, Linked};
use crate::failure::Failure;

/// How far a command goes from the packages that its flags choose.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only a package with no shaders of its own stands for those of its libraries.
    Roots,
    /// All that a game draws with, which takes in path dependencies outside the workspace.
    Libraries,
}

pub struct Packages {
    /// Every one that is built from a folder.
    pub local: Vec<Linked>,
    pub with_shaders: Vec<Linked>,
    pub reach: Reach,
}

impl Packages {
    pub fn find(
        build: &Build,
        roots: &[&Package],
        reach: Reach,
        config: &CargoConfig,
    ) -> Result<Self, Failure> {
        let metadata = build.metadata;
        check_default_features(metadata)?;
        let is_whole = roots.len() == metadata.packages.len();
        let owners = roots.iter().filter(|root| has_shaders(metadata, root)).count();
        let are_roots_enough = match reach {
            Reach::Roots => owners == roots.len() || (is_whole && owners > 0),
            Reach::Libraries => !may_link_folders(metadata, roots, config),
        };
        // Cargo may need the network and a good part of a second, so it is asked only if it matters.
        let tables = roots.iter().map(|root| &root.metadata).chain([&metadata.workspace_metadata]);
        let features_matter =
            tables.into_iter().any(|it| !named_features(&it["shaders"]).is_empty())
                || build.settings.asked_features().next().is_some();
        let mut local = match are_roots_enough && !features_matter {
            true => roots.iter().map(|root| without_features(root)).collect(),
            false => ask_cargo(build, roots)?,
        };
        let mut seen = HashSet::new();
        local.retain(|it| it.manifest.as_ref().is_some_and(|it| seen.insert(it.clone())));

        let members =
            if are_roots_enough { roots.to_vec() } else { metadata.packages.iter().collect() };
        let members = members.into_iter().filter(|member| has_shaders(metadata, member));
        let mut with_shaders: Vec<_> =
            members.filter_map(|member| local.iter().find(|it| it.is(member)).cloned()).collect();
        if reach == Reach::Libraries || with_shaders.is_empty() {
            let outside = local.iter().filter(|it| !metadata.packages.iter().any(|m| it.is(m)));
            let has_shaders =
                |it: &&Linked| it.manifest.as_deref().is_some_and(outsider_has_shaders);
            with_shaders.extend(outside.filter(has_shaders).cloned());
        }
        Ok(Self { local, with_shaders, reach })
    }
}

/// With no package named, all of the workspace is built. Those that a plain `cargo build` would
/// build here get its features, and the rest get those of `cargo build --workspace`.
pub(super) fn builds<'a>(build: &Build<'a>, roots: &[&'a Package]) -> Vec<Vec<&'a Package>> {
    let defaults = build.metadata.workspace_default_packages();
    let is_one = !build.settings.packages.package.is_empty() || defaults.len() >= roots.len();
    (!is_one).then_some(defaults).into_iter().chain([roots.to_vec()]).collect()
}

pub(super) fn ask_cargo(build: &Build, roots: &[&Package]) -> Result<Vec<Linked>, Failure> {
    let [defaults, _] = &builds(build, roots)[..] else { return build.ask_cargo(roots) };
    // `--features` may be meant for one of the rest. Any other error comes again below.
    let mut linked = build.ask_cargo(defaults).unwrap_or_default();
    let is_missing = |root: &&Package| !linked.iter().any(|it| it.is(root));
    if linked.is_empty() || roots.iter().any(|it| has_shaders(build.metadata, it) && is_missing(it))
    {
        linked.extend(build.ask_cargo(roots)?);
    }
    Ok(linked)
}

fn without_features(package: &Package) -> Linked {
    let manifest = Some(package.manifest_path.clone().into());
    Linked { name: package.name.to_string(), manifest, ..Linked::default() }
}

fn may_link_folders(metadata: &Metadata, roots: &[&Package], config: &CargoConfig) -> bool {
    let mut dependencies = roots.iter().flat_map(|root| &root.dependencies);
    let root = read(metadata.workspace_root.join("Cargo.toml").as_std_path());
    dependencies.any(|it| it.path.is_some() && it.kind != DependencyKind::Build)
        || ["patch", "replace"].iter().any(|key| root.contains_key(key))
        || config.has_overrides()
}

/// The cargo features that a table of settings has scopes for.
fn named_features(table: &Value) -> Vec<&String> {
    let scopes = |key| table[key].as_object().into_iter().flatten();
    let inner =
        ["features", "platform", "profile", "shader", "target"].into_iter().flat_map(scopes);
    let deeper = inner.flat_map(|(_, scope)| named_features(scope));
    scopes("features").map(|(name, _)| name).chain(deeper).collect()
}

/// A build script sees only its own member, so only the command line can tell a misspelt one.
fn check_default_features(metadata: &Metadata) -> Result<(), Failure> {
    let is_known =
        |name: &String| metadata.packages.iter().any(|it| it.features.contains_key(name));
    match named_features(&metadata.workspace_metadata["shaders"])
        .into_iter()
        .find(|it| !is_known(it))
    {
        Some(name) => Err(format!(
            "[workspace.metadata.shaders] names the cargo feature `{name}`, which no member has"
        )
        .into()),
        None => Ok(()),
    }
}

pub fn has_shaders(metadata: &Metadata, package: &Package) -> bool {
    let builds = |dependency: &cargo_metadata::Dependency| {
        dependency.name == "shader-build" && dependency.kind == DependencyKind::Build
    };
    let has_default_folder = |defaults: &Value| {
        package.manifest_path.with_file_name(defaults["dir"].as_str().unwrap_or("shaders")).is_dir()
    };
    package.dependencies.iter().any(builds)
        || package.metadata.get("shaders").is_some()
        || metadata.workspace_metadata.get("shaders").is_some_and(has_default_folder)
}

/// The features of shader-build that the package's build script can have, if it turns the default
/// ones off. Those that only a platform or a feature of its own turns on count too.
pub fn compiler_features(package: &Package) -> Option<Vec<&str>> {
    let lines = package.dependencies.iter();
    let lines = lines.filter(|it| it.name == "shader-build" && it.kind == DependencyKind::Build);
    let mut features = Vec::new();
    for line in lines.clone() {
        let key = line.rename.as_ref().unwrap_or(&line.name);
        let passed_on = package
            .features
            .values()
            .flatten()
            .filter_map(|it| it.strip_prefix(key)?.trim_start_matches('?').strip_prefix('/'));
        features.extend(line.features.iter().map(String::as_str).chain(passed_on));
        features.extend(line.uses_default_features.then_some("default"));
    }
    (lines.count() > 0 && !features.contains(&"default")).then_some(features)
}

/// `cargo metadata` refuses a package that lies under a workspace without being a member of it, as
/// a patched one often does. So its manifest is read here.
fn outsider_has_shaders(manifest: &Path) -> bool {
    fn settings<'a>(document: &'a DocumentMut, owner: &str) -> Option<&'a Item> {
        document.get(owner)?.get("metadata")?.get("shaders")
    }
    let (document, folder) = (read(manifest), manifest.parent().unwrap_or(manifest));
    let root = read(&shader_build::session::plumbing::root_of(folder).join("Cargo.toml"));
    let defaults = settings(&root, "workspace");
    let builds = depends_on_shader_build(&document);
    let dir = defaults.and_then(|it| it.get("dir")?.as_str()).unwrap_or("shaders");
    settings(&document, "package").is_some()
        || ((builds || defaults.is_some()) && folder.join(dir).is_dir())
}

pub(super) fn depends_on_shader_build(manifest: &DocumentMut) -> bool {
    fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
        table.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
    }
    let by_target = entries(manifest.get("target")).map(|(_, table)| table);
    let tables = by_target.chain([manifest.as_item()]).map(|it| it.get("build-dependencies"));
    tables.flat_map(entries).any(|(name, dependency)| {
        dependency.get("package").and_then(Item::as_str).unwrap_or(name) == "shader-build"
    })
}

/// Cargo has just read it, and would have refused one that is wrong.
pub(super) fn read(manifest: &Path) -> DocumentMut {
    std::fs::read_to_string(manifest).unwrap_or_default().parse().unwrap_or_default()
}
