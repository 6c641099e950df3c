//! `build` and `check`.

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use shader_build::session::Request;
use shader_build::session::plumbing::{Coverage, absolute};

use crate::builder::Builder;
use crate::cli::BuildArgs;
use crate::failure::Failure;
use crate::json::manifest;
use crate::output::{Output, Summary};
use crate::workspace::{self, Member};
use crate::{depfile, leftovers, listing};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Write,
    Check,
}

pub fn request(args: &BuildArgs, member: &Member, mode: Mode) -> Request {
    let mut request = Request::default();
    request.out_dir = (mode == Mode::Write).then(|| member.out_dir.clone());
    (request.package, request.coverage) = (member.package.clone(), leftovers::coverage(args));
    (request.threads, request.shard) = (args.settings.jobs, args.shard);
    request
}

pub fn run(args: &BuildArgs, mode: Mode, output: &Output) -> Result<bool, Failure> {
    let (started, started_at) = (Instant::now(), SystemTime::now());
    let members = workspace::members(args)?;
    if mode == Mode::Write {
        leftovers::remove(args, &members)?;
    }
    let builder = Builder::new(&args.settings, false, output)?;
    let mut outcomes = Vec::new();
    for member in &members {
        let mut outcome =
            builder.compile(member.name(), &member.project, &request(args, member, mode))?;
        // The cache and the output folder are written side by side: both would be serial work.
        std::thread::scope(|scope| {
            scope.spawn(|| builder.flush());
            if member.package.is_some() {
                // What would fail the package's build script fails here too.
                outcome.check_bindings(&member.project)?;
            }
            if mode == Mode::Write {
                listing::write_manifest(member.name(), &mut outcome, &mut Default::default());
                output.artifacts(member.name(), outcome.reports.iter(), &member.out_dir);
            }
            Ok::<_, Failure>(())
        })?;
        if args.explain {
            output.explanations(member.name(), &outcome.reports);
        }
        output.diagnostics(member.name(), outcome.all_diagnostics());
        outcomes.push(outcome);
    }
    if mode == Mode::Write {
        write_joint_manifest(args, &members)?;
    }
    let summary = Summary::of(&outcomes);
    if let Some(path) = &args.depfile {
        // As it was given, since Ninja tells paths apart by their spelling.
        let folders = args
            .out_dir
            .clone()
            .map_or_else(|| members.iter().map(|it| it.out_dir.clone()).collect(), |it| vec![it]);
        let manifests: Vec<_> = match mode {
            Mode::Write => folders.iter().map(|it: &PathBuf| it.join(manifest::FILE)).collect(),
            Mode::Check => vec![path.clone()],
        };
        depfile::write(path, &manifests, &outcomes, summary.success.then_some(started_at))?;
    }
    output.finished(&summary, started.elapsed());
    Ok(summary.success)
}

/// Several packages get a folder each under `--out-dir`, and this lists them all.
pub fn write_joint_manifest(args: &BuildArgs, members: &[Member]) -> Result<(), Failure> {
    let (Some(out_dir), 2..) = (&args.out_dir, members.len()) else { return Ok(()) };
    let mut outcome = leftovers::open(&absolute(out_dir), Coverage::default())?;
    let mut folders = listing::package_folders(&outcome);
    folders.extend(members.iter().filter_map(|member| member.package.clone()));
    listing::write_manifest_with(None, &mut outcome, &folders, &mut Default::default());
    match outcome.succeeded() {
        true => Ok(()),
        false => Err(Failure { package: None, diagnostics: outcome.diagnostics }),
    }
}
