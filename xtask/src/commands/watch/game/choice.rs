//! Which program of the workspace is the game, and how cargo builds it with hot reload on.

use std::collections::BTreeMap;

use cargo_metadata::{DependencyKind, Package, Target};
use shader_runtime::reload::published::PAGE_PLATFORM;

use crate::cli::{GameArgs, SettingsArgs, WatchArgs};
use crate::failure::Failure;
use crate::workspace::cargo_config::CargoConfig;
use crate::workspace::{self, Build, Packages, Platform, Reach};

pub struct Choice {
    pub package: Package,
    pub cargo_arguments: Vec<String>,
    /// The `--target` among them.
    pub triple: Option<&'static str>,
}

impl Choice {
    pub fn new(args: &WatchArgs) -> Result<Self, Failure> {
        let settings = &args.build.settings;
        let metadata = workspace::metadata(settings.packages.manifest_path.as_deref())?;
        let config = CargoConfig::load();
        let platform = Platform::new(settings.platform.as_deref(), &config);
        let has_examples = args.game.example.is_some();
        let build = Build { has_examples, ..Build::new(&metadata, settings, &platform) };
        let game = choose_package(&args.game, &build, &config)?;
        let linked = build.ask_cargo(&[game])?;

        let mut cargo = vec!["build", "--message-format=json-render-diagnostics"];
        cargo.extend(["--manifest-path", game.manifest_path.as_str(), "--package", &game.name]);
        cargo.extend(choose_target(&args.game, game)?);
        cargo.extend(
            ["--profile", settings.profile()].into_iter().filter(|_| settings.profile() != "dev"),
        );
        let triple = choose_triple(&platform, &config)?;
        cargo.extend(triple.into_iter().flat_map(|triple| ["--target", triple]));
        let mut cargo: Vec<_> = cargo.into_iter().map(str::to_owned).collect();

        let built =
            metadata.packages.iter().filter(|package| linked.iter().any(|it| it.is(package)));
        let mut users = [game].into_iter().chain(built);
        let user = users.find_map(|package| Some((package, runtime_of(package, &args.game)?)));
        // Cargo takes no features for a library outside the workspace, which may turn it on itself.
        let mut runtimes = linked.iter().filter(|it| it.name == "shader-runtime");
        if user.is_none() && !runtimes.any(|it| it.features.contains(&"hot-reload".into())) {
            return Err(
                format!("`{}` must depend on shader-runtime to hot-reload", game.name).into()
            );
        }
        let mut wanted = Vec::from_iter(user.map(|(_, runtime)| format!("{runtime}/hot-reload")));
        if let Some((user, _)) = user.filter(|(user, _)| user.id != game.id) {
            // Cargo takes the feature only for a package that it is asked to build. Flags for
            // features would reach that one too, so the game's are named one by one.
            cargo.extend([format!("--package={}", user.name), "--no-default-features".into()]);
            let own = linked.iter().filter(|it| it.is(game)).flat_map(|it| &it.features);
            wanted.extend(own.map(|it| format!("{}/{it}", game.name)));
            let of_dependencies = settings.asked_features().filter(|it| it.contains('/'));
            wanted.extend(of_dependencies.map(str::to_owned));
        } else {
            wanted.extend(settings.asked_features().map(str::to_owned));
            cargo.extend(settings.all_features.then(|| "--all-features".into()));
            cargo.extend(settings.no_default_features.then(|| "--no-default-features".into()));
        }
        cargo.push(format!("--features={}", wanted.join(",")));
        Ok(Self { package: game.clone(), cargo_arguments: cargo, triple })
    }
}

/// The game is built for another `--platform` if cargo knows how to run it there.
fn choose_triple(
    platform: &Platform,
    config: &CargoConfig,
) -> Result<Option<&'static str>, Failure> {
    match platform.triple.filter(|_| platform.os != std::env::consts::OS) {
        Some(triple) if config.runner(Some(triple)).is_some() => Ok(Some(triple)),
        Some(triple) if platform.os == PAGE_PLATFORM => Err(format!(
            "to run a page, cargo needs a program that serves it: set `runner` under \
             [target.{triple}] in .cargo/config.toml, or leave `--run` out"
        )
        .into()),
        _ => Ok(None),
    }
}

