//! Deciding which published shaders a game can take.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::sync::Arc;

use super::Origin;
use super::subscriber::Subscriber;
use crate::Target;
use crate::reload::published::{Artifact, Differences, Facts};
use crate::reload::{Change, Status};

/// The newest fitting version of each shader that a game has asked for.
#[derive(Debug, Default)]
pub(crate) struct Follower {
    /// The version of wgpu that is given the shaders, if one is.
    pub wgpu: Option<u32>,
    packages: BTreeMap<&'static str, Package>,
}

#[derive(Debug)]
struct Package {
    subscriber: Subscriber,
    shaders: BTreeMap<(&'static str, Target), Followed>,
    /// Whether each of `shaders` has been compared with the subscriber's manifest.
    is_settled: bool,
}

#[derive(Debug, Default)]
struct Followed {
    facts: &'static str,
    /// The session and serial number of the record that was last judged.
    judged: Option<(u64, u64)>,
    /// From the last record that fitted. They outlive their daemon.
    artifacts: Vec<Artifact>,
    /// The facts of that record.
    #[cfg_attr(
        not(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31")),
        allow(dead_code, reason = "only pipelines ask")
    )]
    taken_facts: String,
    refusal: Option<String>,
    warning: Option<String>,
}

impl Follower {
    pub fn follow(&mut self, origin: Origin, target: Target) {
        let package = self.packages.entry(origin.package).or_insert_with(|| Package {
            subscriber: Subscriber::new(origin.package),
            shaders: BTreeMap::new(),
            is_settled: false,
        });
        package.shaders.entry((origin.shader, target)).or_insert_with(|| {
            package.is_settled = false;
            Followed { facts: origin.facts, ..Followed::default() }
        });
    }

    /// Catches up with the daemons. `None` means that not even an error has changed.
    pub fn look(&mut self) -> Option<Vec<Change>> {
        let mut changes = None;
        for package in self.packages.values_mut() {
            if package.subscriber.look() || !package.is_settled {
                package.settle(self.wgpu, changes.get_or_insert_default());
            }
        }
        changes
    }

    pub fn changes(&mut self, status: &mut Status) -> Vec<Change> {
        let changes = self.look().inspect(|_| self.describe(status, &[])).unwrap_or_default();
        status.swapped = changes.len();
        changes
    }

    /// The artifacts that were last taken, and their facts. There are none until a daemon has been seen.
    #[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
    pub fn artifacts(&self, origin: Origin, target: Target) -> (&[Artifact], &str) {
        let package = self.packages.get(origin.package);
        let followed = package.and_then(|package| package.shaders.get(&(origin.shader, target)));
        followed.map_or((&[], ""), |it| (&it.artifacts, &it.taken_facts))
    }

    /// Brings the texts of `status` up to date, and logs those that have changed.
    pub fn describe(&self, status: &mut Status, other_errors: &[String]) {
        let shaders = || self.packages.values().flat_map(|package| package.shaders.values());
        let compile_errors = self.packages.values().flat_map(|package| package.subscriber.errors());
        let refusals = shaders().filter_map(|shader| shader.refusal.as_ref());
        update(&mut status.error, compile_errors.chain(refusals).chain(other_errors));
        update(&mut status.warning, shaders().filter_map(|shader| shader.warning.as_ref()));
    }
}

fn update<'a>(text: &mut Option<Arc<str>>, parts: impl Iterator<Item = &'a String>) {
    let mut parts: Vec<_> = parts.map(|part| part.trim_end()).collect();
    parts.dedup();
    for part in &parts {
        if !text.as_ref().is_some_and(|logged| logged.contains(part)) {
            // A game may have no standard error, and must not die of that.
            let _ = writeln!(io::stderr(), "[hot reload] {part}");
        }
    }
    *text = (!parts.is_empty()).then(|| parts.join("\n\n").into());
}

impl Package {
    fn settle(&mut self, wgpu: Option<u32>, changes: &mut Vec<Change>) {
        self.is_settled = true;
        for (&(name, target), followed) in &mut self.shaders {
            let Some((session, manifest)) = self.subscriber.manifest() else {
                (followed.judged, followed.refusal) = (None, None);
                continue;
            };
            let Some(&serial) = manifest.shaders.get(name) else {
                let gone =
                    || refusal(name, ["the daemon builds no shader of that name".to_owned()]);
                (followed.judged, followed.refusal) = (None, manifest.errors.is_empty().then(gone));
                continue;
            };
            if followed.judged == Some((session, serial)) {
                continue;
            }
            match self.subscriber.record(session, serial) {
                Ok(record) => {
                    let mut differences =
                        Differences::between(followed.facts, &record.facts, &[target]);
                    let too_new = wgpu.and_then(|it| Facts::too_new(&record.facts, target, it));
                    differences.refusals.extend(too_new);
                    let artifacts = record.artifacts.into_iter().filter(|it| it.target == target);
                    followed.judge(name, target, differences, artifacts.collect(), changes);
                    if followed.refusal.is_none() {
                        followed.taken_facts = record.facts;
                    }
                }
                // The daemon has replaced it since, and the next manifest names its successor.
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => followed.refusal = Some(refusal(name, [error.to_string()])),
            }
            followed.judged = Some((session, serial));
        }
    }
}

impl Followed {
    fn judge(
        &mut self,
        shader: &'static str,
        target: Target,
        Differences { mut refusals, warnings }: Differences,
        artifacts: Vec<Artifact>,
        changes: &mut Vec<Change>,
    ) {
        if artifacts.is_empty() {
            refusals.push(format!("the daemon's setting `targets` leaves out `{target}`"));
        }
        self.refusal = (!refusals.is_empty()).then(|| refusal(shader, refusals));
        if self.refusal.is_some() {
            return;
        }
        self.warning = (!warnings.is_empty()).then(|| {
            let lead = format!("warning: `{shader}` was reloaded, but the game's Rust is older");
            paragraph(lead, warnings)
        });
        for (index, artifact) in artifacts.iter().enumerate() {
            if self.artifacts.get(index) != Some(artifact) {
                changes.extend(artifact.variants.iter().map(|&variant| Change {
                    shader,
                    variant,
                    entry_points: artifact.entry_points.clone(),
                    bytes: artifact.bytes.clone(),
                }));
            }
        }
        self.artifacts = artifacts;
    }
}

fn refusal(shader: &str, reasons: impl IntoIterator<Item = String>) -> String {
    paragraph(
        format!("error: `{shader}` was not reloaded: it does not fit the running game"),
        reasons,
    )
}

fn paragraph(lead: String, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(lead, |text, line| text + "\n  = " + &line)
}
