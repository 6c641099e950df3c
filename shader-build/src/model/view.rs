//! What the files of each crate mean by a name.
//!
//! A library's files are compiled as part of the game's shaders, but they were written against the
//! library's own dependencies, folders and defines.

use std::collections::BTreeMap;

use serde::Serialize;

use super::place::{Root, SourcePath};
use super::problem::Problem;
use super::value::Value;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Views {
    /// The libraries that the project's own files can name.
    pub own: BTreeMap<String, Root>,
    /// By each folder of a library.
    pub of_libraries: BTreeMap<Root, View>,
}

/// The world as one library sees it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct View {
    /// What its imports can start with.
    pub names: BTreeMap<String, Root>,
    /// The folders that its `#include`s search, in order.
    pub include: Vec<Root>,
    /// They hold where the shader sets no other value. One has none if the libraries that depend on
    /// this one disagree about it.
    pub defines: BTreeMap<String, Option<Value>>,
}

impl Views {
    /// The value that the library of `file` gives a define.
    pub fn define(&self, file: &SourcePath, name: &str) -> Result<Option<&Value>, Problem> {
        let value = self.of_libraries.get(&file.root).and_then(|view| view.defines.get(name));
        value.map(|value| value.as_ref().ok_or_else(|| disputed(name))).transpose()
    }
}

pub fn disputed(define: &str) -> Problem {
    Problem::new(format!("two libraries give the define `{define}` different values"))
        .help(format!("set `{define}` under `defines`, which wins over both"))
}
