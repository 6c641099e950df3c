//! Names for files and for text in them, which are the same in every checkout.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A folder that the settings name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Root {
    /// The folder of shaders.
    Dir,
    /// An index into the include folders.
    Include(usize),
    /// One of `packages`, by name.
    Package(String),
}

/// A file, named so that every checkout agrees.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourcePath {
    /// The folder that its path starts at.
    pub root: Root,
    /// With `/`. It may start with `..`.
    pub relative: String,
}

/// Bytes of a source's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The source.
    pub file: SourcePath,
    /// Counted in the text with LF for line ends, and with no byte-order mark.
    pub span: Range<usize>,
}

impl SourcePath {
    /// A relative path for it that is the same in every checkout, for debug information.
    pub(crate) fn portable_name(&self) -> String {
        let steps = self.relative.split('/').map(|step| if step == ".." { "_up" } else { step });
        let path = steps.collect::<Vec<_>>().join("/");
        match &self.root {
            Root::Dir => path,
            Root::Include(index) => format!("_include{index}/{path}"),
            Root::Package(name) => format!("_{name}/{path}"),
        }
    }

    pub(crate) fn new(root: Root, relative: impl Into<String>) -> Self {
        Self { root, relative: relative.into() }
    }

    pub(crate) fn at(&self, span: Range<usize>) -> Place {
        Place { file: self.clone(), span }
    }
}
