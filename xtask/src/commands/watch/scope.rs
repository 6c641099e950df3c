//! The packages that the daemon serves, and the files that decide which those are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shader_build::session::plumbing::root_of;

use crate::cli::WatchArgs;
use crate::failure::Failure;
use crate::workspace::cargo_config::CargoConfig;
use crate::workspace::{self, Build, Member, Packages, Platform, Reach};

#[derive(Default)]
pub struct Scope {
    pub members: Vec<Member>,
    /// The `target_os` that they are built for.
    pub platform: String,
    /// The folders of those from outside the workspace, which another game's daemon may serve.
    pub outsiders: Vec<PathBuf>,
    /// Any package's can turn on another's features. Cargo's configuration is among them, and so are
    /// the build scripts and what they are made from.
    pub manifests: BTreeSet<PathBuf>,
    /// Where an edit may mend a game that does not compile.
    pub rust_dirs: Vec<PathBuf>,
}

impl Scope {
    /// Unlike a build, it takes in the libraries of a package that is named, since a game draws
    /// with their shaders too.
    pub fn new(args: &WatchArgs, game: Option<&str>) -> Result<Self, Failure> {
        let settings = &args.build.settings;
        if !args.build.is_for_packages() {
            let members = workspace::members(&args.build)?;
            let manifests = members.iter().flat_map(|it| it.settings_files.clone()).collect();
            let platform = settings.platform.clone().unwrap_or(std::env::consts::OS.into());
            return Ok(Self { members, platform, manifests, ..Self::default() });
        }
        let metadata = workspace::metadata(settings.packages.manifest_path.as_deref())?;
        let roots = match game {
            Some(game) => vec![workspace::package(&metadata, game)?],
            None => workspace::roots(&metadata, &settings.packages)?,
        };
        let config = CargoConfig::load();
        let platform = Platform::new(settings.platform.as_deref(), &config);
        let has_examples = args.game.example.is_some();
        let build = Build { has_examples, ..Build::new(&metadata, settings, &platform) };
        let packages = Packages::find(&build, &roots, Reach::Libraries, &config)?;

        let local = packages.local.iter().filter_map(|package| package.manifest.as_deref());
        let is_member =
            |manifest: &Path| metadata.packages.iter().any(|it| it.manifest_path == manifest);
        let outsiders = local.clone().filter(|it| !is_member(it)).filter_map(Path::parent);
        let outsiders: Vec<_> = outsiders.map(Path::to_owned).collect();
        let their_folders = outsiders.iter().flat_map(|folder| [folder.clone(), root_of(folder)]);
        let folders = their_folders.chain([metadata.workspace_root.clone().into()]);
        let manifests = metadata.packages.iter().map(|it| it.manifest_path.clone().into());
        let manifests = manifests.chain(folders.map(|folder| folder.join("Cargo.toml")));
        let in_game = local.filter(|_| game.is_some());
        let rust_dirs =
            in_game.flat_map(|it| ["src", "examples"].map(|name| it.with_file_name(name)));
        let members = workspace::members_of(&args.build, &build, &roots, &packages)?;
        let settings_files = members.iter().flat_map(|it| &it.settings_files).chain(config.files());
        Ok(Self {
            manifests: manifests.chain(settings_files.cloned()).collect(),
            members,
            rust_dirs: rust_dirs.collect(),
            outsiders,
            platform: platform.os.clone(),
        })
    }
}
