//! The program that cargo built, and the command by which `cargo run` would start it.
//!
//! `cargo run` itself cannot start it: after a later save it would build again, and might fail
//! when the old game has been stopped already.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::PathBuf;
use std::process::Command;

use cargo_metadata::{Message, Package};

use crate::workspace::cargo_config::{CargoConfig, ask_rustc};

const LIBRARY_PATH: &str = cfg_select! {
    windows => { "PATH" }
    target_os = "macos" => { "DYLD_FALLBACK_LIBRARY_PATH" }
    _ => { "LD_LIBRARY_PATH" }
};

const OUR_CRATES: [&str; 3] = ["shader_build", "shader_cache", "shader_runtime"];

pub struct Program {
    path: PathBuf,
    /// Where build scripts said that libraries are.
    linked_paths: Vec<PathBuf>,
    /// What its own build script set with `cargo::rustc-env`, and its `OUT_DIR`.
    from_script: Vec<(String, OsString)>,
    /// The folders of the bindings and of our own crates, whose Rust is not the game's.
    our_folders: Vec<PathBuf>,
}

impl Program {
    /// From the messages of a `cargo build`, which are read to their end.
    pub fn read(messages: impl BufRead) -> Option<Self> {
        let (mut built, mut scripts, mut our_folders) = (None, Vec::new(), Vec::new());
        for message in Message::parse_stream(messages).map_while(Result::ok) {
            match message {
                Message::CompilerArtifact(artifact) => {
                    if OUR_CRATES.contains(&artifact.target.name.as_str()) {
                        our_folders.extend(artifact.manifest_path.parent().map(PathBuf::from));
                    }
                    built = artifact.executable.map(|path| (path, artifact.package_id)).or(built);
                }
                Message::BuildScriptExecuted(script) => scripts.push(script),
                _ => {}
            }
        }
        let (path, package) = built?;
        let bare = |path: &str| PathBuf::from(path.split_once('=').map_or(path, |it| it.1));
        let linked_paths =
            scripts.iter().flat_map(|it| &it.linked_paths).map(|it| bare(it.as_str()));
        let linked_paths = linked_paths.collect();
        our_folders.extend(scripts.iter().map(|it| it.out_dir.join("shader-build").into()));
        let mut from_script = Vec::new();
        for script in scripts.into_iter().filter(|script| script.package_id == package) {
            from_script.push(("OUT_DIR".into(), script.out_dir.into()));
            from_script.extend(script.env.into_iter().map(|(name, value)| (name, value.into())));
        }
        Some(Self { path: path.into(), linked_paths, from_script, our_folders })
    }

    /// The Rust files of the game and of the libraries that it links from a folder. Cargo lists them
    /// beside the program, in Make's syntax.
    pub fn sources(&self) -> Option<Vec<PathBuf>> {
        let list = std::fs::read_to_string(self.path.with_extension("d")).ok()?;
        let list = list.lines().next()?.replace("\\ ", "\0");
        let paths = list.split(' ').skip(1).map(|path| PathBuf::from(path.replace('\0', " ")));
        let is_the_games = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension == "rs")
                && !self.our_folders.iter().any(|folder| path.starts_with(folder))
        };
        Some(paths.filter(is_the_games).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    }

    /// The command, and whether it is that of a runner. The last game must have ended.
    pub fn command(&self, package: &Package, triple: Option<&str>) -> io::Result<(Command, bool)> {
        // Windows cannot link over a program that runs, so a copy runs there.
        let mut path = self.path.clone();
        if cfg!(windows) && path.extension().is_some_and(|extension| extension == "exe") {
            path.set_extension("watched.exe");
            std::fs::copy(&self.path, &path)?;
        }
        let config = CargoConfig::load();
        let runner = config.runner(triple);
        let mut command = Command::new(runner.as_ref().map_or(&path, |(program, _)| program));
        if let Some((_, arguments)) = &runner {
            command.args(arguments).arg(&path);
        }
        // Of two variables with one name, the later counts.
        command.envs(config.variables());
        command.envs(self.library_path(&config).map(|path| (LIBRARY_PATH, path)));
        command.envs(self.from_script.iter().cloned()).envs(package_variables(package));
        command.env("CARGO", crate::commands::cargo().get_program());
        Ok((command, runner.is_some()))
    }

    /// Games are often linked dynamically while they are worked on.
    fn library_path(&self, config: &CargoConfig) -> Option<OsString> {
        let profile = self.path.ancestors().skip(1).find(|folder| !folder.ends_with("examples"))?;
        let standard =
            ask_rustc("target-libdir", config.target().as_deref(), &[]).map(PathBuf::from);
        let inherited = env::var_os(LIBRARY_PATH).unwrap_or_else(|| {
            // Setting the variable there takes these away.
            if cfg!(target_os = "macos") { "/usr/local/lib:/usr/lib" } else { "" }.into()
        });
        let built = self.linked_paths.iter().filter(|path| path.starts_with(profile)).cloned();
        let folders = built.chain([profile.join("deps"), profile.to_owned()]).chain(standard);
        let inherited = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
        env::join_paths(folders.chain(inherited)).ok()
    }
}

fn package_variables(package: &Package) -> [(&'static str, String); 16] {
    fn text(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let (manifest, version) = (&package.manifest_path, &package.version);
    [
        ("CARGO_MANIFEST_DIR", text(&manifest.parent())),
        ("CARGO_MANIFEST_PATH", manifest.to_string()),
        ("CARGO_PKG_NAME", package.name.to_string()),
        ("CARGO_PKG_VERSION", version.to_string()),
        ("CARGO_PKG_VERSION_MAJOR", version.major.to_string()),
        ("CARGO_PKG_VERSION_MINOR", version.minor.to_string()),
        ("CARGO_PKG_VERSION_PATCH", version.patch.to_string()),
        ("CARGO_PKG_VERSION_PRE", version.pre.to_string()),
        ("CARGO_PKG_AUTHORS", package.authors.join(":")),
        ("CARGO_PKG_DESCRIPTION", text(&package.description)),
        ("CARGO_PKG_HOMEPAGE", text(&package.homepage)),
        ("CARGO_PKG_REPOSITORY", text(&package.repository)),
        ("CARGO_PKG_LICENSE", text(&package.license)),
        ("CARGO_PKG_LICENSE_FILE", text(&package.license_file)),
        ("CARGO_PKG_README", text(&package.readme)),
        ("CARGO_PKG_RUST_VERSION", text(&package.rust_version)),
    ]
}
