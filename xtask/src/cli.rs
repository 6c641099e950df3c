//! Commands and flags.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use shader_build::session::Selection;
use shader_build::session::plumbing::parse_value;
use shader_build::{Stage, Target, Value};

const AFTER_HELP: &str = "\
Examples:
  cargo shader init                                 set this package up
  cargo shader build                                build every package's shaders
  cargo shader build sky.wgsl --targets spirv,msl --out-dir out
  cargo shader build --config shaders.toml          build with no cargo
  cargo shader watch --run                          run the game, and reload what you save
  cargo shader reflect shaders/lit.wgsl             show its bindings and slots

Environment:
  SHADER_CACHE_DIR, SHADER_CACHE_SIZE   where the cache is, and its limit (1G)
  SHADER_CACHE_REMOTE                   a team's cache, over HTTP, S3 or gRPC
  SHADER_REMOTE_EXECUTOR                a build farm, with the cargo feature `farm`
  SHADER_RELOAD_DIR                     where `watch` publishes to running games
  SHADER_RELOAD_TOKEN                   the secret that `watch --serve` asks of games
  SHADER_GLSLANG, SHADER_DXC            the compilers for GLSL, and for HLSL and DXIL
  SHADER_SLANGC                         the compiler for Slang
  SHADER_SPIRV_OPT                      the optimizer, for the setting `optimize`
  NO_COLOR                              no colours

The exit status is 0, 1 when a shader fails, or 2 for wrong usage or settings.";

/// Compiles a game's shaders, and puts each saved edit into the running game.
#[derive(Parser)]
#[command(name = "cargo-shader", bin_name = "cargo shader", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// With `json`, one object a line goes to standard output
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum MessageFormat {
    #[default]
    Human,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile each package that depends on shader-build, or loose files and folders
    #[command(after_help = "Examples:\n  cargo shader build -p game --features shadows\n  \
        cargo shader build shaders --targets spirv,dxil -D MAX_LIGHTS=8 --out-dir out")]
    Build(BuildArgs),
    /// Report what `build` would, and write no artifacts
    #[command(after_help = "Example:\n  cargo shader check --platform macos")]
    Check(BuildArgs),
    /// Rebuild on each save, and publish to running games
    #[command(
        after_help = "Examples:\n  cargo shader watch\n  cargo shader watch --run --release -- --level 3\n  \
        cargo shader watch --serve"
    )]
    Watch(WatchArgs),
    /// Show a shader's interface, required features and slots on each target
    #[command(after_help = "Example:\n  cargo shader reflect shaders/lit.wgsl --targets msl,hlsl")]
    Reflect(ReflectArgs),
    /// Set an existing package up
    #[command(
        after_help = "Examples:\n  cargo shader init -p game\n  cargo shader init --lib -p sky-kit"
    )]
    Init(InitArgs),
    /// Look after the cache
    #[command(subcommand, after_help = "Example:\n  cargo shader cache gc --max-size 200M")]
    Cache(CacheCommand),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(cargo shader completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Run this repository's benchmarks
    #[cfg(feature = "bench")]
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

#[derive(Args, Clone)]
pub struct BuildArgs {
    /// Loose files and folders, which are built with no package
    #[arg(conflicts_with = "config")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub settings: SettingsArgs,
    /// Where artifacts and manifest.json go [default: target/shaders/PACKAGE]
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    /// Write every file that the build read, for Make, Ninja and CMake
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Say why each shader was compiled
    #[arg(long)]
    pub explain: bool,
    /// Build only part I of N, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
}

#[derive(Args, Clone, Default)]
pub struct PackageArgs {
    /// The Cargo.toml of the package or workspace
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Only this package
    #[arg(short, long, value_name = "NAME")]
    pub package: Vec<String>,
}

#[derive(Args, Clone, Default)]
pub struct SettingsArgs {
    #[command(flatten)]
    pub packages: PackageArgs,
    /// Build the tree that this shaders.toml describes, with no cargo
    #[arg(long, value_name = "FILE", conflicts_with_all = ["manifest_path", "package", "all_features", "no_default_features"])]
    pub config: Option<PathBuf>,
    /// Use the profile `release`
    #[arg(short, long, conflicts_with = "profile")]
    pub release: bool,
    /// Take the settings for this profile, and build the game with it [default: dev]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Cargo features to turn on, separated by commas or spaces
    #[arg(short = 'F', long)]
    pub features: Vec<String>,
    /// Turn every cargo feature on
    #[arg(long)]
    pub all_features: bool,
    /// Leave the `default` feature off
    #[arg(long)]
    pub no_default_features: bool,
    /// Take the settings for this target_os [default: the one that cargo builds for]
    #[arg(long, value_name = "OS", hide_possible_values = true, value_parser = PossibleValuesParser::new(Selection::PLATFORMS))]
    pub platform: Option<String>,
    /// Build these in place of the targets in the settings
    #[arg(long, value_delimiter = ',', value_parser = target())]
    pub targets: Vec<Target>,
    /// How many threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Set a define; with no value, to `true`
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = define)]
    pub defines: Vec<(String, Value)>,
    /// Add a folder for #include to search
    #[arg(short = 'I', long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// Let shaders import NAME from a folder
    #[arg(long = "package-dir", value_name = "NAME=DIR", value_parser = package_dir)]
    pub package_dirs: Vec<(String, PathBuf)>,
    /// Name an entry point of a plain .hlsl file
    #[arg(long = "entry-point", value_name = "NAME=STAGE", value_parser = entry_point)]
    pub entry_points: Vec<(String, Stage)>,
}

