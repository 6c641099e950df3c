//! A package or some loose files, with all their settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::Pattern;

use super::cargo_features::CargoFeatures;
use super::files::{self, FileConfig, FileRule};
use super::libraries::{Libraries, Library, Mounted};
use super::manifest::Owner;
use super::rules::{GLOBS, Rules};
use super::wesl::{self, Wesl};
use super::{Config, Selection, Table, absolute, include_arguments, manifest, node, values};
use crate::bindings::Dependency;
use crate::model::diagnostic::Error;
use crate::model::problem::Problem;
use crate::model::source::Roots;

/// A tree of shaders with its settings. All its paths are absolute.
#[derive(Clone, Debug)]
pub struct Project {
    /// Its `Cargo.toml` or `shaders.toml`. Loose files have none.
    pub manifest: Option<PathBuf>,
    /// Errors show paths from here.
    pub base: PathBuf,
    /// The package's `dir`, or the loose files and folders.
    pub inputs: Vec<PathBuf>,
    /// The folders that `#include` searches.
    pub include: Vec<PathBuf>,
    /// The folders that `import` reaches, by name, with those of its libraries.
    pub packages: BTreeMap<String, PathBuf>,
    pub(crate) derives: Vec<String>,
    /// All that its settings were read from.
    pub(crate) settings_files: Vec<PathBuf>,
    exclude: Vec<Pattern>,
    files: Vec<FileRule>,
    pub(crate) rules: Rules,
    pub(crate) cargo_features: CargoFeatures,
    wesl: Wesl,
    /// Set if it is a library itself.
    pub(crate) library: Option<Library>,
    pub(super) libraries: Libraries,
    pub(super) mounted: Mounted,
    /// Of its libraries, where no build script has found their types. Each comes after its own.
    pub(crate) library_projects: Vec<Arc<Project>>,
}

impl Project {
    pub(super) fn mount_libraries(&mut self, wesl: Wesl) -> Result<(), Error> {
        self.libraries.add_wesl(&wesl, &self.base)?;
        self.mounted = self.libraries.mount(&mut self.packages);
        let folders = self.libraries.all.iter().map(|it| &it.base).chain([&self.base]);
        self.settings_files.extend(folders.map(|it| it.join(wesl::FILE)).filter(|it| it.is_file()));
        self.wesl = wesl;
        Ok(())
    }

    /// The files that its settings, and those of its libraries, were read from.
    #[doc(hidden)]
    pub fn settings_files(&self) -> impl Iterator<Item = &PathBuf> {
        let of_libraries = self.library_projects.iter().flat_map(|it| &it.settings_files);
        self.settings_files.iter().chain(of_libraries)
    }

    pub(crate) fn is_library(&self) -> bool {
        self.library.is_some()
    }

    /// The libraries whose types its bindings can re-export.
    pub(crate) fn dependencies(&self) -> Vec<Dependency> {
        self.libraries.with_bindings(&self.mounted)
    }

    /// For the shaders in `dir`.
    pub(crate) fn roots(&self, dir: &Path) -> Roots {
        Roots {
            dir: dir.to_owned(),
            include: self.include.clone(),
            packages: self.packages.clone(),
            views: self.mounted.views.clone(),
        }
    }

    /// The shaders that a `shaders.toml` describes, with `config` laid over its settings.
    pub fn from_file(path: &Path, selection: &Selection, config: &Config) -> Result<Self, Error> {
        let path = absolute(path);
        let folder = path.parent().unwrap_or(&path).to_owned();
        let table = read_table(&path, Owner::File, selection, &folder)?;
        let wesl = Wesl::read(&folder, &folder)?;
        let table = Table { dir: table.dir.or(wesl.root.clone()), ..table };
        let project = Self::new(folder, table, config.to_table(selection)?, Owner::File)?;
        let mut project = project.for_platform(&selection.platform);
        (project.settings_files, project.manifest) = (vec![path.clone()], Some(path));
        project.mount_libraries(wesl)?;
        Ok(project)
    }

