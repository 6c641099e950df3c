//! `cargo xtask bench [GROUP…]`: each speed goal, measured beside its baseline in one run.

mod bare;
mod builds;
mod compilers;
mod daemon;
mod generate;
mod measure;
mod peers;
mod release;
mod scratch;
mod team_cache;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Group = (&'static str, fn() -> Result);

const GROUPS: &[Group] = &[
    ("corpus", builds::corpus),
    ("cold", builds::cold),
    ("edits", builds::edits),
    ("scale", builds::scale),
    ("daemon", daemon::daemon),
    ("compilers", compilers::compilers),
    ("team-cache", team_cache::team_cache),
    ("peers", peers::peers),
    ("install", release::install),
];

fn main() -> Result<ExitCode> {
    let asked: Vec<_> = std::env::args().skip(1).collect();
    if let [command, folder] = &asked[..]
        && command == "generate"
    {
        generate::project(folder.as_ref(), 1000)?;
        return Ok(ExitCode::SUCCESS);
    }
    let names: Vec<_> = GROUPS.iter().map(|(name, _)| *name).collect();
    if asked.iter().any(|name| !names.contains(&name.as_str())) {
        eprintln!(
            "usage: cargo xtask bench [{}]…\n       cargo xtask bench generate DIR",
            names.join("|")
        );
        return Ok(ExitCode::from(2));
    }
    println!("| work | ours | baseline | ratio | goal |\n|---|---|---|---|---|");
    for (_, run) in
        GROUPS.iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|it| it == name))
    {
        run()?;
    }
    Ok(ExitCode::SUCCESS)
}
