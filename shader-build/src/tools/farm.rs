//! Runs of a compiler on other machines.
//!
//! This crate never uses the network, so the command line brings the [`Farm`]. The farm decides
//! where each run happens. What comes back from a worker is judged as a run on this machine is.

use std::path::PathBuf;
use std::process::Output;
use std::sync::Arc;

use super::invocation::Invocation;
use super::tool::Tool;
use super::version;

/// Shares runs between this machine's cores and other machines.
pub trait Farm: Send + Sync {
    /// Hears how many cores the build may use. Gives how many runs it would like to be asked for
    /// at once.
    fn begin(&self, cores: usize) -> usize;

    /// May call `accept` with what a worker made of `invocation`. Unless that returns true, it
    /// calls `run_here` once a core is free.
    fn run(
        &self,
        compiler: &Arc<Compiler>,
        invocation: &Invocation,
        accept: &mut dyn FnMut(Finished) -> bool,
        run_here: &mut dyn FnMut(),
    );
}

/// A run that has ended.
pub struct Finished {
    /// How it ended, and what it printed.
    pub process: Output,
    /// The invocation's outputs, if it wrote them all.
    pub written: Option<Vec<Vec<u8>>>,
}

/// A compiler as this machine has it, and as a worker must have it too.
#[derive(Debug)]
pub struct Compiler {
    /// Which one it is.
    pub tool: Tool,
    /// Where it is here.
    pub program: PathBuf,
    /// If the program is a script, the other scripts that it leads to.
    pub further_scripts: Vec<PathBuf>,
    /// As it stands in the cache keys.
    pub(super) version: String,
}

impl Compiler {
    /// Those that make it print its version.
    pub fn version_arguments(&self) -> &'static [&'static str] {
        version::arguments(self.tool)
    }

    /// Whether a program that printed this for its version has the same cache keys. `scripts` are
    /// the texts of that program, if it is a script, and of the further scripts.
    pub fn is_same_as(&self, printed: &Output, scripts: &[Vec<u8>]) -> bool {
        version::for_keys(self.tool, printed, scripts).is_some_and(|it| it == self.version)
    }
}
