//! What a `Cargo.toml` says of its crate's name and dependencies, which cargo tells no build script.

use std::fs;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::paths::absolute;
use super::workspace::root_of;

/// Cargo has refused a manifest that cannot be read before any of our code runs.
#[derive(Clone, Debug, Default)]
pub struct Crate {
    /// Its name to cargo.
    pub package: String,
    /// Its name in Rust.
    pub name: String,
    /// Whether it has the key `links`.
    pub has_links: bool,
    /// Whether its settings make it a shader library.
    pub is_library: bool,
    /// Those that its own code can name.
    pub dependencies: Vec<CrateDependency>,
}

/// One entry of `[dependencies]`.
#[derive(Clone, Debug)]
pub struct CrateDependency {
    /// Its name to cargo.
    pub package: String,
    /// The name that this crate gives it, with `_` for `-`.
    pub rename: Option<String>,
    /// The folder of a path dependency.
    pub path: Option<PathBuf>,
    /// Whether it takes a feature or a platform.
    pub is_conditional: bool,
}

impl Crate {
    /// Reads the crate in `folder`.
    pub fn read(folder: &Path) -> Self {
        let read =
            |folder: &Path| fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let root = root_of(folder);
        let (own, shared) = (read(folder), read(&root));
        let (own, shared) = (parse(&own), parse(&shared));
        let package = text(&own, &["package", "name"]).unwrap_or_default().to_owned();

        let platforms = entries(find(&own, &["target"])).map(|(_, table)| (table, true));
        let mut dependencies = Vec::new();
        for (table, is_for_platform) in [(&own, false)].into_iter().chain(platforms) {
            for (key, entry) in entries(find(table, &["dependencies"])) {
                let is_set = |name| find(entry, &[name]).and_then(DeValue::as_bool) == Some(true);
                let inherited = find(&shared, &["workspace", "dependencies", key]);
                let (source, base) = match inherited.filter(|_| is_set("workspace")) {
                    Some(inherited) => (inherited, root.as_path()),
                    None => (entry, folder),
                };
                let package = text(source, &["package"]);
                dependencies.push(CrateDependency {
                    package: package.unwrap_or(key).to_owned(),
                    rename: package.map(|_| key.replace('-', "_")),
                    path: text(source, &["path"]).map(|path| absolute(&base.join(path))),
                    is_conditional: is_for_platform || is_set("optional"),
                });
            }
        }
        let library = find(&own, &["package", "metadata", "shaders", "library"]);
        Self {
            name: text(&own, &["lib", "name"]).unwrap_or(&package).replace('-', "_"),
            has_links: find(&own, &["package", "links"]).is_some(),
            is_library: library.and_then(DeValue::as_bool) == Some(true),
            package,
            dependencies,
        }
    }
}

fn parse(text: &str) -> DeValue<'_> {
    let table = DeTable::parse(text.trim_start_matches('\u{feff}'));
    DeValue::Table(table.map(|it| it.into_inner()).unwrap_or_default())
}

fn find<'a>(value: &'a DeValue<'a>, keys: &[&str]) -> Option<&'a DeValue<'a>> {
    keys.iter().try_fold(value, |value, key| Some(value.get(*key)?.get_ref()))
}

fn text<'a>(value: &'a DeValue<'a>, keys: &[&str]) -> Option<&'a str> {
    find(value, keys)?.as_str()
}

fn entries<'a>(value: Option<&'a DeValue<'a>>) -> impl Iterator<Item = (&'a str, &'a DeValue<'a>)> {
    let table = value.and_then(DeValue::as_table);
    table.into_iter().flatten().map(|(key, value)| (key.get_ref().as_ref(), value.get_ref()))
}
