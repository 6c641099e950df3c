//! Asking cargo which packages it would link, and with which features.
//!
//! A game refuses shaders that were built with other settings than its own, so the answer must be
//! cargo's. `cargo tree` runs the resolver of `cargo build`, for the packages and the target that it
//! is given. `cargo metadata` would unify the whole workspace.

use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Metadata, Package};

use super::platform::Platform;
use crate::cli::SettingsArgs;
use crate::failure::Failure;

/// One package of a build.
#[derive(Clone, Default)]
pub struct Linked {
    pub name: String,
    /// None for a package from a registry or from git.
    pub manifest: Option<PathBuf>,
    pub features: Vec<String>,
    /// The names of its dependencies that are on, if cargo has been asked.
    pub dependencies: Vec<String>,
}

impl Linked {
    pub fn is(&self, package: &Package) -> bool {
        self.manifest.as_deref() == Some(package.manifest_path.as_std_path())
    }
}

/// A `cargo build`, less its packages.
pub struct Build<'a> {
    pub metadata: &'a Metadata,
    pub settings: &'a SettingsArgs,
    pub platform: &'a Platform,
    /// Examples also get the dev-dependencies.
    pub has_examples: bool,
}

impl<'a> Build<'a> {
    pub fn new(metadata: &'a Metadata, settings: &'a SettingsArgs, platform: &'a Platform) -> Self {
        Self { metadata, settings, platform, has_examples: false }
    }

    /// One of cargo's commands, with the flags that choose the packages and their features.
    pub(super) fn command(&self, name: &str, roots: &[&Package]) -> Command {
        let Self { metadata, settings, platform, .. } = self;
        let mut cargo = crate::commands::cargo();
        cargo.args([name, "--color=never"]);
        cargo.arg("--manifest-path").arg(match roots {
            [root] => root.manifest_path.clone(),
            _ => metadata.workspace_root.join("Cargo.toml"),
        });
        cargo.args(roots.iter().map(|root| format!("--package={}", root.id)));
        cargo.args(platform.triple.map(|triple| format!("--target={triple}")));
        cargo.args(settings.asked_features().map(|feature| format!("--features={feature}")));
        cargo.args(settings.all_features.then_some("--all-features"));
        cargo.args(settings.no_default_features.then_some("--no-default-features"));
        cargo
    }

    /// What it links with a `-p` for each of `roots`.
    pub fn ask_cargo(&self, roots: &[&Package]) -> Result<Vec<Linked>, Failure> {
        let Self { settings, has_examples, .. } = self;
        let is_known = |asked: &str| roots.iter().any(|root| root.features.contains_key(asked));
        if let Some(asked) = settings.asked_features().find(|it| !it.contains('/') && !is_known(it))
        {
            return Err(match roots {
                [root] => format!("`{}` has no feature `{asked}`", root.name).into(),
                _ => format!("none of the packages has the feature `{asked}`").into(),
            });
        }

        let mut cargo = self.command("tree", roots);
        cargo.args(["--prefix=depth", "--format=|{f}|{p}"]);
        cargo.args(["--edges=normal,no-proc-macro"]).args(has_examples.then_some("--edges=dev"));
        let output = cargo.output().map_err(|error| format!("cannot run `cargo tree`: {error}"))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let error = said.split_once("error: ").map_or(&*said, |(_, error)| error).trim();
            return Err(format!("cargo cannot tell which features are on: {error}").into());
        }
        Ok(parse_tree(&String::from_utf8_lossy(&output.stdout)))
    }
}

/// Each line starts with its depth and a `|`.
fn parse_tree(listing: &str) -> Vec<Linked> {
    let (mut all, mut path) = (Vec::<Linked>::new(), Vec::<usize>::new());
    for (depth, line) in listing.lines().filter_map(|line| line.split_once('|')) {
        let (Ok(depth), Some(linked)) = (depth.parse(), parse(line)) else { continue };
        path.truncate(depth);
        if let Some(&user) = path.last() {
            all[user].dependencies.push(linked.name.clone());
        }
        // A package that was listed before ends in `(*)`, and has no lines below it.
        if !line.ends_with(" (*)") {
            path.push(all.len());
            all.push(linked);
        }
    }
    all
}

/// A line such as `default,fog|renderer v0.1.0 (/game/renderer)`.
fn parse(line: &str) -> Option<Linked> {
    let (features, package) = line.split_once('|')?;
    let package = package.replacen(" (proc-macro)", "", 1);
    let source = package.split_once(" (").and_then(|(_, source)| source.strip_suffix(')'));
    Some(Linked {
        name: package.split(' ').next()?.to_owned(),
        manifest: source
            .map(Path::new)
            .filter(|it| it.is_absolute())
            .map(|it| it.join("Cargo.toml")),
        features: features.split_terminator(',').map(str::to_owned).collect(),
        dependencies: Vec::new(),
    })
}
