//! This checkout beside the first release, which comes from the repository's history.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::measure::{self, Goal, compare};

pub const NAME: &str = "release 0.1.0";
const COMMIT: &str = "6586ffd";

pub fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// A folder of this name under `target`, with nothing in it.
pub fn empty_folder(name: &str) -> Result<PathBuf> {
    let folder = checkout().join("target/bench").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder.canonicalize()?)
}

/// Gives the folder that has the release's source, for one group's use.
pub fn unpack(group: &str) -> Result<PathBuf> {
    let folder = empty_folder(&format!("source-for-{group}"))?;
    let archive = folder.join("source.tar");
    measure::run(
        Command::new("git").current_dir(checkout()).args(["archive", COMMIT, "-o"]).arg(&archive),
    )?;
    measure::run(Command::new("tar").current_dir(&folder).arg("-xf").arg(archive))?;
    Ok(folder)
}

pub fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(folder);
    command
}

/// The README's own command, with nothing built before.
pub fn install() -> Result {
    let cpu = |source: &Path| -> Result<f64> {
        let root = empty_folder("install")?;
        measure::run(cargo(source).args(["fetch", "--locked"]))?;
        let mut install = cargo(source);
        install.args(["install", "--locked", "--path", "xtask", "--root"]).arg(&root);
        measure::cpu(|| {
            measure::run(install.env("CARGO_TARGET_DIR", root.join("target"))).map(drop)
        })
    };
    compare(
        "CPU of `cargo install`",
        cpu(checkout())?,
        (NAME, cpu(&unpack("install")?)?),
        Goal::TimesTheTime(0.5),
    );
    Ok(())
}
