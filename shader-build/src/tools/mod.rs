//! The outside compilers: finding them, knowing their versions, and running them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shader_cache::Store;

use crate::problem::Problem;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Tool {
    Glslang,
    Dxc,
}

impl Tool {
    /// The environment variable that names it.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Glslang => "SHADER_GLSLANG",
            Self::Dxc => "SHADER_DXC",
        }
    }
}

/// The programs of one build. Each is looked for on first use.
pub struct Tools {}

impl Tools {
    pub fn new(_store: Arc<Store>) -> Self {
        Self {}
    }

    pub fn path(&self, _tool: Tool) -> Result<PathBuf, Problem> {
        todo!()
    }

    /// Its version, for keys. The store remembers it, so that a hit starts no program.
    pub fn version(&self, _tool: Tool) -> Result<String, Problem> {
        todo!()
    }

    /// Runs it in `folder`, and stops it if it hangs. A failing exit status is no error here.
    pub fn run(
        &self,
        _tool: Tool,
        _folder: &Path,
        _arguments: &[&OsStr],
    ) -> Result<std::process::Output, Problem> {
        todo!()
    }
}
