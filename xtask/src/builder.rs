//! What every command that compiles shares: the cache, and one member's build.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shader_build::session::plumbing::absolute;
use shader_build::session::{Outcome, Project, Request, Session};
use shader_cache::Store;

use crate::cli::SettingsArgs;
use crate::failure::Failure;
use crate::listing;
use crate::output::{Bar, Output};
use crate::workspace;

pub struct Builder {
    store: Arc<Store>,
    #[cfg(feature = "farm")]
    farm: Option<Arc<crate::farm::Client>>,
    output: Output,
    has_warned: AtomicBool,
}

#[cfg(not(feature = "farm"))]
pub fn needs_farm(what: &str) -> String {
    format!("{what} needs the cargo feature `farm`: install cargo-shader with `--features farm`")
}

impl Builder {
    /// A builder that `is_lasting` goes back to a remote cache that has failed, once that recovers.
    pub fn new(
        settings: &SettingsArgs,
        is_lasting: bool,
        output: &Output,
    ) -> Result<Self, Failure> {
        let store = Store::from_environment(|| match &settings.config {
            Some(path) => absolute(path).with_file_name(""),
            None => workspace::root(settings.packages.manifest_path.as_deref()),
        })?;
        #[cfg(not(feature = "remote"))]
        let _ = is_lasting;
        let store = match std::env::var("SHADER_CACHE_REMOTE")
            .ok()
            .filter(|address| !address.is_empty())
        {
            None => store,
            #[cfg(feature = "remote")]
            Some(address) => {
                store.with_remote(Arc::new(crate::remote::Client::new(&address, is_lasting)?))
            }
            #[cfg(not(feature = "remote"))]
            Some(_) => return Err("SHADER_CACHE_REMOTE needs the cargo feature `remote`".into()),
        };
        let farm = std::env::var("SHADER_REMOTE_EXECUTOR").ok().filter(|it| !it.is_empty());
        #[cfg(not(feature = "farm"))]
        if farm.is_some() {
            return Err(needs_farm("SHADER_REMOTE_EXECUTOR").into());
        }
        Ok(Self {
            store: Arc::new(store),
            #[cfg(feature = "farm")]
            farm: farm
                .map(|address| crate::farm::Client::new(&address).map(Arc::new))
                .transpose()?,
            output: *output,
            has_warned: AtomicBool::new(false),
        })
    }

    /// The outcome still holds its folder's lock, for [`listing::write_manifest`].
    pub fn compile(
        &self,
        package: Option<&str>,
        project: &Project,
        request: &Request,
    ) -> Result<Outcome, Failure> {
        request.out_dir.as_deref().map(listing::check_is_ours).transpose()?;
        let session = Session::with_store(self.store.clone());
        #[cfg(feature = "farm")]
        let session = session.with_farm(self.farm.clone().map(|farm| farm as _));
        session
            .begin(project, request, &Bar::new())
            .map_err(|error| Failure::from(error).in_package(package))
    }

    /// Writes the new entries to the cache.
    pub fn flush(&self) {
        #[cfg(feature = "farm")]
        self.farm.iter().for_each(|farm| farm.finish(&self.output));
        if let Some(fault) = self.store.remote().and_then(|remote| remote.finish()) {
            self.output.warning(fault);
        }
        if let (Err(error), Some(folder)) = (self.store.flush(), self.store.folder())
            && !self.has_warned.swap(true, Ordering::Relaxed)
        {
            self.output.warning(format!(
                "cannot write to the cache in {}: {error}",
                folder.path().display()
            ));
        }
        if let Some(overflow) = self.store.take_overflow() {
            self.output.warning(overflow);
        }
    }
}
