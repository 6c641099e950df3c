//! The programs of one build: their versions, and every run of one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use shader_cache::{Hasher, Store};

use super::cores::Cores;
use super::farm::{Compiler, Farm, Finished};
use super::flights::Flights;
use super::invocation::{Invocation, Outcome};
use super::tool::Tool;
use super::verdict::IsWhole;
use super::{find, process, scripts, verdict, version};
use crate::model::problem::Problem;
use crate::model::stamp::Stamp;

/// Each program is looked for on first use.
pub struct Tools {
    store: Arc<Store>,
    programs: [Program; Tool::COUNT],
    flights: Flights,
    farm: Option<Arc<dyn Farm>>,
}

#[derive(Default)]
struct Program {
    path: OnceLock<Result<PathBuf, Problem>>,
    version: OnceLock<Result<String, Problem>>,
    for_farm: OnceLock<Arc<Compiler>>,
}

impl Tools {
    pub fn new(store: Arc<Store>, farm: Option<Arc<dyn Farm>>) -> Self {
        Self { store, programs: Default::default(), flights: Flights::default(), farm }
    }

    pub fn farm(&self) -> Option<&dyn Farm> {
        self.farm.as_deref()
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
        self.run_once(invocation, &is_whole)
    }

    fn run_once(&self, invocation: &Invocation, is_whole: IsWhole) -> Result<Outcome, Problem> {
        let key = invocation.key(&self.version(invocation.tool)?);
        self.flights.join(key, || {
            if let Some(known) = self.store.get_local(&key).and_then(|it| Outcome::decode(&it)) {
                return Ok(known);
            }
            let outcome = match &self.farm {
                Some(farm) => self.run_anywhere(&**farm, invocation, is_whole),
                None => self.run_here(invocation, is_whole),
            }?;
            outcome.encode().inspect(|entry| self.store.put(&key, entry));
            Ok(outcome)
        })
    }

    /// A crash on a worker says nothing of this machine, so the run is then made here.
    fn run_anywhere(
        &self,
        farm: &dyn Farm,
        invocation: &Invocation,
        is_whole: IsWhole,
    ) -> Result<Outcome, Problem> {
        let tool = invocation.tool;
        let (program, version) = (self.path(tool)?, self.version(tool)?);
        let compiler = self.programs[tool as usize].for_farm.get_or_init(|| {
            let scripts = scripts::follow(tool, program.clone()).scripts;
            let further_scripts = scripts.into_iter().skip(1).collect();
            Arc::new(Compiler { tool, program, further_scripts, version })
        });
        let (mut theirs, mut ours) = (None, None);
        let mut accept = |Finished { process, written }| {
            theirs = verdict::judge(invocation, &process, written, is_whole).ok();
            theirs.is_some()
        };
        let mut run_here = || ours = Some(self.run_here(invocation, is_whole));
        Cores::lend(|| farm.run(compiler, invocation, &mut accept, &mut run_here));
        theirs.map(Ok).or(ours).unwrap_or_else(|| self.run_here(invocation, is_whole))
    }

    fn run_here(&self, invocation: &Invocation, is_whole: IsWhole) -> Result<Outcome, Problem> {
        let tool = invocation.tool;
        let attempt = || {
            let no_room = |error| process::no_room(tool, &error);
            let folder = super::temporary::tempdir().map_err(no_room)?;
            for (name, contents) in &invocation.inputs {
                let path = folder.path().join(name);
                path.parent().map_or(Ok(()), fs::create_dir_all).map_err(no_room)?;
                fs::write(path, contents).map_err(no_room)?;
            }
            let run = process::run(tool, &self.path(tool)?, folder.path(), &invocation.arguments)?;
            let written = invocation.outputs.iter().map(|it| fs::read(folder.path().join(it)).ok());
            Ok(verdict::judge(invocation, &run, written.collect(), is_whole))
        };
        // Memory or room that ran out while other compilers were at work may be back by now.
        attempt()?.or_else(|_| attempt()?)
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
        let version = self.ask_version(tool, &path, &chain.texts)?;
        if stamps.iter().all(|stamp| stamp.is_settled_at(now)) {
            self.store.put(&key, version.as_bytes());
        }
        Ok(version)
    }

    fn ask_version(&self, tool: Tool, path: &Path, scripts: &[Vec<u8>]) -> Result<String, Problem> {
        let folder = path.parent().unwrap_or(path);
        let options: Vec<_> = version::arguments(tool).iter().map(|it| it.to_string()).collect();
        let output = process::run(tool, path, folder, &options)?;
        if let Some(version) = version::for_keys(tool, &output, scripts) {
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
