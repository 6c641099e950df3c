//! The command line of `shader-build`.
//!
//! `cargo install` gives it as `cargo shader`. To have it in an xtask of your own:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     cargo_shader::main()
//! }
//! ```

mod builder;
mod cli;
mod commands;
mod depfile;
mod failure;
#[cfg(feature = "farm")]
mod farm;
mod json;
mod leftovers;
mod listing;
mod output;
#[cfg(feature = "remote")]
mod remote;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Runs the command that this process's arguments name.
pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1).peekable();
    // Cargo passes the name of its subcommand on.
    arguments.next_if(|argument| argument == "shader");
    run(arguments)
}

/// Runs a command such as `["build", "--targets", "spirv"]`.
///
/// The status is 0, 1 when a shader fails, or 2 for wrong usage or settings.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let arguments =
        ["cargo-shader".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    let cli = match cli::Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            error.print().ok();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let output = output::Output::new(cli.message_format);
    match commands::run(cli.command, &output) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(failure) => {
            output.failure(&failure);
            ExitCode::from(2)
        }
    }
}
