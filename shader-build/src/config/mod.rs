//! From `[package.metadata.shaders]`, a [`Config`] or flags to each shader's settings.
//!
//! All three become [`Table`]s: some folders, and rules that each set a few things for some
//! shaders. A [`Project`] is their sum.

mod builder;
mod manifest;
mod node;
mod project;
mod rules;
mod values;

use std::path::PathBuf;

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
