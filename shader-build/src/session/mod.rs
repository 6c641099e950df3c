//! Building shaders from a program of your own, such as an asset pipeline.
//!
//! ```no_run
//! use shader_build::session::{Project, Request, Session};
//! use shader_build::{Config, Target};
//!
//! let root = std::path::Path::new("game");
//! let project = Project::loose(&["shaders".into()], root, Config::new().targets([Target::Spirv]))?;
//! let outcome = Session::new(root)?.build(&project, &Request::new("cooked"))?;
//! outcome.all_diagnostics().for_each(|diagnostic| eprintln!("{diagnostic}"));
//! for shader in outcome.shaders() {
//!     println!("{} is in {}", shader.name, shader.artifacts[0].path);
//! }
//! # Ok::<_, shader_build::Error>(())
//! ```
//!
//! A [`Project`] says which files there are and what their settings are, and a [`Request`] what to
//! do with them. The [`Session`] holds the cache. `build.rs` and the command line do no more than
//! fill those in.
//!
//! A build does as little as it can, in three steps. The output folder records which files each
//! shader read, so a shader whose files and settings are as they were costs one `stat` a file. Any
//! other is looked up in the cache by the hash of its sources, which gives its interface and a
//! fingerprint of its linked code. Each target is then looked up by that fingerprint, so an edit to
//! a comment runs a front end but no back end.
//!
//! One shader's failure never stops the others: it is a diagnostic in the [`Outcome`].

// `run` is one build. In it `discover` names the files, `plan` checks each against the output
// folder's `state`, and a `job` takes each stale one through `link` and `compile`, which go to the
// cache before any compiler.
mod browsers;
mod choose;
mod compile;
mod context;
mod crowd;
mod derived;
mod discover;
mod entries;
mod file_names;
mod generate;
mod importable;
mod job;
mod keys;
mod letter_case;
mod link;
mod lints;
mod naming;
mod origin;
mod out_dir;
mod pasted;
mod pipelines;
mod plan;
mod pool;
mod pragma;
mod report;
mod request;
mod resolved;
mod run;
mod run_time;
mod schedule;
mod shapes;
mod share;
mod state;
mod strays;
mod variants;

use std::path::Path;
use std::sync::Arc;

use shader_cache::{DEFAULT_LIMIT, Folder, Store};

pub use crate::config::{Project, Selection};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::tools::farm::Farm;
pub use report::{Counts, Outcome, Report};
pub use request::{Progress, Request};

/// What only our own command line needs. It may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use super::derived::{Derived, Neighbour};
    pub use super::file_names::{classify, is_header};
    pub use super::request::Coverage;
    pub use super::state::STATE_FILE;
    pub use crate::bindings::reload::{Publisher, published_record, restart_reasons};
    pub use crate::config::workspace::{profile_chain, root_around, root_of};
    pub use crate::config::{
        Crate, CrateDependency, Offer, WESL_FILE, absolute, feature_to_read, feature_to_write,
        parse_value,
    };
    pub use crate::model::diagnostic::distinct;
    pub use crate::tools::farm::{Compiler, Farm, Finished};
    pub use crate::tools::{Invocation, Tool};
}

/// Builds projects through one cache. Several threads may use it at once.
pub struct Session {
    store: Arc<Store>,
    farm: Option<Arc<dyn Farm>>,
}

impl Session {
    /// Uses the cache that `build.rs` and the command line share, as `SHADER_CACHE_DIR` and
    /// `SHADER_CACHE_SIZE` set it. A relative `SHADER_CACHE_DIR` starts at `root`.
    pub fn new(root: &Path) -> Result<Self, Error> {
        let store = Store::from_environment(|| crate::config::absolute(root));
        Ok(Self::with_store(Arc::new(store.map_err(Problem::new)?)))
    }

    /// Keeps a cache of its own in `folder`, whatever the environment says.
    pub fn with_cache_in(folder: &Path) -> Self {
        Self::with_store(Arc::new(Store::new(Some(Folder::new(folder)), DEFAULT_LIMIT)))
    }

    /// For a cache that has a remote one behind it.
    #[doc(hidden)]
    pub fn with_store(store: Arc<Store>) -> Self {
        Self { store, farm: None }
    }

    /// Lets `farm` decide where outside compilers run.
    #[doc(hidden)]
    pub fn with_farm(self, farm: Option<Arc<dyn Farm>>) -> Self {
        Self { farm, ..self }
    }

    /// Builds the shaders that are out of date, and removes the artifacts of those that are gone.
    ///
    /// An `Err` means that nothing could be built, because the settings or the folders are wrong.
    /// A shader that fails is part of the outcome, so ask [`Outcome::succeeded`] too.
    pub fn build(&self, project: &Project, request: &Request) -> Result<Outcome, Error> {
        let mut outcome = self.begin(project, request, &())?;
        outcome.save()?;
        // A cache that cannot be written is usual in a sandbox, and costs only time. One that cannot
        // be shrunk fills the disk.
        self.store.flush().ok();
        let overflow = self.store.take_overflow();
        outcome.diagnostics.extend(overflow.map(|it| Diagnostic::plain(Level::Warning, it)));
        Ok(outcome)
    }

    /// As [`build`](Self::build), but it tells `progress`, and no other build can change the output
    /// folder until you call [`Outcome::save`]. The cache is written when the session is dropped.
    pub fn begin(
        &self,
        project: &Project,
        request: &Request,
        progress: &dyn Progress,
    ) -> Result<Outcome, Error> {
        let mut outcome = run::build(project, request, &self.store, self.farm.clone(), progress)?;
        if request.bindings {
            outcome.write_bindings(project)?;
        }
        Ok(outcome)
    }
}
