//! The outside compilers: finding them, knowing their versions, and running them.

mod compile;
mod find;
mod process;
mod scripts;
mod verdict;
mod version;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use shader_cache::{Hash, Hasher, Store};

pub use self::verdict::{container_part, is_whole_dxil};
use crate::model::problem::Problem;
use crate::model::stamp::Stamp;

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

    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Glslang => "glslang",
            Self::Dxc => "DXC",
        }
    }
}

/// The programs of one build. Each is looked for on first use.
pub struct Tools {
    store: Arc<Store>,
    glslang: Program,
    dxc: Program,
}

#[derive(Default)]
struct Program {
    path: OnceLock<Result<PathBuf, Problem>>,
    version: OnceLock<Result<String, Problem>>,
}

impl Tools {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, glslang: Program::default(), dxc: Program::default() }
    }

    pub fn path(&self, tool: Tool) -> Result<PathBuf, Problem> {
        self.program(tool).path.get_or_init(|| find::find(tool)).clone()
    }

    /// The files that can change what it does: the program, what it wraps, and their libraries.
    pub fn files(&self, tool: Tool) -> Vec<PathBuf> {
        let chain = self.path(tool).map(|path| scripts::follow(tool, path));
        chain.map(|chain| find::with_libraries(tool, &chain.files)).unwrap_or_default()
    }

    /// Its version and, on a line below, a digest of any scripts around it. This is for keys. The
    /// store remembers it, so that a hit starts no program.
    pub fn version(&self, tool: Tool) -> Result<String, Problem> {
        self.program(tool).version.get_or_init(|| self.remembered_version(tool)).clone()
    }

    /// Runs it in `folder`, and stops it if it hangs. A failing exit status is no error here.
    pub fn run(&self, tool: Tool, folder: &Path, arguments: &[&OsStr]) -> Result<Output, Problem> {
        process::run(tool, &self.path(tool)?, folder, arguments)
    }

    fn program(&self, tool: Tool) -> &Program {
        match tool {
            Tool::Glslang => &self.glslang,
            Tool::Dxc => &self.dxc,
        }
    }

    fn remembered_version(&self, tool: Tool) -> Result<String, Problem> {
        let path = self.path(tool)?;
        let now = SystemTime::now();
        let chain = scripts::follow(tool, path.clone());
        let files = find::with_libraries(tool, &chain.files).into_iter();
        let stamps: Vec<_> =
            files.filter_map(|file| fs::metadata(file).ok()).map(|file| Stamp::of(&file)).collect();
        let key = Hasher::new("tool version 2")
            .field(path.as_os_str().as_encoded_bytes())
            .field(postcard::to_stdvec(&stamps).unwrap_or_default())
            .finish();
        if let Some(known) = self.store.get_local(&key).and_then(|v| String::from_utf8(v).ok()) {
            return Ok(known);
        }
        let mut version = self.ask_version(tool, &path)?;
        if tool == Tool::Dxc {
            version = version::portable_dxc(&version);
        }
        for text in &chain.texts {
            version += &format!("\n{}", Hash::of(text));
        }
        if stamps.iter().all(|stamp| stamp.is_settled_at(now)) {
            self.store.put_local(&key, version.as_bytes());
        }
        Ok(version)
    }

    fn ask_version(&self, tool: Tool, path: &Path) -> Result<String, Problem> {
        let folder = path.parent().unwrap_or(path);
        let output = self.run(tool, folder, &["--version".as_ref()])?;
        let version = String::from_utf8_lossy(&output.stdout).trim().replace('\r', "");
        if output.status.success() && !version.is_empty() {
            return Ok(version);
        }
        let (name, path) = (tool.name(), path.display());
        let mut problem =
            Problem::new(format!("{name} at {path} gives no version ({})", output.status));
        if let Some(line) = String::from_utf8_lossy(&output.stderr).lines().next() {
            problem = problem.note(line);
        }
        Err(problem.help(find::how_to_install(tool)))
    }
}
