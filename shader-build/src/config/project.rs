//! A package or some loose files, with all their settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glob::Pattern;

use super::manifest::Owner;
use super::rules::{Authority, GLOBS, Rules};
use super::{Config, Selection, Table, absolute, include_arguments, manifest, values, workspace};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::model::source::{Reader, Root, Roots, SourcePath, Sources};

/// A tree of shaders with its settings. All its paths are absolute.
#[derive(Clone, Debug)]
pub struct Project {
    /// The package's `Cargo.toml`. Loose files have none.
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
    exclude: Vec<Pattern>,
    pub(crate) rules: Rules,
}

impl Project {
    /// The shaders of the cargo package whose `Cargo.toml` is `manifest`, with `config` laid over
    /// its settings.
    pub fn package(manifest: &Path, selection: &Selection, config: &Config) -> Result<Self, Error> {
        let manifest = absolute(manifest);
        let folder = manifest.parent().unwrap_or(&manifest).to_owned();
        let root = workspace::root_of(&folder);
        let own = read_table(&manifest, Owner::Package, selection, &folder)?;
        let defaults = match root == folder {
            true => read_table(&manifest, Owner::Workspace, selection, &folder)?,
            false => read_table(&root.join("Cargo.toml"), Owner::Workspace, selection, &folder)?,
        };
        let table = own.over(defaults, &root);

        let dir = config.table.dir.as_ref().or(table.dir.as_ref());
        let dir = absolute(&folder.join(dir.map_or(Path::new("shaders"), PathBuf::as_path)));
        Ok(Self::new(Some(manifest.clone()), folder, vec![dir], table, config)?)
    }

    /// Files and folders that have no settings but `config`. Relative paths start at `base`.
    pub fn loose(paths: &[PathBuf], base: &Path, config: &Config) -> Result<Self, Error> {
        let base = &absolute(base);
        let inputs = paths.iter().map(|path| absolute(&base.join(path))).collect();
        Ok(Self::new(None, base.to_owned(), inputs, Table::default(), config)?)
    }

    fn new(
        manifest: Option<PathBuf>,
        base: PathBuf,
        inputs: Vec<PathBuf>,
        table: Table,
        config: &Config,
    ) -> Result<Self, Problem> {
        if let Some(problem) = config.first_problem() {
            return Err(problem);
        }
        let more = config.table.clone();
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
        let authority = if config.is_flags { Authority::Flag } else { Authority::BuildScript };
        let mut rules: Vec<_> = table.rules.into_iter().chain(config.rules(authority)).collect();
        let searched = include_arguments::name_folders(&mut rules).into_iter();
        packages.extend(searched.map(|(name, folder)| (name, resolve(folder.into()))));
        Ok(Self {
            include: more.include.into_iter().chain(table.include).map(resolve).collect(),
            exclude: exclude.collect::<Result<_, _>>()?,
            rules: Rules::new(rules)?,
            manifest,
            base,
            inputs,
            packages,
            derives,
        })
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
    manifest::read(source.text(), &file, owner, selection).map_err(|problems| {
        let render = |problem| Diagnostic::render(Level::Error, problem, &reader);
        Error::new(problems.iter().map(render).collect())
    })
}
