//! `build` and `check`.

use std::time::Instant;

use shader_build::driver::{self, Outcome, Request};

use crate::builder::{Builder, write_manifest};
use crate::cli::BuildArgs;
use crate::failure::Failure;
use crate::json::manifest;
use crate::leftovers;
use crate::output::{Output, Summary};
use crate::workspace::{self, Member};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Write,
    Check,
}

pub fn request(args: &BuildArgs, member: &Member, mode: Mode) -> Request {
    Request {
        out_dir: (mode == Mode::Write).then(|| member.out_dir.clone()),
        threads: args.settings.jobs,
        shard: args.shard,
        ..Request::default()
    }
}

pub fn run(args: &BuildArgs, mode: Mode, output: &Output) -> Result<bool, Failure> {
    let started = Instant::now();
    let members = workspace::members(args)?;
    if mode == Mode::Write {
        leftovers::remove(args, &members)?;
    }
    let builder = Builder::new(&args.settings.packages, false, output)?;
    let mut outcomes = Vec::new();
    for member in &members {
        let mut outcome =
            builder.compile(member.name(), &member.project, &request(args, member, mode))?;
        // The cache and the output folder are written side by side: both would be serial work.
        std::thread::scope(|scope| {
            scope.spawn(|| builder.flush());
            if member.package.is_some() {
                // What would fail the package's build script fails here too.
                driver::check_bindings(&member.project, &mut outcome)?;
            }
            if mode == Mode::Write {
                write_manifest(member.name(), &mut outcome);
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
        write_joint_manifest(args, &members, &outcomes)?;
    }
    let summary = Summary::of(&outcomes);
    output.finished(&summary, started.elapsed());
    Ok(summary.success)
}

/// Several packages get a folder each under `--out-dir`, and this lists them all.
pub fn write_joint_manifest(
    args: &BuildArgs,
    members: &[Member],
    outcomes: &[Outcome],
) -> Result<(), Failure> {
    let (Some(out_dir), 2..) = (&args.out_dir, members.len()) else { return Ok(()) };
    manifest::check_is_ours(out_dir)?;
    let entries = members.iter().zip(outcomes).flat_map(|(member, outcome)| {
        manifest::entries(
            member.name(),
            &outcome.reports,
            &format!("{}/", member.name().unwrap_or_default()),
        )
    });
    let (path, text) =
        (out_dir.join(manifest::FILE), manifest::document(&entries.collect::<Vec<_>>()));
    if std::fs::read(&path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    std::fs::write(&path, text).map_err(|error| Failure::io("write", &path, &error))
}