    /// Files and folders that have no settings but `config`. Relative paths start at `base`.
    pub fn loose(paths: &[PathBuf], base: &Path, config: &Config) -> Result<Self, Error> {
        let inputs = paths.iter().map(|path| absolute(&base.join(path))).collect();
        let more = config.to_table(&Selection::default())?;
        Ok(Self { inputs, ..Self::new(absolute(base), Table::default(), more, Owner::Package)? })
    }

    /// For loose files, which have no [`Selection`]: the `target_os` that they are built for.
    #[must_use]
    pub fn for_platform(mut self, platform: &str) -> Self {
        self.rules.audience.is_for_web = matches!(platform, "unknown" | "emscripten");
        self
    }

    pub(super) fn new(
        base: PathBuf,
        table: Table,
        more: Table,
        owner: Owner,
    ) -> Result<Self, Problem> {
        let resolve = |path: PathBuf| absolute(&base.join(path));
        let mut packages = BTreeMap::new();
        for (name, folder) in table.packages.into_iter().chain(more.packages) {
            values::check_package_name(&name)?;
            packages.insert(name, resolve(folder));
        }
        let mut derives = Vec::new();
        for derive in table.derives.into_iter().chain(more.derives) {
            values::check_derive(&derive)?;
            if !derives.contains(&derive) {
                derives.push(derive);
            }
        }
        let globs = table.exclude.iter().chain(&more.exclude);
        let exclude =
            globs.map(|glob| values::glob(glob.trim_start_matches("./").trim_end_matches('/')));
        let mut rules: Vec<_> = table.rules.into_iter().chain(more.rules).collect();
        let searched = include_arguments::name_folders(&mut rules).into_iter();
        packages.extend(searched.map(|(name, folder)| (name, resolve(folder.into()))));
        Ok(Self {
            include: more.include.into_iter().chain(table.include).map(resolve).collect(),
            exclude: exclude.collect::<Result<_, _>>()?,
            rules: Rules::new(rules, owner.prefix())?,
            files: [table.files, more.files].concat(),
            inputs: vec![resolve(more.dir.or(table.dir).unwrap_or("shaders".into()))],
            cargo_features: CargoFeatures::of_this_build(),
            manifest: None,
            settings_files: Vec::new(),
            wesl: Wesl::default(),
            library: None,
            libraries: Libraries::default(),
            mounted: Mounted::default(),
            library_projects: Vec::new(),
            base,
            packages,
            derives,
        })
    }

    /// Refuses what a build of shader-build with only these cargo features would.
    #[doc(hidden)]
    pub fn limit_to_cargo_features(&mut self, names: &[&str]) {
        self.cargo_features.keep(names);
    }

    /// What `files` says about this path under the folder of shaders.
    pub(crate) fn describe_file(&self, relative: &str) -> Result<FileConfig, Problem> {
        files::describe(&self.files, relative)
    }

    /// Whether `files` could make a source of a file with this name.
    #[doc(hidden)]
    pub fn may_add_file(&self, file_name: &str) -> bool {
        self.files.iter().any(|rule| rule.may_add(file_name))
    }

    /// Whether `wesl.toml` keeps this WGSL file from being built.
    pub(crate) fn wesl_leaves_out(&self, file: &Path) -> bool {
        self.wesl.leaves_out(file)
    }

    /// Whether `exclude` covers this path or shader name.
    pub(crate) fn excludes(&self, relative: &str) -> bool {
        self.exclude.iter().any(|glob| glob.matches_with(relative, GLOBS))
    }
}

/// Errors show paths from `base`.
pub(super) fn read_table(
    manifest: &Path,
    owner: Owner,
    selection: &Selection,
    base: &Path,
) -> Result<Table, Error> {
    let folder = manifest.parent().unwrap_or(manifest);
    node::read_file(manifest, base, |top, text| manifest::read(top, text, folder, owner, selection))
}
