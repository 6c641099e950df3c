//! A package's project as its build script would have it: with its libraries, and with what the
//! script itself sets.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use shader_build::Config;
use shader_build::session::plumbing::{Crate, CrateDependency, WESL_FILE, profile_chain, root_of};
use shader_build::session::{Project, Selection};
use toml_edit::{Item, TableLike};

use super::features::{Build, Linked};
use super::locate::{Locator, is_mentioned};
use super::packages::{self, Packages, Reach};
use super::scripts::{self, Checked, Script};
use crate::failure::Failure;

/// It asks cargo each thing once, and only if it must.
pub struct Loader<'a> {
    build: &'a Build<'a>,
    roots: &'a [&'a Package],
    /// Only these take the flags' settings.
    chosen: &'a Packages,
    flags: Config,
    locator: Locator<'a>,
    linked: Option<Vec<Linked>>,
    checks: Vec<Checked>,
    /// By manifest. One that is being loaded has none yet.
    projects: HashMap<PathBuf, Option<Project>>,
    /// The files beside manifests of which an edit may change the settings so far.
    pub inputs: Vec<PathBuf>,
}

impl<'a> Loader<'a> {
    pub fn new(
        build: &'a Build<'a>,
        roots: &'a [&'a Package],
        chosen: &'a Packages,
        flags: Config,
    ) -> Self {
        let (linked, checks, projects, inputs) = Default::default();
        let locator = Locator::new(build);
        Self { build, roots, chosen, flags, locator, linked, checks, projects, inputs }
    }

    pub fn project(&mut self, package: &Linked) -> Result<Project, Failure> {
        let manifest = package.manifest.as_deref().ok_or("the package is in no folder")?;
        match self.projects.get(manifest) {
            Some(Some(known)) => return Ok(known.clone()),
            Some(None) => return Err(format!("`{}` depends on itself", package.name).into()),
            None => self.projects.insert(manifest.to_owned(), None),
        };
        let in_package = |failure: Failure| match failure.package {
            Some(_) => failure,
            None => failure.in_package(Some(&package.name)),
        };
        let project = self.load(package, manifest).map_err(in_package)?;
        self.projects.insert(manifest.to_owned(), Some(project.clone()));
        Ok(project)
    }

    fn load(&mut self, package: &Linked, manifest: &Path) -> Result<Project, Failure> {
        let Build { metadata, settings, platform, .. } = *self.build;
        let mut selection = Selection::default();
        (selection.platform, selection.features) = (platform.os.clone(), package.features.clone());
        let (root, profile) = (&metadata.workspace_root, settings.profile());
        selection.profiles = profile_chain(root.as_std_path(), profile)
            .ok_or_else(|| format!("{} has no profile `{profile}`", root.join("Cargo.toml")))?;

        let script = self.script(&package.name, manifest)?;
        self.inputs.extend(script.inputs.into_iter().chain([manifest.with_file_name(WESL_FILE)]));
        let is_chosen = self.chosen.with_shaders.iter().any(|it| it.manifest == package.manifest);
        let flags = if is_chosen { self.flags.clone() } else { Config::new() };
        let load = |offers: &[_]| {
            Project::with_libraries(manifest, &selection, [&script.config, &flags], offers)
        };
        let mut project = load(&[])?;
        let mut offers = Vec::new();
        for dependency in Crate::read(&project.base).dependencies {
            if let Some(library) = self.library(&project, package, manifest, &dependency)? {
                offers.extend(self.project(&library)?.offer());
            }
        }
        if !offers.is_empty() {
            project = load(&offers)?;
        }
        self.inputs.extend(project.settings_files().cloned());

        // What would fail the package's build script fails here too, unless flags ask for other targets.
        let member = metadata.packages.iter().find(|it| package.is(it));
        let features = member.and_then(packages::compiler_features);
        if let Some(features) = features.filter(|_| settings.targets.is_empty()) {
            project.limit_to_cargo_features(&features);
        }
        Ok(project)
    }

    /// The dependency as cargo would build it, if it is a shader library and is built at all.
    fn library(
        &mut self,
        project: &Project,
        user: &Linked,
        manifest: &Path,
        dependency: &CrateDependency,
    ) -> Result<Option<Linked>, Failure> {
        // A daemon cannot know what a later save will import.
        let may_matter = || {
            let names = [dependency.rename.clone(), Some(dependency.package.replace('-', "_"))];
            let names = Vec::from_iter(names.into_iter().flatten());
            self.chosen.reach == Reach::Libraries || is_mentioned(&project.inputs[0], &names)
        };
        let Some(folder) = self.locator.folder(manifest, dependency, may_matter)? else {
            return Ok(None);
        };
        let (found, manifest) = (Crate::read(&folder), Some(folder.join("Cargo.toml")));
        if !found.is_library {
            // `init --lib` may yet make it one.
            self.inputs.extend(manifest.filter(|_| dependency.path.is_some()));
            return Ok(None);
        }
        let mut library = Linked { name: found.package, manifest, ..Linked::default() };
        if dependency.is_conditional || has_feature_scopes(&folder) {
            if self.linked.is_none() {
                self.linked = Some(packages::ask_cargo(self.build, self.roots)?);
            }
            let find = |wanted: &Linked| {
                self.linked.iter().flatten().find(|it| {
                    it.name == wanted.name
                        && (it.manifest.is_none() || it.manifest == wanted.manifest)
                })
            };
            // Another crate may have it in the build while it is off for this one.
            let is_on = find(user).is_none_or(|it| it.dependencies.contains(&library.name));
            let Some(linked) = find(&library).filter(|_| is_on) else { return Ok(None) };
            library.features = linked.features.clone();
        }
        let chosen = self.chosen.with_shaders.iter().find(|it| it.manifest == library.manifest);
        Ok(Some(chosen.cloned().unwrap_or(library)))
    }

    fn script(&mut self, name: &str, manifest: &Path) -> Result<Script, Failure> {
        let Some((path, may_configure)) = scripts::find(manifest) else {
            return Ok(Script::default());
        };
        self.inputs.push(path.clone());
        if !may_configure {
            return Ok(Script::default());
        }
        let member = self.build.metadata.packages.iter().find(|it| it.manifest_path == manifest);
        let helpers = member.into_iter().flat_map(|it| &it.dependencies).filter(|it| {
            it.kind == cargo_metadata::DependencyKind::Build && it.name != "shader-build"
        });
        let helpers = helpers.filter_map(|it| Some(it.path.as_ref()?.join("Cargo.toml").into()));
        let helpers: Vec<PathBuf> = helpers.collect();
        // A package gets the features of the first of these builds that has it.
        let builds = packages::builds(self.build, self.roots);
        // A script that stops early holds back any other that has its crate as a build dependency.
        let tries = builds.iter().flat_map(|roots| [(roots, true), (roots, false)]);
        for (index, (roots, stops_early)) in tries.enumerate() {
            if index == self.checks.len() {
                self.checks.push(Checked::run(self.build, roots, stops_early)?);
            }
            if let Some(script) = self.checks[index].script(name, manifest, &helpers) {
                return script;
            }
        }
        Err(self.checks[self.checks.len() - 1].failure(name, &path))
    }
}

/// Whether the settings of the package in `folder` may depend on its cargo features.
fn has_feature_scopes(folder: &Path) -> bool {
    fn has(item: &Item) -> bool {
        let mut entries = item.as_table_like().into_iter().flat_map(TableLike::iter);
        entries.any(|(key, inner)| (key == "features" && inner.is_table_like()) || has(inner))
    }
    [(folder.to_owned(), "package"), (root_of(folder), "workspace")].iter().any(
        |(folder, owner)| {
            let manifest = packages::read(&folder.join("Cargo.toml"));
            manifest.get(owner).and_then(|it| it.get("metadata")?.get("shaders")).is_some_and(has)
        },
    )
}
