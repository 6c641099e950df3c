//! The programs of one build: their versions, and every run of one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use shader_cache::{Hash, Hasher, Store};

use super::invocation::{Invocation, Outcome};
use super::tool::Tool;
use super::{find, process, scripts, verdict, version};
use crate::model::problem::Problem;
use crate::model::stamp::Stamp;

/// They print its version, and whether it has the library that optimizes SPIR-V.
const SLANGC_VERSION: &[&str] = &["-v", "-spirv-opt-version"];

/// Each program is looked for on first use.
pub struct Tools {
    store: Arc<Store>,
    programs: [Program; Tool::COUNT],
}

#[derive(Default)]
struct Program {
    path: OnceLock<Result<PathBuf, Problem>>,
    version: OnceLock<Result<String, Problem>>,
}

impl Tools {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, programs: Default::default() }
    }

    pub fn path(&self, tool: Tool) -> Result<PathBuf, Problem> {
        self.programs[tool as usize].path.get_or_init(|| find::find(tool)).clone()
    }

    /// The files that can change what it does: the program, what it wraps, and their libraries.
    pub fn files(&self, tool: Tool) -> Vec<PathBuf> {
        let chain = self.path(tool).map(|path| scripts::follow(tool, path));
        chain.map(|chain| find::with_libraries(tool, &chain.files)).unwrap_or_default()
    }

    /// Its version and, on a line below, a digest of any scripts around it. This is for keys. The
    /// store remembers it, so that a hit starts no program.
    pub fn version(&self, tool: Tool) -> Result<String, Problem> {
        self.programs[tool as usize].version.get_or_init(|| self.remembered_version(tool)).clone()
    }

    /// The store keeps each success, so variants and edits that give the same invocation start no
    /// program. `is_whole` judges the outputs, since a compiler may report success even when the
    /// disk took only a part of them. The error is a crash, or a fault of the machine.
    pub fn run(
        &self,
        invocation: &Invocation,
        is_whole: impl Fn(&[Vec<u8>]) -> bool,
    ) -> Result<Outcome, Problem> {
        let tool = invocation.tool;
        let key = invocation.key(&self.version(tool)?);
        if let Some(known) = self.store.get_local(&key).and_then(|it| Outcome::decode(&it)) {
            return Ok(known);
        }
        let attempt = || {
            let no_room = |error| process::no_room(tool, &error);
            let folder = tempfile::tempdir().map_err(no_room)?;
            for (name, contents) in &invocation.inputs {
                let path = folder.path().join(name);
                path.parent().map_or(Ok(()), fs::create_dir_all).map_err(no_room)?;
                fs::write(path, contents).map_err(no_room)?;
            }
            let run = process::run(tool, &self.path(tool)?, folder.path(), &invocation.arguments)?;
            let written = invocation.outputs.iter().map(|it| fs::read(folder.path().join(it)).ok());
            Ok(verdict::judge(invocation, &run, written.collect(), &is_whole))
        };
        // Memory or room that ran out while other compilers were at work may be back by now.
        let outcome = attempt()?.or_else(|_| attempt()?)?;
        outcome.encode().inspect(|entry| self.store.put_local(&key, entry));
        Ok(outcome)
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
        let options = if tool == Tool::Slangc { SLANGC_VERSION } else { &["--version"] };
        let options: Vec<_> = options.iter().map(|it| it.to_string()).collect();
        let output = process::run(tool, path, folder, &options)?;
        // These two print it as a message.
        let is_logged = matches!(tool, Tool::SpirvOpt | Tool::Slangc) && output.stdout.is_empty();
        let printed = if is_logged { &output.stderr } else { &output.stdout };
        let version = String::from_utf8_lossy(printed).trim().replace('\r', "");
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
