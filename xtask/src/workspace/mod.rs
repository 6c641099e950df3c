//! From flags to the projects that they mean.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};
use shader_build::Config;
use shader_build::driver::{Project, Selection, absolute};

use crate::cli::{BuildArgs, PackageArgs, SettingsArgs};
use crate::failure::Failure;

/// A package's shaders, or the loose ones.
pub struct Member {
    pub package: Option<Package>,
    pub project: Project,
    pub out_dir: PathBuf,
}

impl Member {
    pub fn name(&self) -> Option<&str> {
        self.package.as_ref().map(|package| package.name.as_str())
    }
}

pub fn members(args: &BuildArgs) -> Result<Vec<Member>, Failure> {
    let out_dir = args.out_dir.as_deref().map(absolute);
    if !args.paths.is_empty() {
        let project = loose(&args.paths, &args.settings)?;
        let out_dir = out_dir.unwrap_or_else(|| project.base.join("target").join("shaders"));
        return Ok(vec![Member { package: None, project, out_dir }]);
    }
    let metadata = metadata(args.settings.packages.manifest_path.as_deref())?;
    let packages = shader_packages(&metadata, &args.settings)?;
    let member = |package: &&Package| {
        let out_dir = match &out_dir {
            Some(out_dir) if packages.len() == 1 => out_dir.clone(),
            Some(out_dir) => out_dir.join(package.name.as_str()),
            None => metadata.target_directory.join("shaders").join(package.name.as_str()).into(),
        };
        let project = project(package, &args.settings)
            .map_err(|failure| failure.in_package(Some(&package.name)))?;
        Ok(Member { package: Some((*package).clone()), project, out_dir })
    };
    packages.iter().map(member).collect()
}

pub fn loose(paths: &[PathBuf], args: &SettingsArgs) -> Result<Project, Failure> {
    if !args.packages.package.is_empty() || !args.features.is_empty() {
        return Err(
            "`--package` and `--features` are for packages, and loose files have none".into()
        );
    }
    Ok(Project::loose(paths, &absolute(Path::new(".")), &config(args))?)
}

pub fn project(package: &Package, args: &SettingsArgs) -> Result<Project, Failure> {
    let platform = args.platform.clone().unwrap_or_else(|| std::env::consts::OS.to_owned());
    let selection = Selection { platform, features: features(package, args) };
    Ok(Project::package(package.manifest_path.as_std_path(), &selection, &config(args))?)
}

pub fn metadata(manifest_path: Option<&Path>) -> Result<Metadata, Failure> {
    let mut command = MetadataCommand::new();
    manifest_path.map(|path| command.manifest_path(path));
    command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            stderr.trim().trim_start_matches("error: ").into()
        }
        other => format!("cannot run `cargo metadata`: {other}").into(),
    })
}

/// The packages that `-p` names.
pub fn named_packages<'a>(
    metadata: &'a Metadata,
    args: &PackageArgs,
) -> Result<Vec<&'a Package>, Failure> {
    let find = |name: &String| {
        let found = metadata.packages.iter().find(|package| package.name == name.as_str());
        found.ok_or_else(|| format!("the workspace has no package `{name}`").into())
    };
    args.package.iter().collect::<BTreeSet<_>>().into_iter().map(find).collect()
}

pub fn has_shaders(package: &Package) -> bool {
    let builds = |dependency: &cargo_metadata::Dependency| {
        dependency.name == "shader-build" && dependency.kind == DependencyKind::Build
    };
    package.dependencies.iter().any(builds) || package.metadata.get("shaders").is_some()
}

fn shader_packages<'a>(
    metadata: &'a Metadata,
    args: &SettingsArgs,
) -> Result<Vec<&'a Package>, Failure> {
    let mut packages = named_packages(metadata, &args.packages)?;
    if let Some(other) = packages.iter().find(|package| !has_shaders(package)) {
        let name = &other.name;
        return Err(format!(
            "`{name}` does not use shader-build; `cargo shader init -p {name}` sets it up"
        )
        .into());
    }
    if packages.is_empty() {
        packages = metadata.packages.iter().filter(|package| has_shaders(package)).collect();
        // As in cargo, naming a member's manifest means that member.
        let named = args.packages.manifest_path.as_deref().map(absolute);
        let is_named =
            |package: &&Package| named.as_deref() == Some(package.manifest_path.as_std_path());
        if packages.iter().any(is_named)
            && named.as_deref().and_then(Path::parent)
                != Some(metadata.workspace_root.as_std_path())
        {
            packages.retain(is_named);
        }
    }
    if packages.is_empty() {
        let root = &metadata.workspace_root;
        return Err(format!(
            "no package in {root} uses shader-build; run `cargo shader init`, or name loose files"
        )
        .into());
    }
    let is_known = |feature: &str| {
        feature.contains('/')
            || packages.iter().any(|package| package.features.contains_key(feature))
    };
    match asked_features(args).find(|feature| !is_known(feature)) {
        Some(unknown) => Err(format!("no package with shaders has the feature `{unknown}`").into()),
        None => Ok(packages),
    }
}

fn asked_features(args: &SettingsArgs) -> impl Iterator<Item = &str> {
    args.features
        .iter()
        .flat_map(|list| list.split([',', ' ']))
        .filter(|feature| !feature.is_empty())
}

/// The package's features that are on, with those that they turn on.
fn features(package: &Package, args: &SettingsArgs) -> Vec<String> {
    let own_prefix = format!("{}/", package.name);
    let mut pending: Vec<_> =
        asked_features(args).map(|name| name.strip_prefix(&own_prefix).unwrap_or(name)).collect();
    pending.extend((!args.no_default_features).then_some("default"));
    pending.extend(package.features.keys().map(String::as_str).filter(|_| args.all_features));
    let mut on = BTreeSet::new();
    while let Some(feature) = pending.pop() {
        // `dependency/feature` turns an optional dependency's own feature on too.
        let feature = feature.split('/').next().unwrap_or(feature);
        if let Some(implied) =
            package.features.get(feature).filter(|_| on.insert(feature.to_owned()))
        {
            pending.extend(implied.iter().map(String::as_str));
        }
    }
    on.into_iter().collect()
}

fn config(args: &SettingsArgs) -> Config {
    let mut config = Config::flags();
    if !args.targets.is_empty() {
        config.targets(args.targets.iter().copied());
    }
    for (name, value) in &args.defines {
        config.define(name, value.clone());
    }
    for dir in &args.include {
        config.include(absolute(dir));
    }
    for (name, dir) in &args.package_dirs {
        config.package(name, absolute(dir));
    }
    for (name, stage) in &args.entry_points {
        config.entry_point(name, *stage);
    }
    config
}
