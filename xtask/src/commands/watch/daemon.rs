//! One round: building, publishing, reporting, and keeping the game in step.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use shader_build::session::Outcome;
use shader_build::session::plumbing::absolute;

use super::changes::Changes;
use super::game::Game;
use super::publication::Publication;
use super::recent::Recent;
use super::scope::Scope;
use super::serve::Server;
use super::watched::Watched;
use crate::builder::Builder;
use crate::cli::WatchArgs;
use crate::commands::build::{self, Mode};
use crate::failure::Failure;
use crate::leftovers;
use crate::listing::write_manifest;
use crate::output::{Output, Summary};
use crate::workspace::Member;

#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    /// It took the last round's word for all but one shader.
    Quick,
    Full,
}

pub struct Daemon<'a> {
    /// The platform in them follows the server's games.
    args: WatchArgs,
    output: &'a Output,
    builder: Builder,
    game: Option<Game>,
    server: Option<Arc<Server>>,
    scope: Scope,
    /// By the folder that each member's games know it by.
    publications: HashMap<PathBuf, Publication>,
    recent: Recent,
    has_reported: bool,
    /// Whether the last round failed before any shader.
    is_misconfigured: bool,
    /// The folder that it was started in.
    home: PathBuf,
}

fn identity(member: &Member) -> &PathBuf {
    let project = &member.project;
    if member.package.is_some() { &project.base } else { &project.inputs[0] }
}

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        self.server.iter().for_each(|server| server.close());
    }
}

impl<'a> Daemon<'a> {
    pub fn new(
        args: &WatchArgs,
        game: Option<Game>,
        server: Option<Arc<Server>>,
        output: &'a Output,
    ) -> Result<Self, Failure> {
        let mut daemon = Self {
            args: args.clone(),
            output,
            scope: Scope::new(args, game.as_ref().map(Game::name))?,
            builder: Builder::new(&args.build.settings, true, output)?,
            game,
            server,
            publications: HashMap::new(),
            recent: Recent::default(),
            has_reported: false,
            is_misconfigured: false,
            home: absolute(".".as_ref()),
        };
        daemon.claim_members()?;
        Ok(daemon)
    }

    fn claim_members(&mut self) -> Result<(), Failure> {
        let members = &self.scope.members;
        self.publications.retain(|folder, _| members.iter().any(|it| identity(it) == folder));
        for folder in members.iter().map(identity) {
            if !self.publications.contains_key(folder) {
                let may_be_taken = self.scope.outsiders.contains(folder);
                let publication = Publication::open(folder, may_be_taken, self.server.is_some())?;
                self.publications.insert(folder.clone(), publication);
            }
        }
        leftovers::remove(&self.args.build, members)
    }

    fn out_dirs(&self) -> Vec<PathBuf> {
        self.scope.members.iter().map(|member| member.out_dir.clone()).collect()
    }

    pub fn places(&self) -> String {
        let inputs = self.scope.members.iter().flat_map(|member| &member.project.inputs);
        inputs.map(|input| input.display().to_string()).collect::<Vec<_>>().join(", ")
    }

    pub fn watched(&self) -> Watched {
        Watched::new(&self.scope, self.recent.probed_paths())
    }

    pub fn round(&mut self, changes: &Changes, may_be_quick: bool) -> Round {
        let round = self.try_round(changes, may_be_quick).unwrap_or_else(|failure| {
            self.publications.values_mut().for_each(|it| it.fail(&failure.diagnostics));
            self.output.failure(&failure);
            self.is_misconfigured = true;
            Round::Full
        });
        self.serve();
        self.builder.flush();
        round
    }

    /// Hands what is published to the games on the network.
    fn serve(&self) {
        let Some(server) = &self.server else { return };
        let packages = self.scope.members.iter().filter_map(|member| {
            // The folders of namesakes are told apart by an ending, which games know nothing of.
            let name = member.name().and_then(|name| name.split('@').next()).unwrap_or_default();
            let folder = identity(member);
            Some((name, folder.as_path(), self.publications.get(folder)?.stock()?))
        });
        server.publish(self.platform(), packages);
    }

    fn platform(&self) -> &str {
        self.args.build.settings.platform.as_deref().unwrap_or(&self.scope.platform)
    }

