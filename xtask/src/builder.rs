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
    output: Output,
    has_warned: AtomicBool,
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
        Ok(Self { store: Arc::new(store), output: *output, has_warned: AtomicBool::new(false) })
    }

    /// The outcome still holds its folder's lock, for [`listing::write_manifest`].
    pub fn compile(
        &self,
        package: Option<&str>,
        project: &Project,
        request: &Request,
    ) -> Result<Outcome, Failure> {
        request.out_dir.as_deref().map(listing::check_is_ours).transpose()?;
        Session::with_store(self.store.clone())
            .begin(project, request, &Bar::new())
            .map_err(|error| Failure::from(error).in_package(package))
    }

    /// Writes the new entries to the cache.
    pub fn flush(&self) {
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
