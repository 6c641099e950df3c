//! A folder of shaders, and the command line at work on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::measure::{self, time};
use crate::{Result, generate};

/// The threads of each row that does not name its own.
pub const THREADS: usize = 2;
pub const FIVE_TARGETS: &str = r#"targets = ["spirv", "msl", "hlsl", "glsl-es", "wgsl"]"#;

/// The command line, as `cargo xtask` has just built it.
pub fn cargo_shader() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("cargo-shader"));
    command.env_remove("SHADER_CACHE_REMOTE").env_remove("SHADER_REMOTE_EXECUTOR");
    Ok(command)
}

/// Each run's name has a cache and an output folder of its own, so a new name gives a cold build.
pub struct Scratch(TempDir);

impl Scratch {
    /// A tree with these settings in its `shaders.toml`, and no shader yet.
    pub fn new(settings: &str) -> Result<Self> {
        let scratch = Self(tempfile::tempdir()?);
        fs::create_dir(scratch.path("shaders"))?;
        fs::write(scratch.path("shaders.toml"), settings)?;
        Ok(scratch)
    }

    pub fn generated(shaders: usize) -> Result<Self> {
        let scratch = Self::new(FIVE_TARGETS)?;
        generate::project(&scratch.path("shaders"), shaders)?;
        Ok(scratch)
    }

    /// Makes it a cargo package with the same settings, for which bindings are written too.
    pub fn into_package(self) -> Result<Self> {
        let settings = fs::read_to_string(self.path("shaders.toml"))?;
        fs::remove_file(self.path("shaders.toml"))?;
        fs::create_dir(self.path("src"))?;
        fs::write(self.path("src/main.rs"), "fn main() {}")?;
        let package = "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"";
        fs::write(
            self.path("Cargo.toml"),
            format!("{package}\n[package.metadata.shaders]\n{settings}"),
        )?;
        measure::run(cargo_shader()?.arg("init").current_dir(self.path("")))?;
        Ok(self)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    /// `verb` is `build` or `watch`.
    pub fn command(&self, verb: &str, threads: usize, run: &str) -> Result<Command> {
        let mut command = cargo_shader()?;
        command.args([verb, "-j", &threads.to_string(), "--out-dir", run]);
        command.current_dir(self.path(""));
        command.env("SHADER_CACHE_DIR", self.path(&format!("{run}-cache")));
        command.env("SHADER_RELOAD_DIR", self.path(&format!("{run}-published")));
        Ok(command)
    }

    /// The whole program, from start to exit. Gives its summary.
    pub fn build_on(&self, threads: usize, run: &str) -> Result<String> {
        measure::run(&mut self.command("build", threads, run)?)
    }

    pub fn time_build(&self, run: &str) -> Result<f64> {
        time(|| self.build_on(THREADS, run).map(drop))
    }

    /// Builds until the stamps of all that was just written have been recorded.
    pub fn settle(&self, run: &str) -> Result {
        std::thread::sleep(Duration::from_millis(100));
        self.time_build(run).map(drop)
    }
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}
