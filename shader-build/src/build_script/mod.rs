//! A build as `build.rs` runs it: settings from cargo, bindings into `OUT_DIR`.

mod directives;
mod generate;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shader_cache::Store;

use crate::config::{Config, Project, Selection, workspace};
use crate::driver::{self, Request};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;

pub use generate::{check_bindings, write_bindings};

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
        // A failed script gives an editor no bindings. So where rustc is sure to meet the errors in
        // the bindings, and only an edit can mend them, the script succeeds and rustc fails.
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        if !(errors.iter().all(|error| error.in_source) && includes_bindings(&package.join("src")))
        {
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
        let out_dir = PathBuf::from(cargo_variable("OUT_DIR")?).join(FOLDER);
        let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
        let selection = Selection {
            platform: env::var("CARGO_CFG_TARGET_OS")
                .unwrap_or_else(|_| env::consts::OS.to_owned()),
            features: features.split(',').map(str::to_owned).collect(),
        };
        directives::rerun_if_changed(&manifest, &out_dir);
        directives::rerun_if_changed(&workspace::root_of(&package).join("Cargo.toml"), &out_dir);
        let project = Project::package(&manifest, &selection, self)?;
        project.inputs.iter().for_each(|dir| directives::rerun_if_changed(dir, &out_dir));

        let request = Request {
            out_dir: Some(out_dir.clone()),
            threads: env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()),
            owns_out_dir: true,
            keep_last_good: true,
            ..Request::default()
        };
        let name = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let root = || workspace::root_of_build(&package, &name, &out_dir);
        let store = Arc::new(Store::from_environment(root).map_err(Problem::new)?);
        let mut outcome = driver::build(&project, &request, &store, &())?;
        directives::rerun_for_dependencies(&project, &outcome, &out_dir);
        write_bindings(&project, &mut outcome)?;
        outcome.save()?;
        // A cache that cannot be written is usual in a sandbox, and costs only time. One that cannot
        // be shrunk fills the disk.
        store.flush().ok();
        let overflow = store.take_overflow().map(|it| Diagnostic::plain(Level::Warning, it));
        let diagnostics = outcome.all_diagnostics().cloned().chain(overflow).collect();
        if outcome.succeeded() {
            Ok(Compiled { out_dir, warnings: diagnostics })
        } else {
            Err(Error::new(diagnostics))
        }
    }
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

fn includes_bindings(sources: &Path) -> bool {
    let files = walkdir::WalkDir::new(sources).into_iter().flatten();
    let rust =
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    // A call in a comment or under a `cfg` may never be compiled.
    let has_call = |text: String| {
        let code =
            text.lines().filter_map(|line| line.split("//").next()).collect::<Vec<_>>().join("\n");
        code.split_once("include_shaders!").is_some_and(|(before, _)| {
            let item = before.rsplit([';', '}']).next().unwrap_or(before);
            !item.contains("cfg") && before.rfind("/*") <= before.rfind("*/")
        })
    };
    rust.filter_map(|file| std::fs::read_to_string(file.path()).ok()).any(has_call)
}
