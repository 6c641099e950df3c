//! From flags to the projects that they mean.

pub mod cargo_config;
mod features;
mod loader;
mod locate;
mod packages;
mod platform;
mod scripts;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand, Package};
use shader_build::Config;
use shader_build::session::plumbing::{WESL_FILE, absolute, root_around};
use shader_build::session::{Project, Selection};

use crate::cli::{BuildArgs, PackageArgs, SettingsArgs};
use crate::failure::Failure;
use cargo_config::CargoConfig;
pub use features::{Build, Linked};
use loader::Loader;
pub use packages::{Packages, Reach, has_shaders};
pub use platform::Platform;

/// A package's shaders, or the loose ones.
pub struct Member {
    /// The package's name.
    pub package: Option<String>,
    pub project: Project,
    pub out_dir: PathBuf,
    /// The files of which an edit may change its settings. Some need not exist.
    pub settings_files: Vec<PathBuf>,
}

impl Member {
    pub fn name(&self) -> Option<&str> {
        self.package.as_deref()
    }
}

pub fn members(args: &BuildArgs) -> Result<Vec<Member>, Failure> {
    if !args.is_for_packages() {
        let PackageArgs { manifest_path, package } = &args.settings.packages;
        let has_package_flags =
            manifest_path.is_some() || !package.is_empty() || !args.settings.features.is_empty();
        let project = match &args.settings.config {
            Some(path) => from_file(path, &args.settings)?,
            None if has_package_flags => {
                let flags = "`--manifest-path`, `--package` and `--features`";
                return Err(format!("{flags} are for packages, and loose files have none").into());
            }
            None => loose(&args.paths, &args.settings)?,
        };
        let default = || project.base.join("target").join("shaders");
        let out_dir = args.out_dir.as_deref().map_or_else(default, absolute);
        let wesl = project.manifest.as_ref().map(|it| it.with_file_name(WESL_FILE));
        let settings_files = project.settings_files().cloned().chain(wesl).collect();
        return Ok(vec![Member { package: None, project, out_dir, settings_files }]);
    }
    let metadata = metadata(args.settings.packages.manifest_path.as_deref())?;
    let roots = roots(&metadata, &args.settings.packages)?;
    let config = CargoConfig::load();
    let platform = Platform::new(args.settings.platform.as_deref(), &config);
    let build = Build::new(&metadata, &args.settings, &platform);
    members_of(args, &build, &roots, &Packages::find(&build, &roots, Reach::Roots, &config)?)
}

/// A library comes before those that depend on it.
pub fn members_of(
    args: &BuildArgs,
    build: &Build,
    roots: &[&Package],
    found: &Packages,
) -> Result<Vec<Member>, Failure> {
    let (packages, mut loader) = (&found.with_shaders, loader(build, roots, found));
    if packages.is_empty() {
        return Err(no_shaders(build.metadata, roots));
    }
    let member = |(index, package): (usize, &Linked)| {
        // Packages from outside the workspace may share a name.
        let name = match packages[..index].iter().filter(|it| it.name == package.name).count() {
            0 => package.name.clone(),
            earlier => format!("{}@{}", package.name, earlier + 1),
        };
        let out_dir = match args.out_dir.as_deref().map(absolute) {
            Some(out_dir) if packages.len() == 1 => out_dir,
            Some(out_dir) => out_dir.join(&name),
            None => build.metadata.target_directory.join("shaders").join(&name).into(),
        };
        let (project, settings_files) =
            (loader.project(package)?, std::mem::take(&mut loader.inputs));
        Ok::<_, Failure>(Member { package: Some(name), project, out_dir, settings_files })
    };
    let mut members: Vec<_> = packages.iter().enumerate().map(member).collect::<Result<_, _>>()?;
    members.sort_by_key(|member| member.project.library_count());
    Ok(members)
}

/// Takes the nearest `shaders.toml` from `start` upwards for `--config`, unless a `Cargo.toml` is as
/// near, or the flags choose a package.
pub fn find_config(args: &mut SettingsArgs, start: &Path) {
    if args.config.is_some()
        || args.packages.manifest_path.is_some()
        || !args.packages.package.is_empty()
    {
        return;
    }
    let start = absolute(start);
    let folders = start.ancestors().take_while(|folder| !folder.join("Cargo.toml").is_file());
    args.config = folders.map(|folder| folder.join("shaders.toml")).find(|file| file.is_file());
}

pub fn from_file(path: &Path, args: &SettingsArgs) -> Result<Project, Failure> {
    let mut selection = Selection::default();
    selection.platform = args.platform.clone().unwrap_or(selection.platform);
    selection.features = args.asked_features().map(str::to_owned).collect();
    selection.profiles = vec![args.profile().to_owned()];
    Ok(Project::from_file(path, &selection, &config(args))?)
}

pub fn loose(paths: &[PathBuf], args: &SettingsArgs) -> Result<Project, Failure> {
    let project = Project::loose(paths, &absolute(Path::new(".")), &config(args))?;
    Ok(project.for_platform(args.platform.as_deref().unwrap_or(std::env::consts::OS)))
}

/// For the projects of `packages`, which the flags have found from `roots`.
pub fn loader<'a>(build: &'a Build, roots: &'a [&Package], packages: &'a Packages) -> Loader<'a> {
    Loader::new(build, roots, packages, config(build.settings))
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

/// The root of the workspace that cargo would use, or the current folder where there is none.
pub fn root(manifest_path: Option<&Path>) -> PathBuf {
    let here = absolute(Path::new("."));
    let start = manifest_path.map_or_else(|| here.clone(), absolute);
    root_around(&start).unwrap_or(here)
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

pub fn no_shaders(metadata: &Metadata, roots: &[&Package]) -> Failure {
    match roots {
        [Package { name, .. }] => format!(
            "`{name}` does not use shader-build; run `cargo shader init -p {name}`, or name loose files"
        ),
        _ => format!(
            "none of these packages in {} uses shader-build; run `cargo shader init`, or name loose files",
            metadata.workspace_root
        ),
    }
    .into()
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
