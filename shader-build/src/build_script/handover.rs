//! What one package's build script leaves for other programs: its `Config` for the command line,
//! and a library's description for the scripts of the crates that depend on it.
//!
//! Cargo hands a script's `metadata` to those of its direct dependents, and only where the package
//! has `links`. So each library's file also describes all the libraries behind it.

use std::path::Path;
use std::{env, fs};

use crate::config::{Config, Offer};
use crate::model::diagnostic::Error;
use crate::model::problem::Problem;
use crate::sort::Sort;

const LIBRARY_FILE: &str = "shader-library";
const LIBRARY_KEY: &str = "SHADER_LIBRARY";

/// Also names the file, since cargo tells nobody the `OUT_DIR` of a script that fails.
pub fn leave_config(config: &Config, out_dir: &Path) -> Result<(), Error> {
    let path = out_dir.join(Config::FILE);
    write(&path, &config.to_bytes())?;
    one_line(&path).inspect(|path| println!("{}{path}", Config::ANNOUNCEMENT));
    // The command line compiles the shaders itself, with the team's cache and the farm. A failure
    // makes cargo run this script again in the next build. But with `links`, it would also keep the
    // scripts of dependents from running.
    if env::var_os(Config::ONLY_ASKED).is_some() && env::var_os("CARGO_MANIFEST_LINKS").is_none() {
        std::process::exit(1);
    }
    Ok(())
}

pub fn leave_library(offer: &Offer, out_dir: &Path) -> Result<(), Error> {
    let path = out_dir.join(LIBRARY_FILE);
    write(&path, &offer.to_bytes()?)?;
    let wrong = || Problem::new(format!("cargo cannot be told the path {}", path.display()));
    println!("cargo::metadata={LIBRARY_KEY}={}", one_line(&path).ok_or_else(wrong)?);
    Ok(())
}

/// Those of the package's dependencies.
pub fn libraries() -> Result<Vec<Offer>, Error> {
    let is_ours = |name: &str| name.starts_with("DEP_") && name.ends_with(LIBRARY_KEY);
    let mut variables: Vec<_> =
        env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)).collect();
    variables.order();
    let offers = variables.into_iter().map(|(_, path)| {
        let path = Path::new(&path);
        let bytes = fs::read(path).map_err(|error| Error::io("read", path, &error))?;
        Offer::from_bytes(&bytes).ok_or_else(|| {
            let message = format!("another release of shader-build wrote {}", path.display());
            Problem::new(message).help("a library and the crates that use it need the same").into()
        })
    });
    offers.collect()
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::write(path, bytes).map_err(|error| Error::io("write", path, &error))
}

fn one_line(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| !text.contains(['\n', '\r']))
}
