//! `wesl.toml`, by which editors and other WESL tools know a package's shaders.
//!
//! The file is not ours, so a key that we do not know is no error. The specification has the keys
//! under `[package]`, while wgsl-analyzer and the `wesl` crate have them at the top.

use std::path::{Path, PathBuf};

use glob::Pattern;
use toml::de::DeValue;

use super::node::{self, Node};
use super::paths::absolute;
use super::rules::GLOBS;
use super::values;
use crate::model::diagnostic::Error;
use crate::model::problem::Problem;

/// It stands beside `Cargo.toml` or `shaders.toml`.
pub const FILE: &str = "wesl.toml";

#[derive(Clone, Debug, Default)]
pub struct Wesl {
    /// The one that holds the file.
    folder: PathBuf,
    pub root: Option<PathBuf>,
    include: Option<Vec<Pattern>>,
    exclude: Vec<Pattern>,
    /// Each name with the folder of that package's own `wesl.toml`.
    pub paths: Vec<(String, PathBuf)>,
    /// Each name with the crate that it stands for.
    pub crates: Vec<(String, String)>,
}

impl Wesl {
    /// The file in `folder`, or the defaults. Errors show paths from `base`.
    pub fn read(folder: &Path, base: &Path) -> Result<Self, Error> {
        let (path, mut wesl) = (folder.join(FILE), Self::default());
        wesl.folder = folder.to_owned();
        if path.is_file() {
            node::read_file(&path, base, |top, _| Ok(wesl.read_table(top)?))?;
        }
        Ok(wesl)
    }

    fn read_table(&mut self, table: &Node) -> Result<(), Problem> {
        let globs = |node: &Node| {
            node.list(|item| {
                let text = item.checked_text(values::glob)?;
                values::glob(text.trim_start_matches("./").trim_end_matches('/'))
            })
        };
        for entry in table.entries()? {
            match (entry.key, entry.value.get_ref()) {
                ("package", _) => self.read_table(&entry)?,
                ("root", _) => self.root = Some(absolute(&self.folder.join(entry.text()?))),
                ("include", _) => self.include = Some(globs(&entry)?),
                ("exclude", _) => self.exclude = globs(&entry)?,
                // `"auto"` and a list of names both mean crates, which are found anyway.
                ("dependencies", DeValue::Table(_)) => {
                    entry.entries()?.iter().try_for_each(|it| self.read_dependency(it))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_dependency(&mut self, node: &Node) -> Result<(), Problem> {
        let name = node.key.replace('-', "_");
        values::check_package_name(&name).map_err(|problem| problem.at(node.key_place()))?;
        for entry in node.entries()? {
            match entry.key {
                "path" => {
                    self.paths.push((name.clone(), absolute(&self.folder.join(entry.text()?))))
                }
                "package" => self.crates.push((name.clone(), entry.text()?.to_owned())),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether `include` and `exclude` keep this WGSL file from being built. A pattern that matches
    /// a folder covers all that is in it.
    pub fn leaves_out(&self, file: &Path) -> bool {
        let Ok(relative) = file.strip_prefix(&self.folder) else { return false };
        let covers = |globs: &[Pattern]| {
            let mut paths = relative.ancestors();
            paths.any(|path| globs.iter().any(|glob| glob.matches_path_with(path, GLOBS)))
        };
        covers(&self.exclude) || self.include.as_deref().is_some_and(|globs| !covers(globs))
    }
}