    fn adopt_the_platform_of_games(&mut self) {
        let wanted = self.server.as_ref().and_then(|server| server.wanted_platform());
        let Some(wanted) = wanted.filter(|wanted| wanted != self.platform()) else { return };
        let text = format!("to the platform `{wanted}`, for a game that has connected");
        self.output.status("Switching", &text);
        self.args.build.settings.platform = Some(wanted);
        self.publications.values_mut().for_each(Publication::forget);
    }

    fn try_round(&mut self, changes: &Changes, may_be_quick: bool) -> Result<Round, Failure> {
        let started = Instant::now();
        let mut is_news = std::mem::take(&mut self.is_misconfigured);
        let has_new_settings = changes.manifest || is_news;
        let saved = changes.one_save().filter(|_| may_be_quick && !has_new_settings);
        let reader = saved.and_then(|path| self.recent.only_reader(path, &self.scope.members));
        let mut outcomes = self.recent.take_outcomes();
        // If the folder was replaced, this process is still in the old one. Cargo and the relative
        // paths among the flags need the new one.
        if has_new_settings || changes.folders {
            let entered = std::env::set_current_dir(&self.home);
            entered.map_err(|error| Failure::io("enter", &self.home, &error))?;
        }
        if has_new_settings {
            self.adopt_the_platform_of_games();
            let old = self.out_dirs();
            let mut scope = Scope::new(&self.args, self.game.as_ref().map(Game::name))?;
            // A package that has left may only be in the middle of being replaced.
            scope.manifests.append(&mut self.scope.manifests);
            self.scope = scope;
            is_news |= old != self.out_dirs();
            self.claim_members()?;
        }

        let mut round = Round::Full;
        if let (Some(path), Some((member, report))) = (saved, reader) {
            let mut outcome = self.compile(member, Some(path.to_owned()))?;
            let others = &mut outcomes[member].reports;
            match outcome.reports.pop() {
                Some(new) if new.is_shader() && new.name == others[report].name => {
                    others[report] = new;
                    outcome.reports = std::mem::take(others);
                    is_news |= self.publish(member, &mut outcome)?;
                    (outcomes[member], round) = (outcome, Round::Quick);
                }
                _ => outcome.save()?,
            }
        }
        if round == Round::Full {
            outcomes.clear();
            for member in 0..self.scope.members.len() {
                let mut outcome = self.compile(member, None)?;
                is_news |= self.publish(member, &mut outcome)?;
                outcomes.push(outcome);
            }
        }
        build::write_joint_manifest(&self.args.build, &self.scope.members)?;

        let summary = Summary::of(&outcomes);
        if is_news {
            self.report(&outcomes);
            self.output.finished(&summary, started.elapsed());
        }
        self.recent.keep(outcomes, &self.scope.members);
        if round == Round::Full {
            self.recent.index();
        }
        if let Some(game) = self.game.as_mut().filter(|_| summary.success) {
            let members = self.scope.members.iter();
            let publications = members.filter_map(|member| self.publications.get(identity(member)));
            game.follow(
                publications.map(Publication::shaders).collect(),
                is_news || changes.rust || changes.manifest,
            );
        }
        Ok(round)
    }

    fn compile(&self, member: usize, only: Option<PathBuf>) -> Result<Outcome, Failure> {
        let member = &self.scope.members[member];
        let mut request = build::request(&self.args.build, member, Mode::Write);
        (request.keep_last_good, request.only, request.is_repeat) = (true, only, self.has_reported);
        self.builder.compile(member.name(), &member.project, &request)
    }

    /// Tells the games, and then completes the output folder. Returns whether there was news.
    fn publish(&mut self, member: usize, outcome: &mut Outcome) -> Result<bool, Failure> {
        let member = &self.scope.members[member];
        let publication =
            self.publications.get_mut(identity(member)).ok_or("a package was not claimed")?;
        let is_news = publication.update(outcome, &member.out_dir)?;
        if member.package.is_some() {
            outcome.check_bindings(&member.project)?;
        }
        write_manifest(member.name(), outcome, &mut publication.entries);
        Ok(is_news)
    }

    fn report(&mut self, outcomes: &[Outcome]) {
        let is_first = !std::mem::replace(&mut self.has_reported, true);
        for (member, outcome) in self.scope.members.iter().zip(outcomes) {
            let touched =
                outcome.reports.iter().filter(|report| is_first || report.reason.is_some());
            self.output.artifacts(member.name(), touched, &member.out_dir);
            if self.args.build.explain {
                self.output.explanations(member.name(), &outcome.reports);
            }
            self.output.diagnostics(member.name(), outcome.all_diagnostics());
        }
    }
}
