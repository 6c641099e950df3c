//! `watch`: a round of building and publishing for each save.
//!
//! Events are only hints. A round is an ordinary build, which finds what changed by itself, so an
//! event that is lost, doubled or early can cost a round but never a wrong result.

mod changes;
mod game;
mod publication;
mod watched;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use super::build::{self, Mode};
use crate::builder::{Builder, write_manifest};
use crate::cli::WatchArgs;
use crate::failure::Failure;
use crate::output::{Output, Summary};
use crate::workspace::{self, Member};
use changes::{Changes, Message};
use game::Game;
use publication::Publication;
use shader_build::driver::{self, Request};
use watched::{Watched, Watcher};

pub fn run(args: &WatchArgs, output: &Output) -> Result<bool, Failure> {
    let (sender, messages) = mpsc::channel();
    stop_on_signal(sender.clone())?;
    let members = workspace::members(&args.build)?;
    let mut daemon = Daemon {
        args,
        output,
        builder: Builder::new(output)?,
        game: args.game.run.then(|| Game::new(args, &members, *output)).transpose()?,
        members,
        publications: HashMap::new(),
        probed: Vec::new(),
        is_misconfigured: false,
    };
    daemon.claim_members()?;
    let mut watcher = Watcher::new(sender, args.poll, *output);
    let mut changes = Changes::default();
    watcher.watch(daemon.watched(), true)?;
    output.status("Watching", &daemon.places());
    loop {
        daemon.round(&changes);
        // A file that has only now become a dependency may have changed before its watch began.
        if watcher.watch(daemon.watched(), false)? {
            changes = Changes::default();
            continue;
        }
        let Some(next) = changes::wait(&messages, watcher.watched()) else { return Ok(true) };
        changes = next;
        if changes.folders {
            watcher.watch(daemon.watched(), true)?;
        }
    }
}

/// The first signal lets the round end and the game be stopped. A second does not wait.
fn stop_on_signal(sender: Sender<Message>) -> Result<(), Failure> {
    let mut is_stopping = false;
    let handler = move || {
        if std::mem::replace(&mut is_stopping, true) {
            std::process::exit(130);
        }
        sender.send(Message::Stop).ok();
    };
    Ok(ctrlc::set_handler(handler).map_err(|error| format!("cannot handle Ctrl-C: {error}"))?)
}

struct Daemon<'a> {
    args: &'a WatchArgs,
    output: &'a Output,
    builder: Builder,
    game: Option<Game>,
    members: Vec<Member>,
    /// By the folder that each member's games know it by.
    publications: HashMap<PathBuf, Publication>,
    /// The files that the last round read or looked for.
    probed: Vec<PathBuf>,
    /// Whether the last round failed before any shader.
    is_misconfigured: bool,
}

fn identity(member: &Member) -> &PathBuf {
    let project = &member.project;
    if member.package.is_some() { &project.base } else { &project.inputs[0] }
}

impl Daemon<'_> {
    fn claim_members(&mut self) -> Result<(), Failure> {
        self.publications
            .retain(|folder, _| self.members.iter().any(|member| identity(member) == folder));
        for folder in self.members.iter().map(identity) {
            if !self.publications.contains_key(folder) {
                self.publications.insert(folder.clone(), Publication::open(folder)?);
            }
        }
        Ok(())
    }

    fn places(&self) -> String {
        let inputs = self.members.iter().flat_map(|member| &member.project.inputs);
        inputs.map(|input| input.display().to_string()).collect::<Vec<_>>().join(", ")
    }

    fn watched(&self) -> Watched {
        Watched::new(
            &self.members,
            &self.probed,
            self.game.as_ref().map(Game::sources).unwrap_or_default(),
        )
    }

    fn round(&mut self, changes: &Changes) {
        if let Err(failure) = self.try_round(changes) {
            self.output.failure(&failure);
            self.is_misconfigured = true;
        }
        self.builder.flush();
    }

    fn try_round(&mut self, changes: &Changes) -> Result<(), Failure> {
        let started = Instant::now();
        let mut is_news = std::mem::take(&mut self.is_misconfigured);
        if changes.manifest || is_news {
            self.members = workspace::members(&self.args.build)?;
            self.claim_members()?;
        }
        let mut outcomes = Vec::new();
        for member in &self.members {
            let request = Request {
                keep_last_good: true,
                ..build::request(&self.args.build, member, Mode::Write)
            };
            let mut outcome = self.builder.compile(member.name(), &member.project, &request)?;
            let publication =
                self.publications.get_mut(identity(member)).ok_or("a package was not claimed")?;
            is_news |= publication.update(&outcome, &member.out_dir)?;
            if member.package.is_some() {
                driver::check_bindings(&member.project, &mut outcome)?;
            }
            write_manifest(member.name(), &mut outcome);
            outcomes.push(outcome);
        }

        build::write_joint_manifest(&self.args.build, &self.members, &outcomes)?;
        for (member, outcome) in self.members.iter().zip(&outcomes).filter(|_| is_news) {
            let is_first = self.probed.is_empty();
            let touched =
                outcome.reports.iter().filter(|report| is_first || report.reason.is_some());
            self.output.artifacts(member.name(), touched, &member.out_dir);
            if self.args.build.explain {
                self.output.explanations(member.name(), &outcome.reports);
            }
            self.output.diagnostics(member.name(), outcome.all_diagnostics());
        }
        let summary = Summary::of(&outcomes);
        if is_news {
            self.output.finished(&summary, started.elapsed());
        }
        self.probed = outcomes.iter().flat_map(driver::Outcome::probed_paths).collect();
        if let Some(game) = self.game.as_mut().filter(|_| summary.success) {
            let publications =
                self.members.iter().filter_map(|member| self.publications.get(identity(member)));
            game.follow(
                publications.map(Publication::shaders).collect(),
                is_news || changes.rust || changes.manifest,
            );
        }
        Ok(())
    }
}
