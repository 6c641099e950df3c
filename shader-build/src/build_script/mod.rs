//! Cargo's side of a session: a build as `build.rs` runs it.
//!
//! The settings come from the package's manifest and from the variables that cargo sets. The
//! artifacts and the bindings go to `OUT_DIR`, and cargo is told every path that was read or looked
//! for, so that it runs the script again exactly when the result could differ.
//!
//! A broken shader must fail the build, but a failed script gives an editor no `OUT_DIR`, and so
//! takes every binding away while the user mends one line. So for an error in a shader the script
//! succeeds, keeps the last good bindings, and leaves it to rustc to fail.

mod directives;
mod handover;

use std::env;
use std::path::{Path, PathBuf};

use crate::config::{Config, Project, Selection, WESL_FILE, workspace};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::session::{Request, Session};

/// The folder under `OUT_DIR` that `include_shaders!` reads.
const FOLDER: &str = "shader-build";

/// What [`Config::try_compile`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The folder of the artifacts and the bindings, inside `OUT_DIR`.
    pub out_dir: PathBuf,
    /// These have not been printed.
    pub warnings: Vec<Diagnostic>,
}

impl Config {
    /// Compiles the package's shaders from its build script, as [`compile`](crate::compile) does,
    /// with these settings.
    pub fn compile(&self) {
        let error = match self.try_compile() {
            Ok(compiled) => return directives::print_diagnostics(&compiled.warnings),
            Err(error) => error,
        };
        let (errors, warnings): (Vec<_>, Vec<_>) =
            error.diagnostics().iter().cloned().partition(|it| it.level == Level::Error);
        directives::print_diagnostics(&warnings);
        // Only an edit can mend an error in a source. Any other is the machine's or the settings'.
        if !errors.iter().all(|error| error.in_source) {
            directives::print_diagnostics(&errors);
            std::process::exit(1);
        }
        directives::leave_to_rustc(&errors);
    }

    /// As [`compile`](Self::compile), but gives the errors and warnings to the caller. It still
    /// tells cargo when to run the script again.
    pub fn try_compile(&self) -> Result<Compiled, Error> {
        let package = PathBuf::from(cargo_variable("CARGO_MANIFEST_DIR")?);
        let manifest = package.join("Cargo.toml");
        let cargos_dir = PathBuf::from(cargo_variable("OUT_DIR")?);
        let out_dir = cargos_dir.join(FOLDER);
        handover::leave_config(self, &cargos_dir)?;
        let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
        let name = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let root = workspace::root_of_build(&package, &name, &out_dir);
        let mut selection = Selection::default();
        selection.platform = env::var("CARGO_CFG_TARGET_OS").unwrap_or(selection.platform);
        selection.features = features.split(',').map(str::to_owned).collect();
        selection.profiles = profiles(&root, &out_dir);
        directives::rerun_if_changed(&manifest, &out_dir);
        directives::rerun_if_changed(&workspace::root_of(&package).join("Cargo.toml"), &out_dir);
        let (configs, libraries) = ([self, &Config::new()], handover::libraries()?);
        let project = Project::with_libraries(&manifest, &selection, configs, &libraries)?;
        let wesl_files = project.settings_files().filter(|it| it.ends_with(WESL_FILE));
        wesl_files.chain(&project.inputs).for_each(|it| directives::rerun_if_changed(it, &out_dir));

        let request = Request {
            bindings: true,
            threads: env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()),
            owns_out_dir: true,
            keep_last_good: true,
            ..Request::new(&out_dir)
        };
        let outcome = Session::new(&root)?.build(&project, &request)?;
        directives::rerun_for_dependencies(&project, &outcome, &out_dir);
        project.offer().map(|offer| handover::leave_library(&offer, &cargos_dir)).transpose()?;
        let diagnostics = outcome.all_diagnostics().cloned().collect();
        if outcome.succeeded() {
            Ok(Compiled { out_dir, warnings: diagnostics })
        } else {
            Err(Error::new(diagnostics))
        }
    }
}

/// Cargo tells a script only whether its profile comes from `dev` or from `release`. A custom one
/// shows in the name of the folder that cargo has locked for this build.
fn profiles(root: &Path, out_dir: &Path) -> Vec<String> {
    let base = if env::var("PROFILE").is_ok_and(|it| it == "release") { "release" } else { "dev" };
    locked_folder(out_dir)
        .and_then(|name| workspace::profile_chain(root, name))
        .unwrap_or(vec![base.to_owned()])
}

fn locked_folder(out_dir: &Path) -> Option<&str> {
    let is_locked =
        |it: &&Path| [".cargo-lock", ".cargo-build-lock"].iter().any(|lock| it.join(lock).exists());
    out_dir.ancestors().find(is_locked)?.file_name()?.to_str()
}

pub fn rerun_if_package_changes() {
    if let [Ok(package), Ok(out_dir)] = ["CARGO_MANIFEST_DIR", "OUT_DIR"].map(cargo_variable) {
        directives::rerun_for_package(Path::new(&package), Path::new(&out_dir));
    }
}

fn cargo_variable(name: &str) -> Result<std::ffi::OsString, Problem> {
    env::var_os(name).ok_or_else(|| {
        Problem::new(format!("{name} is not set")).help("call shader-build from a `build.rs`")
    })
}

#[test]
fn a_custom_profile_is_known_by_the_folder_that_cargo_locks() {
    // This very test was built in such a folder.
    let test = env::current_exe().unwrap();
    assert!(locked_folder(&test).is_some_and(|name| ["debug", "release"].contains(&name)));

    let manifest = "[workspace]\n[profile.dist]\ninherits = 'release'";
    let project =
        test_kit::Project::new().file("Cargo.toml", manifest).file("target/dist/.cargo-lock", "");
    let out_dir = project.path("target/dist/build/game-1/out");
    assert_eq!(profiles(&project.path(""), &out_dir), ["dist", "release"]);
}
