//! A package in a scratch folder, with a cache of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shader_build::model::{Shader, Usage};
use shader_build::session::{self, Outcome, Report, Request, Selection, Session};
use shader_build::{Config, Diagnostic, Level, Target};
use tempfile::TempDir;

/// Its folder lasts as long as any clone of it, or any [`Built`] from it.
#[derive(Clone)]
pub struct Project {
    folder: Arc<TempDir>,
    features: Vec<String>,
    platform: &'static str,
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    /// A package with an empty `shaders` folder and no settings.
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("shader-test-").tempdir().unwrap();
        fs::create_dir(folder.path().join("shaders")).unwrap();
        Self { folder: Arc::new(folder), features: Vec::new(), platform: "linux" }.settings("")
    }

    /// A path in the package.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// Writes a file, and the folders above it.
    pub fn file(&self, relative: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self.clone()
    }

    /// Writes a `Cargo.toml` that ends in `[package.metadata.shaders]` and then `table`.
    pub fn settings(&self, table: &str) -> Self {
        let package = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
        self.file("Cargo.toml", format!("{package}\n[package.metadata.shaders]\n{table}\n"))
    }

    /// The same package, with these cargo features on.
    pub fn features(&self, features: &[&str]) -> Self {
        Self { features: features.iter().map(ToString::to_string).collect(), ..self.clone() }
    }

    /// The same package, built for the web and not for Linux.
    pub fn for_web(&self) -> Self {
        Self { platform: "unknown", ..self.clone() }
    }

    /// Builds as the command line does, into `out`.
    pub fn build(&self) -> Built {
        self.build_with(&Config::new())
    }

    /// As [`build`](Self::build), with more settings.
    pub fn build_with(&self, config: &Config) -> Built {
        self.run(self.load(config), "out", false)
    }

    /// Builds as `build.rs` does. [`Built::out_dir`] is then the `OUT_DIR` for `include_shaders!`.
    pub fn bindings(&self) -> Built {
        self.bindings_with(&Config::new())
    }

    /// As [`bindings`](Self::bindings), with more settings.
    pub fn bindings_with(&self, config: &Config) -> Built {
        Built {
            out_dir: self.path("script"),
            ..self.run(self.load(config), "script/shader-build", true)
        }
    }

    /// As [`bindings`](Self::bindings), for files that lie elsewhere.
    pub fn loose_bindings(&self, paths: &[PathBuf], config: &Config) -> Built {
        let project = session::Project::loose(paths, &self.path(""), config);
        Built { out_dir: self.path("script"), ..self.run(project, "script/shader-build", true) }
    }

    fn load(&self, config: &Config) -> Result<session::Project, shader_build::Error> {
        let mut selection = Selection::default();
        (selection.platform, selection.features) = (self.platform.into(), self.features.clone());
        session::Project::package(&self.path("Cargo.toml"), &selection, config)
    }

    fn run(
        &self,
        project: Result<session::Project, shader_build::Error>,
        out: &str,
        as_script: bool,
    ) -> Built {
        let mut request = Request::new(self.path(out));
        (request.bindings, request.keep_last_good) = (as_script, as_script);
        let session = Session::with_cache_in(&self.path("cache"));
        let outcome = project.and_then(|project| session.build(&project, &request));
        let reports = outcome.iter().flat_map(|outcome| &outcome.reports);
        let counts = outcome.as_ref().map(Outcome::counts).unwrap_or_default();
        Built {
            diagnostics: match &outcome {
                Ok(outcome) => outcome.all_diagnostics().cloned().collect(),
                Err(error) => error.diagnostics().to_vec(),
            },
            shaders: reports.clone().filter_map(Report::shader).collect(),
            recompiled: reports
                .filter(|report| report.compiled.contains(&true))
                .map(|report| report.name.clone())
                .collect(),
            compiled: counts.compiled,
            cached: counts.cached,
            failed: counts.failed,
            out_dir: self.path(out),
            artifact_dir: self.path(out),
            project: self.clone(),
        }
    }
}

