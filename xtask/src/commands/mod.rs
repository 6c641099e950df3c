//! A file for each command.

mod build;
mod cache;
mod init;
mod reflect;
mod watch;

use clap::CommandFactory;

use crate::cli::{Cli, Command, GameArgs, WatchArgs};
use crate::failure::Failure;
use crate::output::Output;

/// Returns whether all went well.
pub fn run(mut command: Command, output: &Output) -> Result<bool, Failure> {
    if let Command::Build(args)
    | Command::Check(args)
    | Command::Watch(WatchArgs { build: args, game: GameArgs { run: false, .. }, .. }) =
        &mut command
        && args.paths.is_empty()
    {
        crate::workspace::find_config(&mut args.settings, ".".as_ref());
    }
    match command {
        Command::Build(args) => build::run(&args, build::Mode::Write, output),
        Command::Check(args) => build::run(&args, build::Mode::Check, output),
        Command::Watch(args) => watch::run(&args, output),
        Command::Reflect(args) => reflect::run(args, output),
        Command::Init(args) => init::run(&args, output),
        Command::Cache(command) => cache::run(&command, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cargo-shader", &mut script);
            output.print(script);
            Ok(true)
        }
        #[cfg(feature = "bench")]
        Command::Bench { arguments } => {
            let mut command = cargo();
            command
                .args(["run", "--quiet", "--release", "--package", "bench", "--"])
                .args(arguments);
            Ok(command.status().map_err(|error| format!("cannot run cargo: {error}"))?.success())
        }
    }
}

/// The cargo that started us, if one did.
pub fn cargo() -> std::process::Command {
    std::process::Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
