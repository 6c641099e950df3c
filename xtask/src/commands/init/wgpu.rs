//! Which version of wgpu a package has. Bindings for any other would not take its device.

use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{DependencyKind, Metadata, Package};

use crate::cli::InitArgs;
use crate::output::Output;

/// Those that have bindings.
const VERSIONS: [u64; 3] = [29, 30, 31];
const NEWEST: u64 = VERSIONS[VERSIONS.len() - 1];

/// A package that depends on one of these, and not on wgpu, talks to the GPU itself.
const NATIVE_APIS: &[&str] =
    &["ash", "vulkano", "vulkanalia", "metal", "objc2-metal", "d3d12", "glow"];

/// The version to set the package up for, or `None` to leave wgpu out.
pub fn choose(
    args: &InitArgs,
    metadata: &Metadata,
    package: &Package,
    output: &Output,
) -> Option<u64> {
    if args.no_wgpu {
        return None;
    } else if let Some(version) = args.wgpu.or_else(|| turned_on(package)) {
        return Some(version);
    }
    let leave_out = |found: &str| {
        output.warning(format!(
            "typed pipelines need wgpu {} to {NEWEST}, and this package has wgpu {found}; they are left out",
            VERSIONS[0]
        ));
        None
    };
    let names = || package.dependencies.iter().map(|it| it.name.as_str());
    let own = package.dependencies.iter().filter(|it| it.name == "wgpu");
    let own = own.min_by_key(|it| (it.kind != DependencyKind::Normal, it.rename.is_some()));
    let allowed =
        VERSIONS.into_iter().filter(|version| own.is_none_or(|it| allows(&it.req, *version)));
    let allowed: Vec<_> = allowed.collect();
    let is_open = match (own, &allowed[..]) {
        (Some(own), []) => return leave_out(&own.req.to_string()),
        (_, [_]) => false,
        // From a registry, cargo takes the newest unless it has locked another.
        (Some(own), _) => {
            own.req == VersionReq::STAR || metadata.workspace_root.join("Cargo.lock").exists()
        }
        (None, _) if names().any(|name| NATIVE_APIS.contains(&name)) => return None,
        (None, _) => names().any(|name| !matches!(name, "shader-build" | "shader-runtime")),
    };
    let newest = allowed.last().copied();
    let tree = match is_open.then(|| ask_cargo(package)) {
        None => return newest,
        Some(Ok(tree)) => tree,
        Some(Err(reason)) => {
            output.warning(format!(
                "cargo cannot tell which wgpu this package has, so {} is assumed; `--wgpu` names another: {reason}",
                newest?
            ));
            return newest;
        }
    };
    let Some(Found { version, through }) = nearest(&tree) else { return newest };
    let through = through.map(|name| format!(", through {name}")).unwrap_or_default();
    if !VERSIONS.contains(&version.major) {
        return leave_out(&format!("{version}{through}"));
    }
    output.status("Found", &format!("wgpu {version}{through}"));
    Some(version.major)
}

/// The version that the package already asks shader-runtime for.
fn turned_on(package: &Package) -> Option<u64> {
    let runtimes = package.dependencies.iter().filter(|it| it.name == "shader-runtime");
    let features = runtimes.flat_map(|it| &it.features);
    features.filter_map(|it| it.strip_prefix("wgpu-")?.parse().ok()).max()
}

fn allows(wanted: &VersionReq, major: u64) -> bool {
    let named = wanted.comparators.iter().filter(|it| it.major == major);
    let named = named.map(|it| (it.minor.unwrap_or(0), it.patch.unwrap_or(0)));
    let mut likely = named.chain([(0, 0), (u64::MAX, 0)]);
    likely.any(|(minor, patch)| wanted.matches(&Version::new(major, minor, patch)))
}

/// A line such as `2wgpu v30.0.2` for each package, with its depth first.
fn ask_cargo(package: &Package) -> Result<String, String> {
    let mut cargo = crate::commands::cargo();
    cargo.args(["tree", "--color=never", "--prefix=depth", "--edges=normal,dev", "--all-features"]);
    cargo
        .arg("--manifest-path")
        .arg(&package.manifest_path)
        .arg(format!("--package={}", package.id));
    let output = cargo.output().map_err(|error| error.to_string())?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(said
            .split_once("error: ")
            .map_or(&*said, |(_, error)| error)
            .trim()
            .to_owned());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

struct Found<'a> {
    version: Version,
    /// The package's own dependency that leads to it, if that is not wgpu itself.
    through: Option<&'a str>,
}

/// The wgpu that the fewest steps lead to.
fn nearest(tree: &str) -> Option<Found<'_>> {
    let (mut path, mut found) = (Vec::new(), Vec::new());
    for line in tree.lines() {
        let rest = line.trim_start_matches(|it: char| it.is_ascii_digit());
        let Ok(depth) = line[..line.len() - rest.len()].parse::<usize>() else { continue };
        let Some((name, rest)) = rest.split_once(" v") else { continue };
        path.truncate(depth);
        path.push(name);
        if name == "wgpu"
            && let Some(Ok(version)) = rest.split(' ').next().map(Version::parse)
        {
            // Ours may have several, for other packages of the workspace.
            let distance = (path.contains(&"shader-runtime"), depth);
            let through = path.get(1).copied().filter(|_| depth > 1);
            found.push((distance, Found { version, through }));
        }
    }
    found.into_iter().min_by_key(|(distance, _)| *distance).map(|(_, found)| found)
}