fn runtime_of<'a>(package: &'a Package, args: &GameArgs) -> Option<&'a str> {
    let mut runtimes = package.dependencies.iter().filter(|it| it.name == "shader-runtime");
    let is_linked = |kind| {
        kind == DependencyKind::Normal
            || (kind == DependencyKind::Development && args.example.is_some())
    };
    runtimes.find(|it| is_linked(it.kind)).map(|it| it.rename.as_ref().unwrap_or(&it.name).as_str())
}

fn is_target(args: &GameArgs, target: &Target) -> bool {
    match (&args.example, &args.bin) {
        (Some(name), _) => target.is_example() && target.name == *name,
        (_, name) => target.is_bin() && name.as_ref().is_none_or(|name| target.name == *name),
    }
}

/// One that is built with the chosen shaders.
fn choose_package<'a>(
    args: &GameArgs,
    build: &Build<'a>,
    config: &CargoConfig,
) -> Result<&'a Package, Failure> {
    let metadata = build.metadata;
    let roots = workspace::roots(metadata, &build.settings.packages)?;
    // Which features the flags may name is not known until the game is.
    let any = SettingsArgs { all_features: true, ..Default::default() };
    let any = Build { settings: &any, ..*build };
    let with_shaders = |roots: &[&Package]| {
        let found = Packages::find(&any, roots, Reach::Libraries, config)?.with_shaders;
        Ok::<Vec<_>, Failure>(found.into_iter().map(|package| package.manifest).collect())
    };

    let mut by_preference = BTreeMap::<_, Vec<_>>::new();
    for game in
        metadata.packages.iter().filter(|it| it.targets.iter().any(|it| is_target(args, it)))
    {
        let is_root = roots.iter().any(|root| root.id == game.id);
        let is_default = metadata.workspace_default_members.contains(&game.id);
        // Of several packages, `cargo run` too takes the one that has a `default-run`.
        let has_shaders = workspace::has_shaders(metadata, game);
        let preference = (is_root, is_default, has_shaders, game.default_run.is_some());
        by_preference.entry(preference).or_default().push(game);
    }
    // Each question to cargo takes a while, so the likeliest are tried first.
    let mut games = Vec::new();
    for ((is_root, _, has_shaders, _), candidates) in by_preference.into_iter().rev() {
        let chosen = if is_root { Vec::new() } else { with_shaders(&roots)? };
        for game in candidates {
            if (is_root && has_shaders)
                || with_shaders(&[game])?.iter().any(|it| is_root || chosen.contains(it))
            {
                games.push(game);
            }
        }
        if !games.is_empty() {
            break;
        }
    }
    if games.is_empty() && with_shaders(&roots)?.is_empty() {
        return Err(workspace::no_shaders(metadata, &roots));
    }
    match games[..] {
        [game] => Ok(game),
        [] => Err("no package with shaders has such a program to run; name one with `--bin` or `--example`".into()),
        _ => {
            let names: Vec<_> = games.iter().map(|package| package.name.as_str()).collect();
            Err(format!("choose the game with `-p` or `--bin`: {}", names.join(", ")).into())
        }
    }
}

fn choose_target<'a>(args: &GameArgs, package: &'a Package) -> Result<[&'a str; 2], Failure> {
    let targets = package.targets.iter().filter(|it| is_target(args, it));
    let names: Vec<_> = targets.map(|it| it.name.as_str()).collect();
    match (&names[..], &package.default_run) {
        ([name], _) => Ok([if args.example.is_some() { "--example" } else { "--bin" }, name]),
        (_, Some(name)) => Ok(["--bin", name]),
        _ => Err(format!("choose the game with `--bin`: {}", names.join(", ")).into()),
    }
}