/// Builds one loose file with an empty cache.
pub fn build_file(path: impl AsRef<Path>, targets: &[Target]) -> Built {
    build_files(&[path.as_ref().to_owned()], Config::new().targets(targets.iter().copied()))
}

/// Builds loose files and folders with an empty cache.
pub fn build_files(paths: &[PathBuf], config: &Config) -> Built {
    let scratch = Project::new();
    scratch.run(session::Project::loose(paths, &scratch.path(""), config), "out", false)
}

/// As [`build_files`], for the web and the target `wgsl`.
pub fn build_for_web(paths: &[PathBuf], config: &Config) -> Built {
    let scratch = Project::new();
    let project =
        session::Project::loose(paths, &scratch.path(""), config.clone().targets([Target::Wgsl]));
    scratch.run(project.map(|it| it.for_platform("unknown")), "out", false)
}

/// What a build gave.
pub struct Built {
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Those whose front end succeeded, with the targets that did.
    pub shaders: Vec<Shader>,
    /// The names of the shaders for which a back end ran.
    pub recompiled: Vec<String>,
    /// Artifacts that a back end wrote.
    pub compiled: usize,
    /// Artifacts that none had to.
    pub cached: usize,
    /// Pairs of variant and target that failed.
    pub failed: usize,
    /// Where the output is.
    pub out_dir: PathBuf,
    artifact_dir: PathBuf,
    project: Project,
}

impl Built {
    /// Panics with the errors, if there are any.
    #[track_caller]
    pub fn assert_ok(self) -> Self {
        assert!(self.errors().is_empty(), "the build failed:\n{}", self.rendered());
        self
    }

    /// The diagnostics that fail the build.
    pub fn errors(&self) -> Vec<&Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == Level::Error).collect()
    }

    /// The one error that the build must have.
    #[track_caller]
    pub fn error(&self) -> &Diagnostic {
        let errors = self.errors();
        assert_eq!(errors.len(), 1, "expected one error:\n{}", self.rendered());
        errors[0]
    }

    /// All diagnostics as a user would see them.
    pub fn rendered(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
    }

    /// The shader that must have this name.
    #[track_caller]
    pub fn shader(&self, name: &str) -> &Shader {
        let found = self.shaders.iter().find(|shader| shader.name == name);
        found.unwrap_or_else(|| panic!("there is no shader `{name}`:\n{}", self.rendered()))
    }

    /// Every artifact of every shader.
    pub fn all_artifacts(&self) -> Vec<ArtifactFile> {
        self.shaders.iter().flat_map(|shader| self.files_of(shader)).collect()
    }

    /// One shader's artifacts for a target, of which there must be some.
    #[track_caller]
    pub fn artifacts(&self, name: &str, target: Target) -> Vec<ArtifactFile> {
        let found: Vec<_> =
            self.files_of(self.shader(name)).filter(|file| file.target == target).collect();
        assert!(!found.is_empty(), "`{name}` has no {target}:\n{}", self.rendered());
        found
    }

    /// The first of [`artifacts`](Self::artifacts).
    #[track_caller]
    pub fn artifact(&self, name: &str, target: Target) -> ArtifactFile {
        self.artifacts(name, target).remove(0)
    }

    fn files_of(&self, shader: &Shader) -> impl Iterator<Item = ArtifactFile> {
        shader.artifacts.iter().map(|artifact| ArtifactFile {
            target: artifact.target,
            path: self.artifact_dir.join(&artifact.path),
            usage: artifact.usage.clone(),
            _project: self.project.clone(),
        })
    }
}

/// An artifact on disk.
#[derive(Clone)]
pub struct ArtifactFile {
    /// Its format.
    pub target: Target,
    /// Absolute.
    pub path: PathBuf,
    /// How it is called.
    pub usage: Usage,
    _project: Project,
}

impl ArtifactFile {
    /// Its contents.
    pub fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    /// Its contents, for a target that is text.
    pub fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}
