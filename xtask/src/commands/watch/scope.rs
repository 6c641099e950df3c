//! The packages that the daemon serves, and the files that decide which those are.

use std::path::PathBuf;

use crate::cli::WatchArgs;
use crate::failure::Failure;
use crate::workspace::{self, Features, Member};

pub struct Scope {
    pub members: Vec<Member>,
    /// Any member's can turn on another's features.
    pub manifests: Vec<PathBuf>,
    /// Where an edit may mend a game that does not compile.
    pub rust_dirs: Vec<PathBuf>,
}

impl Scope {
    /// Unlike a build, it takes in the libraries of a package that is named, since a game draws
    /// with their shaders too.
    pub fn new(args: &WatchArgs, game: Option<&str>) -> Result<Self, Failure> {
        let settings = &args.build.settings;
        if !args.build.paths.is_empty() {
            let members = workspace::members(&args.build)?;
            return Ok(Self { members, manifests: Vec::new(), rust_dirs: Vec::new() });
        }
        let metadata = workspace::metadata(settings.packages.manifest_path.as_deref())?;
        let all = &metadata.packages;
        let roots = match game {
            Some(game) => vec![workspace::package(&metadata, game)?],
            None => workspace::roots(&metadata, &settings.packages)?,
        };
        let features = Features::resolve(all, &roots, settings, args.game.example.is_some())?;
        let packages = workspace::shader_packages(&metadata, &roots, &features)?;
        let manifests = all.iter().map(|package| package.manifest_path.clone());
        let manifests = manifests.chain([metadata.workspace_root.join("Cargo.toml")]);
        let in_game = all.iter().filter(|package| game.is_some() && features.is_built(package));
        let rust_dirs = in_game
            .flat_map(|it| ["src", "examples"].map(|name| it.manifest_path.with_file_name(name)));
        Ok(Self {
            members: workspace::members_of(&args.build, &metadata, &packages, &features)?,
            manifests: manifests.map(PathBuf::from).collect(),
            rust_dirs: rust_dirs.map(PathBuf::from).collect(),
        })
    }
}
