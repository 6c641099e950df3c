//! The work on one file that all shaders of a build share, where they set its flags alike.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::braces;
use super::branches::Branches;
use super::module::Module;
use crate::front::wgsl::syntax::{self, Fault};
use crate::front::wgsl::tokens::Tokens;

type Shared<T> = Arc<OnceLock<Result<Arc<T>, Fault>>>;

/// What a file keeps for the length of a build.
#[derive(Default)]
pub struct Memo {
    syntax: OnceLock<Result<(), Fault>>,
    branches: OnceLock<Result<Branches, Fault>>,
    /// By the values of [`Branches::flags`].
    modules: Mutex<HashMap<Vec<bool>, Shared<Module>>>,
}

impl Memo {
    pub fn check_syntax(&self, tokens: Tokens) -> Result<(), Fault> {
        self.syntax.get_or_init(|| syntax::parse(tokens).map(drop)).clone()
    }

    pub fn branches(&self, tokens: Tokens) -> Result<&Branches, Fault> {
        self.branches.get_or_init(|| Branches::find(tokens)).as_ref().map_err(Fault::clone)
    }

    /// The file with the flags `on`, and with all others off.
    pub fn module(&self, tokens: Tokens, on: &HashSet<&str>) -> Result<Arc<Module>, Fault> {
        let branches = self.branches(tokens)?;
        let is_on = |flag: &str| on.contains(flag);
        let key = branches.flags.keys().map(|flag| is_on(flag)).collect();
        let shared = self.modules.lock().unwrap().entry(key).or_default().clone();
        let build = || {
            let (list, blocks) = branches.apply(tokens.list, &is_on);
            let module = Module::new(tokens.text, list)?;
            let opened = braces::remove(tokens.text, &module, &blocks)?;
            opened.map_or(Ok(module), |list| Module::new(tokens.text, list))
        };
        shared.get_or_init(|| build().map(Arc::new)).clone()
    }
}
