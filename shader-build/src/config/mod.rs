//! From `[package.metadata.shaders]`, a [`Config`] or flags to each shader's settings.
//!
//! All three become [`Table`]s: some folders, and rules that each set a few things for some
//! shaders. A [`Project`] is their sum, laid over the defaults in `[workspace.metadata.shaders]`.

mod builder;
mod include_arguments;
mod manifest;
mod node;
mod project;
mod rules;
mod values;
pub mod workspace;

use std::path::{Path, PathBuf};

pub use builder::{Config, ShaderConfig};
pub use project::{Project, Selection, absolute};
pub use rules::table_of;
pub use values::parse_value;

#[derive(Clone, Debug, Default)]
struct Table {
    dir: Option<PathBuf>,
    include: Vec<PathBuf>,
    packages: Vec<(String, PathBuf)>,
    exclude: Vec<String>,
    derives: Vec<String>,
    rules: Vec<rules::Rule>,
}

impl Table {
    /// A member's table, laid over that of the workspace whose root is `root`.
    fn over(mut self, defaults: Self, root: &Path) -> Self {
        // Each member has a `dir` of its own, but the folders that they import from are shared.
        self.dir = self.dir.or(defaults.dir);
        self.include.extend(defaults.include.iter().map(|folder| root.join(folder)));
        let shared = defaults.packages.into_iter().map(|(name, folder)| (name, root.join(folder)));
        self.packages.splice(..0, shared);
        self.exclude.extend(defaults.exclude);
        self.derives.splice(..0, defaults.derives);
        self.rules.splice(..0, defaults.rules);
        self
    }
}
