//! Which program of the workspace is the game, and how cargo builds it with hot reload on.

use cargo_metadata::{DependencyKind, Metadata, Package, Target};

use crate::cli::{GameArgs, SettingsArgs, WatchArgs};
use crate::failure::Failure;
use crate::workspace::{self, Features, alias};

pub struct Choice {
    pub package: Package,
    pub cargo_arguments: Vec<String>,
}

impl Choice {
    pub fn new(args: &WatchArgs) -> Result<Self, Failure> {
        let settings = &args.build.settings;
        let metadata = workspace::metadata(settings.packages.manifest_path.as_deref())?;
        let game = choose_package(args, &metadata)?;
        let roots = [game];
        let features =
            Features::resolve(&metadata.packages, &roots, settings, args.game.example.is_some())?;

        let mut cargo = vec!["build", "--message-format=json-render-diagnostics"];
        cargo.extend(["--manifest-path", game.manifest_path.as_str(), "--package", &game.name]);
        cargo.extend(choose_target(&args.game, game)?);
        cargo.extend(args.game.release.then_some("--release"));
        let mut cargo: Vec<_> = cargo.into_iter().map(str::to_owned).collect();

        let built = metadata.packages.iter().filter(|package| features.is_built(package));
        let (user, runtime) = [game]
            .into_iter()
            .chain(built)
            .find_map(|package| Some((package, runtime_of(package, &args.game)?)))
            .ok_or_else(|| {
                format!("`{}` must depend on shader-runtime to hot-reload", game.name)
            })?;
        let mut wanted = vec![format!("{runtime}/hot-reload")];
        if user.id == game.id {
            wanted.extend(settings.asked_features().map(str::to_owned));
            cargo.extend(settings.all_features.then(|| "--all-features".into()));
            cargo.extend(settings.no_default_features.then(|| "--no-default-features".into()));
        } else {
            // Cargo takes the feature only for a package that it is asked to build. Flags for
            // features would reach that one too, so the game's are named one by one.
            cargo.extend([format!("--package={}", user.name), "--no-default-features".into()]);
            wanted.extend(features.of(game).iter().map(|it| format!("{}/{it}", game.name)));
            let of_dependencies = settings.asked_features().filter(|it| it.contains('/'));
            wanted.extend(of_dependencies.map(str::to_owned));
        }
        cargo.push(format!("--features={}", wanted.join(",")));
        Ok(Self { package: game.clone(), cargo_arguments: cargo })
    }
}

fn runtime_of<'a>(package: &'a Package, args: &GameArgs) -> Option<&'a str> {
    let mut runtimes = package.dependencies.iter().filter(|it| it.name == "shader-runtime");
    let is_linked = |kind| {
        kind == DependencyKind::Normal
            || (kind == DependencyKind::Development && args.example.is_some())
    };
    runtimes.find(|it| is_linked(it.kind)).map(alias)
}

fn is_target(args: &GameArgs, target: &Target) -> bool {
    match (&args.example, &args.bin) {
        (Some(name), _) => target.is_example() && target.name == *name,
        (_, name) => target.is_bin() && name.as_ref().is_none_or(|name| target.name == *name),
    }
}

/// One that is built with the chosen shaders.
fn choose_package<'a>(args: &WatchArgs, metadata: &'a Metadata) -> Result<&'a Package, Failure> {
    let (all, settings) = (&metadata.packages, &args.build.settings);
    let roots = workspace::roots(metadata, &settings.packages)?;
    // Which features the flags may name is not known until the game is.
    let any = SettingsArgs {
        all_features: true,
        platform: settings.platform.clone(),
        ..Default::default()
    };
    let resolve = |roots| Features::resolve(all, roots, &any, args.game.example.is_some());
    let with_shaders = workspace::shader_packages(metadata, &roots, &resolve(&roots)?)?;
    let runnable = all.iter().filter(|it| it.targets.iter().any(|it| is_target(&args.game, it)));
    let runnable: Vec<_> = runnable.collect();
    let mut games = Vec::new();
    for game in runnable.chunks(1) {
        let features = resolve(game)?;
        if with_shaders.iter().any(|package| features.is_built(package)) {
            games.push(game[0]);
        }
    }
    let defaults = &metadata.workspace_default_members;
    let preferences: [&dyn Fn(&Package) -> bool; 3] = [
        &|game| roots.iter().any(|root| root.id == game.id),
        &|game| defaults.is_available() && defaults.contains(&game.id),
        &workspace::has_shaders,
    ];
    for is_preferred in preferences {
        if games.iter().any(|game| is_preferred(game)) {
            games.retain(|game| is_preferred(game));
        }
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
