//! From `[package.metadata.shaders]`, `shaders.toml`, a [`Config`] or flags to each shader's settings.
//!
//! There are several ways to say the same things, so each is first turned into a [`Table`]: some
//! folders, and a list of rules. A rule is a few settings with the scope that they were written in,
//! such as "the shaders `post/*`, on macOS". A [`Project`] is the sum of those tables, laid over the
//! defaults in `[workspace.metadata.shaders]`.
//!
//! Nothing is merged ahead of time. To get one shader's settings, `rules` ranks the rules that
//! cover it and takes each key from the highest that has it. So the order of tables in a file never
//! matters, and two rules of one rank that disagree are an error which can name both.
//!
//! A whole table is checked even where its scope does not apply, so a slip in the settings for
//! another platform is found on this one.
//!
//! A project also has the shader `libraries` that its crate or its `wesl.toml` depends on.

mod builder;
mod cargo_features;
mod dependencies;
mod files;
mod include_arguments;
mod keys;
mod libraries;
mod manifest;
mod node;
mod package;
mod paths;
mod project;
mod rules;
mod scope;
mod selection;
mod setting;
mod stored;
mod values;
mod wesl;
pub mod workspace;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use builder::{Config, ShaderConfig};
pub use cargo_features::{feature_to_read, feature_to_write};
pub use dependencies::{Crate, CrateDependency};
pub use files::FileConfig;
pub use package::Offer;
pub use paths::absolute;
pub use project::Project;
pub use selection::Selection;
pub use values::parse_value;
pub use wesl::FILE as WESL_FILE;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Table {
    dir: Option<PathBuf>,
    include: Vec<PathBuf>,
    packages: Vec<(String, PathBuf)>,
    exclude: Vec<String>,
    derives: Vec<String>,
    /// The inner one is none for a library whose crate does not include its bindings.
    library_module: Option<Option<String>>,
    // A `Config` keeps these two in a form of its own.
    #[serde(skip)]
    files: Vec<files::FileRule>,
    #[serde(skip)]
    rules: Vec<rules::Rule>,
    /// Whether its manifest depends on wgpu, and whether it names wgpu's feature `webgl`.
    has_wgpu: bool,
    has_webgl: bool,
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
        self.files.extend(defaults.files);
        self.rules.splice(..0, defaults.rules);
        self.has_webgl |= defaults.has_webgl;
        self
    }
}
