//! From flags to the projects that they mean.

mod features;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};
use shader_build::Config;
use shader_build::driver::{Project, Selection, absolute};

use crate::cli::{BuildArgs, PackageArgs, SettingsArgs};
use crate::failure::Failure;
pub use features::{Features, alias};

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
    if !args.paths.is_empty() {
        let PackageArgs { manifest_path, package } = &args.settings.packages;
        if manifest_path.is_some() || !package.is_empty() || !args.settings.features.is_empty() {
            let flags = "`--manifest-path`, `--package` and `--features`";
            return Err(format!("{flags} are for packages, and loose files have none").into());
        }
        let project = loose(&args.paths, &args.settings)?;
        let default = || project.base.join("target").join("shaders");
        let out_dir = args.out_dir.as_deref().map_or_else(default, absolute);
        return Ok(vec![Member { package: None, project, out_dir }]);
    }
    let metadata = metadata(args.settings.packages.manifest_path.as_deref())?;
    let roots = roots(&metadata, &args.settings.packages)?;
    let features = Features::resolve(&metadata.packages, &roots, &args.settings, false)?;
    // A game with no shaders of its own stands for those of its libraries.
    let packages = match roots.iter().all(|root| has_shaders(root)) {
        true => roots.clone(),
        false => shader_packages(&metadata, &roots, &features)?,
    };
    members_of(args, &metadata, &packages, &features)
}

pub fn members_of(
    args: &BuildArgs,
    metadata: &Metadata,
    packages: &[&Package],
    features: &Features,
) -> Result<Vec<Member>, Failure> {
    let member = |package: &&Package| {
        let out_dir = match args.out_dir.as_deref().map(absolute) {
            Some(out_dir) if packages.len() == 1 => out_dir,
            Some(out_dir) => out_dir.join(package.name.as_str()),
            None => metadata.target_directory.join("shaders").join(package.name.as_str()).into(),
        };
        let project = project(package, &args.settings, features)?;
        Ok(Member { package: Some((*package).clone()), project, out_dir })
    };
    packages.iter().map(member).collect()
}

pub fn loose(paths: &[PathBuf], args: &SettingsArgs) -> Result<Project, Failure> {
    Ok(Project::loose(paths, &absolute(Path::new(".")), &config(args))?)
}

pub fn project(
    package: &Package,
    args: &SettingsArgs,
    features: &Features,
) -> Result<Project, Failure> {
    let selection = Selection { platform: args.platform().into(), features: features.of(package) };
    Project::package(package.manifest_path.as_std_path(), &selection, &config(args))
        .map_err(|error| Failure::from(error).in_package(Some(&package.name)))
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
    let names = args.package.iter().collect::<BTreeSet<_>>();
    names.into_iter().map(|name| package(metadata, name)).collect()
}

pub fn package<'a>(metadata: &'a Metadata, name: &str) -> Result<&'a Package, Failure> {
    let found = metadata.packages.iter().find(|package| package.name == name);
    found.ok_or_else(|| format!("the workspace has no package `{name}`").into())
}

pub fn has_shaders(package: &Package) -> bool {
    let builds = |dependency: &cargo_metadata::Dependency| {
        dependency.name == "shader-build" && dependency.kind == DependencyKind::Build
    };
    package.dependencies.iter().any(builds) || package.metadata.get("shaders").is_some()
}

/// The packages that the flags choose, or else the whole workspace.
pub fn roots<'a>(metadata: &'a Metadata, args: &PackageArgs) -> Result<Vec<&'a Package>, Failure> {
    let named = named_packages(metadata, args)?;
    if !named.is_empty() {
        return Ok(named);
    }
    // As in cargo, naming a member's manifest means that member.
    let manifest = args.manifest_path.as_deref().map(absolute);
    let manifest = manifest.filter(|it| it.parent() != Some(metadata.workspace_root.as_std_path()));
    let is_named = |it: &&Package| manifest.as_deref() == Some(it.manifest_path.as_std_path());
    let member = metadata.packages.iter().find(is_named);
    Ok(member.map_or_else(|| metadata.packages.iter().collect(), |member| vec![member]))
}

/// Those of `roots` and of their dependencies in the workspace that have shaders.
pub fn shader_packages<'a>(
    metadata: &'a Metadata,
    roots: &[&Package],
    features: &Features,
) -> Result<Vec<&'a Package>, Failure> {
    let packages = metadata.packages.iter().filter(|it| has_shaders(it) && features.is_built(it));
    let packages: Vec<_> = packages.collect();
    match roots {
        _ if !packages.is_empty() => Ok(packages),
        [Package { name, .. }] => Err(format!(
            "`{name}` does not use shader-build; run `cargo shader init -p {name}`, or name loose files"
        )
        .into()),
        _ => Err(format!(
            "none of these packages in {} uses shader-build; run `cargo shader init`, or name loose files",
            metadata.workspace_root
        )
        .into()),
    }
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
