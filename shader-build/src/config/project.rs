//! A package or some loose files, with all their settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glob::Pattern;

use super::cargo_features::CargoFeatures;
use super::files::{self, FileConfig, FileRule};
use super::manifest::Owner;
use super::rules::{GLOBS, Rules};
use super::{Config, Selection, Table, absolute, include_arguments, manifest, values, workspace};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::model::source::{Reader, Root, Roots, SourcePath, Sources};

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
    /// The folders that `import` reaches, by name.
    pub packages: BTreeMap<String, PathBuf>,
    pub(crate) derives: Vec<String>,
    /// All that its settings were read from.
    pub(crate) settings_files: Vec<PathBuf>,
    exclude: Vec<Pattern>,
    files: Vec<FileRule>,
    pub(crate) rules: Rules,
    pub(crate) cargo_features: CargoFeatures,
}

impl Project {
    /// The shaders of the cargo package whose `Cargo.toml` is `manifest`, with `config` laid over
    /// its settings.
    pub fn package(manifest: &Path, selection: &Selection, config: &Config) -> Result<Self, Error> {
        let manifest = absolute(manifest);
        let folder = manifest.parent().unwrap_or(&manifest).to_owned();
        let root = workspace::root_of(&folder);
        let mut selection = selection.clone();
        selection.known_profiles = (!workspace::is_packaged(&folder))
            .then(|| workspace::profiles(&root).into_keys().collect());
        let own = read_table(&manifest, Owner::Package, &selection, &folder)?;
        let shared = if root == folder { manifest.clone() } else { root.join("Cargo.toml") };
        let table = own.over(read_table(&shared, Owner::Workspace, &selection, &folder)?, &root);
        let lacks_webgl = table.has_wgpu && !table.has_webgl;
        let project = Self::new(folder, table, config.to_table(&selection)?, Owner::Package)?;
        let mut project = project.for_platform(&selection.platform);
        project.rules.audience.lacks_webgl = lacks_webgl;
        project.settings_files = vec![manifest.clone(), shared];
        Ok(Self { manifest: Some(manifest), ..project })
    }

    /// The shaders that a `shaders.toml` describes, with `config` laid over its settings.
    pub fn from_file(path: &Path, selection: &Selection, config: &Config) -> Result<Self, Error> {
        let path = absolute(path);
        let folder = path.parent().unwrap_or(&path).to_owned();
        let table = read_table(&path, Owner::File, selection, &folder)?;
        let project = Self::new(folder, table, config.to_table(selection)?, Owner::File)?;
        let project = project.for_platform(&selection.platform);
        Ok(Self { settings_files: vec![path.clone()], manifest: Some(path), ..project })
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

    fn new(base: PathBuf, table: Table, more: Table, owner: Owner) -> Result<Self, Problem> {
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

    /// Whether `exclude` covers this path or shader name.
    pub(crate) fn excludes(&self, relative: &str) -> bool {
        self.exclude.iter().any(|glob| glob.matches_with(relative, GLOBS))
    }
}

/// Errors show paths from `base`.
fn read_table(
    manifest: &Path,
    owner: Owner,
    selection: &Selection,
    base: &Path,
) -> Result<Table, Error> {
    let name = manifest.file_name().unwrap_or_default().to_string_lossy();
    let file = SourcePath::new(Root::Dir, name);
    let dir = manifest.parent().unwrap_or(manifest).to_owned();
    let (sources, roots) = (Sources::default(), Roots { dir, ..Roots::default() });
    let reader = Reader::new(&sources, &roots, base);
    let missing = || Problem::new(format!("{} does not exist", manifest.display()));
    let source = reader.text(&file)?.ok_or_else(missing)?;
    manifest::read(source.text(), (&file, &roots.dir), owner, selection).map_err(|problems| {
        let render = |problem| Diagnostic::render(Level::Error, problem, &reader);
        Error::new(problems.iter().map(render).collect())
    })
}