impl BuildArgs {
    pub fn is_for_packages(&self) -> bool {
        self.paths.is_empty() && self.settings.config.is_none()
    }
}

impl SettingsArgs {
    pub fn profile(&self) -> &str {
        self.profile.as_deref().unwrap_or(if self.release { "release" } else { "dev" })
    }

    pub fn asked_features(&self) -> impl Iterator<Item = &str> {
        let words = self.features.iter().flat_map(|list| list.split([',', ' ']));
        words.filter(|word| !word.is_empty())
    }
}

#[derive(Args, Clone)]
pub struct WatchArgs {
    #[command(flatten)]
    pub build: BuildArgs,
    /// Look for changes several times a second, for network and WSL mounts
    #[arg(long)]
    pub poll: bool,
    /// Also publish over HTTP, to a page or a phone [default: 127.0.0.1:7423]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "127.0.0.1")]
    pub serve: Option<String>,
    /// Take this name for this machine's, in a request's Host and Origin
    #[arg(long, requires = "serve", value_name = "HOST")]
    pub allow_host: Vec<String>,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Args, Clone)]
pub struct GameArgs {
    /// Also run the game with hot reload on, and restart it when an interface changes
    #[arg(long, conflicts_with_all = ["paths", "config"])]
    pub run: bool,
    /// The binary to run
    #[arg(long, requires = "run", value_name = "NAME")]
    pub bin: Option<String>,
    /// The example to run
    #[arg(long, requires = "run", conflicts_with = "bin", value_name = "NAME")]
    pub example: Option<String>,
    /// The game's own arguments
    #[arg(last = true, requires = "run")]
    pub args: Vec<OsString>,
}

#[derive(Args)]
pub struct ReflectArgs {
    /// A shader's file. In a package, it gets that package's settings
    pub path: PathBuf,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

#[derive(Args)]
pub struct InitArgs {
    #[command(flatten)]
    pub packages: PackageArgs,
    /// Make it a library, whose shaders and types the crates that depend on it can import
    #[arg(long)]
    pub lib: bool,
    /// Leave wgpu out [default: when the package uses Vulkan, Direct3D, Metal or GL directly]
    #[arg(long)]
    pub no_wgpu: bool,
    /// Set up for this version of wgpu [default: the one that the package has, or else the newest]
    #[arg(long, value_name = "VERSION", conflicts_with = "no_wgpu")]
    #[arg(value_parser = clap::value_parser!(u64).range(29..=31))]
    pub wgpu: Option<u64>,
    /// Depend on this repository of shader-build [default: where this program came from]
    #[arg(long, value_name = "URL")]
    pub git: Option<String>,
    /// Depend on this checkout of shader-build
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    pub path: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum CacheCommand {
    /// Show where it is and what it holds
    Stats,
    /// Remove the least recently used entries, down to the limit
    Gc {
        /// Such as 500M [default: SHADER_CACHE_SIZE, or 1G]
        #[arg(long, value_name = "SIZE", value_parser = shader_cache::parse_size)]
        max_size: Option<u64>,
    },
    /// Check every entry, and remove those that are damaged
    Verify,
    /// Remove every entry
    Clean,
}

fn target() -> impl TypedValueParser<Value = Target> {
    let names = PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name()));
    names.try_map(|name| Target::from_name(&name).ok_or("unknown target"))
}

fn define(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    Ok((name.to_owned(), parse_value(value)))
}

fn package_dir(text: &str) -> Result<(String, PathBuf), String> {
    let (name, dir) = text.split_once('=').ok_or("expected NAME=DIR")?;
    Ok((name.to_owned(), dir.into()))
}

fn entry_point(text: &str) -> Result<(String, Stage), String> {
    let (name, stage) = text.split_once('=').ok_or("expected NAME=STAGE")?;
    let stages: Vec<_> = Stage::ALL.iter().map(|stage| stage.name()).collect();
    let stage =
        Stage::from_name(stage).ok_or_else(|| format!("the stages are {}", stages.join(", ")))?;
    Ok((name.to_owned(), stage))
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    match text.split_once('/').map(|(part, parts)| (part.parse::<usize>(), parts.parse())) {
        Some((Ok(part), Ok(parts))) if (1..=parts).contains(&part) => Ok((part - 1, parts)),
        _ => Err("expected I/N, with I from 1 to N".into()),
    }
}
