//! Deciding which published shaders a game can take.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::sync::Arc;

use super::folder::FolderReader;
use super::link::{Address, Link};
use super::subscriber::Subscriber;
use super::{Origin, host};
use crate::Target;
use crate::reload::published::{Artifact, Differences, Facts, variables};
use crate::reload::{Change, Status};

/// The newest fitting version of each shader that a game has asked for.
#[derive(Debug)]
pub(crate) struct Follower {
    /// The version of wgpu that is given the shaders, if one is.
    pub wgpu: Option<u32>,
    packages: BTreeMap<&'static str, Package>,
    targets: Vec<Target>,
    /// Both are `None` for a game that reads the daemon's folder.
    address: Option<Address>,
    link: Option<Link>,
    /// The constants that the game's Rust names, if the daemon that started it has said.
    constants: Option<BTreeSet<String>>,
    /// Whether that daemon prints where the game does.
    shares_terminal: bool,
}

impl Default for Follower {
    fn default() -> Self {
        let constants = host::variable(variables::CONSTANTS);
        Self {
            wgpu: None,
            packages: BTreeMap::new(),
            targets: Vec::new(),
            address: Address::of_this_game(),
            link: None,
            constants: constants.map(|names| names.split(',').map(str::to_owned).collect()),
            shares_terminal: host::variable(variables::SHARES_TERMINAL).is_some(),
        }
    }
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
    facts: Cow<'static, str>,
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
    /// `watch --run` says why it restarts a game. That is the game's own reason if the two agreed on
    /// an earlier version, and the daemon compares the facts of this target.
    daemon_tells_of_refusals: bool,
    warning: Option<String>,
}

impl Follower {
    pub fn follow(&mut self, origin: Origin, target: Target) {
        if !self.targets.contains(&target) {
            self.targets.push(target);
            self.link = self.address.as_ref().map(|it| Link::open(it, self.targets.clone()));
        }
        let package = self.packages.entry(origin.package).or_insert_with(|| Package {
            subscriber: match self.link {
                Some(_) => Subscriber::Network(origin, None),
                None => Subscriber::Folder(FolderReader::new(origin.package)),
            },
            shaders: BTreeMap::new(),
            is_settled: false,
        });
        package.shaders.entry((origin.shader, target)).or_insert_with(|| {
            package.is_settled = false;
            let facts = match &self.constants {
                Some(names) => Facts::with_only_constants(origin.facts, names).into(),
                None => origin.facts.into(),
            };
            Followed { facts, ..Followed::default() }
        });
    }

    /// Catches up with the daemons. `None` means that not even an error has changed.
    pub fn look(&mut self) -> Option<Vec<Change>> {
        let mut changes = self.link.as_mut().is_some_and(Link::look).then(Vec::new);
        let news = self.link.as_ref().and_then(Link::news);
        for package in self.packages.values_mut() {
            if package.subscriber.look(news) || !package.is_settled {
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
        let subscribers = || self.packages.values().map(|package| &package.subscriber);
        let stray = self.wrong_daemon();
        let faults = subscribers().filter_map(Subscriber::fault).chain(&stray);
        let faults = faults.chain(self.link.as_ref().and_then(Link::error));
        let compile_errors = subscribers().flat_map(Subscriber::errors);
        let refusals = shaders().filter_map(|it| {
            Some((it.refusal.as_ref()?, self.shares_terminal && it.daemon_tells_of_refusals))
        });
        let errors = compile_errors.map(|error| (error, self.shares_terminal)).chain(refusals);
        update(&mut status.error, errors.chain(faults.chain(other_errors).map(|it| (it, false))));
        let warnings = shaders().filter_map(|shader| shader.warning.as_ref());
        update(&mut status.warning, warnings.map(|warning| (warning, false)));
    }

    /// Every project's daemon has the same port by default.
    fn wrong_daemon(&self) -> Option<String> {
        self.link.as_ref()?.news()?;
        let address = self.address.as_ref()?;
        self.packages.values().all(|package| package.subscriber.manifest().is_none()).then(|| {
            format!("error: the daemon at {address:?} builds none of this game's packages")
        })
    }
}

/// Each part comes with whether the user has been shown it already.
fn update<'a>(text: &mut Option<Arc<str>>, parts: impl Iterator<Item = (&'a String, bool)>) {
    let mut parts: Vec<_> = parts.map(|(part, is_shown)| (part.trim_end(), is_shown)).collect();
    parts.dedup_by_key(|(part, _)| *part);
    for (part, is_shown) in &parts {
        if !is_shown && !text.as_ref().is_some_and(|logged| logged.contains(part)) {
            host::log(&format!("[hot reload] {part}"));
        }
    }
    let parts: Vec<_> = parts.into_iter().map(|(part, _)| part).collect();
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
                        Differences::between(&followed.facts, &record.facts, &[target]);
                    let too_new = wgpu.and_then(|it| Facts::too_new(&record.facts, target, it));
                    let is_old_enough = too_new.is_none();
                    differences.refusals.extend(too_new);
                    // The daemon does not know the game's version of wgpu.
                    let is_compared = is_old_enough
                        && (matches!(target, Target::Wgsl | Target::SpirvWgpu)
                            || record.artifacts.iter().all(|it| it.target != Target::Wgsl));
                    let artifacts = record.artifacts.into_iter().filter(|it| it.target == target);
                    followed.judge(name, target, differences, artifacts.collect(), changes);
                    if followed.refusal.is_none() {
                        followed.taken_facts = record.facts;
                    }
                    followed.daemon_tells_of_refusals =
                        is_compared && !followed.taken_facts.is_empty();
                }
                // The daemon has replaced it since, and the next manifest names its successor.
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => {
                    followed.refusal = Some(refusal(name, [error.to_string()]));
                    followed.daemon_tells_of_refusals = false;
                }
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
