//! What one package's running games have been told.

use std::collections::HashSet;
use std::mem::take;
use std::path::{Path, PathBuf};

use shader_build::model::Shader;
use shader_build::session::plumbing::{Publisher, distinct};
use shader_build::session::{Outcome, Report};
use shader_build::{Diagnostic, Level};
use shader_cache::Hash;

use super::serve::Stock;
use crate::failure::Failure;
use crate::listing::KnownEntries;

pub struct Publication {
    folder: PathBuf,
    /// Games find what is published by this, which changes with a link on the way.
    real_folder: Option<PathBuf>,
    /// Whether another daemon may serve the package in our place.
    may_be_taken: bool,
    /// None while another does, or after its folder was removed, until it is claimed again.
    publisher: Option<Publisher>,
    /// What games on the network get, with `--serve`.
    stock: Option<Stock>,
    /// Sorted by name. One that is broken now stays at its last good version.
    shaders: Vec<Shader>,
    /// For each of `shaders`.
    digests: Vec<Hash>,
    /// What the last round's broken shaders were made from, and all that it said. None before it.
    verdict: Option<(Vec<Hash>, Vec<Diagnostic>)>,
    pub entries: KnownEntries,
}

impl Publication {
    pub fn open(folder: &Path, may_be_taken: bool, is_served: bool) -> Result<Self, Failure> {
        let mut publication = Self {
            folder: folder.to_owned(),
            real_folder: None,
            may_be_taken,
            publisher: None,
            stock: is_served.then(Stock::default),
            shaders: Vec::new(),
            digests: Vec::new(),
            verdict: None,
            entries: KnownEntries::new(),
        };
        publication.claim()?;
        Ok(publication)
    }

    /// Makes sure that games can find the publisher. Returns whether it is still the same one.
    fn claim(&mut self) -> Result<bool, Failure> {
        let folder = &self.folder;
        let old = std::mem::replace(&mut self.real_folder, folder.canonicalize().ok());
        // Ours must let its lock go before a new one can take it.
        self.publisher.take_if(|publisher| old != self.real_folder || !publisher.is_intact());
        if self.publisher.is_some() {
            return Ok(true);
        }
        self.publisher = Publisher::open(folder)
            .map_err(|error| Failure::io("publish the shaders of", folder, &error))?;
        match self.publisher.is_some() || self.may_be_taken {
            true => Ok(false),
            false => {
                Err(format!("another `watch` is already running for {}", folder.display()).into())
            }
        }
    }

    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    pub fn stock(&self) -> Option<&Stock> {
        self.stock.as_ref()
    }

    /// The next round then publishes everything, and serves no shader's last good version.
    pub fn forget(&mut self) {
        (self.shaders, self.digests, self.verdict) = Default::default();
        self.stock.iter_mut().for_each(|stock| *stock = Stock::default());
    }

    /// Publishes a round. Returns whether it differs from the last, and so is worth reporting.
    pub fn update(&mut self, outcome: &Outcome, out_dir: &Path) -> Result<bool, Failure> {
        let failed = outcome.reports.iter().filter(|report| report.failed > 0);
        let verdict = (
            failed.map(Report::sources_digest).collect(),
            outcome.all_diagnostics().cloned().collect(),
        );
        let has_rebuilt =
            outcome.reports.iter().any(|report| report.failed == 0 && report.reason.is_some());
        let count = self.shaders.len();
        let changed = self.take_shaders(outcome);
        let has_changes = !changed.is_empty() || count != self.shaders.len();
        let is_news = has_rebuilt || has_changes || self.verdict.as_ref() != Some(&verdict);
        self.verdict = Some(verdict);
        let published = self.publish(outcome, out_dir, &changed, is_news);
        published.inspect_err(|_| self.forget()).map(|()| is_news)
    }

    fn publish(
        &mut self,
        outcome: &Outcome,
        out_dir: &Path,
        changed: &HashSet<&str>,
        is_news: bool,
    ) -> Result<(), Failure> {
        if self.claim()? && !is_news {
            return Ok(());
        }
        let errors = outcome.all_diagnostics().filter(|it| it.level == Level::Error);
        let errors: Vec<_> = distinct(errors).iter().map(ToString::to_string).collect();
        if let Some(publisher) = &mut self.publisher {
            let published =
                publisher.publish(&self.shaders, out_dir, &|name| changed.contains(name), &errors);
            published.map_err(|error| Failure::io("publish to", publisher.folder(), &error))?;
        }
        let Some(stock) = &mut self.stock else { return Ok(()) };
        let served = stock.update(&self.shaders, out_dir, changed, &errors);
        served.map_err(|error| Failure::io("serve the artifacts in", out_dir, &error))
    }

    /// Tells the games of a round that built nothing. They keep what they have.
    pub fn fail(&mut self, diagnostics: &[Diagnostic]) {
        self.verdict = None;
        let errors: Vec<_> = diagnostics.iter().map(ToString::to_string).collect();
        if let Some(publisher) = &mut self.publisher {
            // The user is told anyway, and the next round tries the folder again.
            publisher.publish(&[], Path::new(""), &|_| false, &errors).ok();
        }
        if let Some(stock) = &mut self.stock {
            stock.errors = errors;
        }
    }

    /// Brings `shaders` up to date, and gives the names of those that are new or different. It goes
    /// by digests, since another build into the same folder may have done a save's work.
    fn take_shaders<'a>(&mut self, outcome: &'a Outcome) -> HashSet<&'a str> {
        let mut old = take(&mut self.shaders).into_iter().zip(take(&mut self.digests)).peekable();
        let mut changed = HashSet::new();
        for report in &outcome.reports {
            while old.next_if(|(shader, _)| shader.name < report.name).is_some() {}
            let known = old.next_if(|(shader, _)| shader.name == report.name);
            let digest = report.outputs_digest();
            let current = match known {
                Some((shader, old)) if old == digest || report.failed > 0 => Some((shader, old)),
                // What an earlier daemon left may be older than the game's own build.
                _ if report.failed > 0 => None,
                _ => {
                    changed.extend(report.is_shader().then_some(report.name.as_str()));
                    report.shader().map(|shader| (shader, digest))
                }
            };
            if let Some((shader, digest)) = current {
                self.shaders.push(shader);
                self.digests.push(digest);
            }
        }
        changed
    }
}
