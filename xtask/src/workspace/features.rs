//! Which packages of the workspace cargo would build, and with which features.
//!
//! A game refuses shaders that were built with other settings than its own, so this must agree
//! with cargo where one member turns on another's features. Asking cargo would need the network.

use std::collections::BTreeSet;

use cargo_metadata::cargo_platform::Cfg;
use cargo_metadata::{Dependency, DependencyKind, Package};

use crate::cli::SettingsArgs;
use crate::failure::Failure;

/// Stands among a package's features for the package itself.
const BUILT: &str = "";

pub struct Features<'a> {
    all: &'a [Package],
    /// Those whose dev-dependencies count.
    with_examples: &'a [&'a Package],
    cfgs: Vec<Cfg>,
    /// A package's name, and anything that may stand in a list of its features.
    on: BTreeSet<(&'a str, String)>,
}

impl<'a> Features<'a> {
    /// As for `cargo build`, with a `-p` for each of `roots`.
    pub fn resolve(
        all: &'a [Package],
        roots: &'a [&'a Package],
        args: &SettingsArgs,
        with_examples: bool,
    ) -> Result<Self, Failure> {
        let mut features = Self {
            all,
            with_examples: if with_examples { roots } else { &[] },
            cfgs: cfgs(args.platform()),
            on: BTreeSet::new(),
        };
        for root in roots {
            let every = root.features.keys().map(String::as_str).filter(|_| args.all_features);
            let default = (!args.no_default_features).then_some("default");
            let items = every.chain(default).chain([BUILT]);
            features.on.extend(items.map(|item| (root.name.as_str(), item.to_owned())));
        }
        for asked in args.asked_features() {
            let takers = roots.iter().filter_map(|root| {
                Some((root.name.as_str(), features.meaning(root, asked)?.to_owned()))
            });
            let takers: Vec<_> = takers.collect();
            if takers.is_empty() {
                return Err(match roots {
                    [root] => format!("`{}` has no feature `{asked}`", root.name).into(),
                    _ => format!("none of the packages has the feature `{asked}`").into(),
                });
            }
            features.on.extend(takers);
        }
        loop {
            let implied = features.on.iter().flat_map(|(name, item)| features.implied(name, item));
            let new: Vec<_> = implied.filter(|item| !features.on.contains(item)).collect();
            if new.is_empty() {
                return Ok(features);
            }
            features.on.extend(new);
        }
    }

    pub fn is_built(&self, package: &Package) -> bool {
        self.has(package, BUILT)
    }

    pub fn of(&self, package: &Package) -> Vec<String> {
        package.features.keys().filter(|feature| self.has(package, feature)).cloned().collect()
    }

    fn has(&self, package: &Package, item: &str) -> bool {
        self.on.contains(&(package.name.as_str(), item.to_owned()))
    }

    /// What a word of `--features` means to a package, if anything.
    fn meaning<'b>(&self, package: &Package, asked: &'b str) -> Option<&'b str> {
        let (owner, feature) = asked.split_once('/').unwrap_or((&package.name, asked));
        if package.name == owner {
            return package.features.contains_key(feature).then_some(feature);
        }
        let mut dependencies = package.dependencies.iter();
        let dependency = dependencies.find(|it| alias(it) == owner.trim_end_matches('?'))?;
        self.member(dependency).is_none_or(|it| it.features.contains_key(feature)).then_some(asked)
    }

    fn implied(&self, name: &'a str, item: &str) -> Vec<(&'a str, String)> {
        let Some(package) = self.all.iter().find(|it| it.name == name) else { return Vec::new() };
        let linked = package.dependencies.iter().filter(|it| self.is_linked(package, it));
        let of = |dependency, feature: &str| {
            self.member(dependency).map(|member| (member.name.as_str(), feature.to_owned()))
        };
        let mut implied = Vec::new();
        if let Some((owner, feature)) = item.split_once('/') {
            let (owner, is_weak) = owner.strip_suffix('?').map_or((owner, false), |it| (it, true));
            let switch = format!("dep:{owner}");
            for dependency in linked.filter(|it| alias(it) == owner) {
                if dependency.optional && !is_weak {
                    implied.extend([(name, switch.clone()), (name, owner.to_owned())]);
                }
                if !dependency.optional || self.has(package, &switch) {
                    implied.extend(of(dependency, feature));
                }
            }
            return implied;
        }
        let is_turned_on = |dependency: &&Dependency| match dependency.optional {
            true => item.strip_prefix("dep:") == Some(alias(dependency)),
            false => item == BUILT,
        };
        for dependency in linked.filter(is_turned_on) {
            let default = dependency.uses_default_features.then_some("default");
            let items = dependency.features.iter().map(String::as_str).chain(default);
            implied.extend(items.chain([BUILT]).filter_map(|item| of(dependency, item)));
        }
        let listed = package.features.get(item).into_iter().flatten();
        implied.extend(listed.map(|item| (name, item.clone())));
        implied
    }

    fn is_linked(&self, package: &Package, dependency: &Dependency) -> bool {
        let is_of_a_kind = match dependency.kind {
            DependencyKind::Normal => true,
            DependencyKind::Development => self.with_examples.iter().any(|it| it.id == package.id),
            _ => false,
        };
        is_of_a_kind && dependency.target.as_ref().is_none_or(|it| it.matches("", &self.cfgs))
    }

    fn member(&self, dependency: &Dependency) -> Option<&'a Package> {
        let folder = dependency.path.as_deref()?;
        self.all.iter().find(|package| package.manifest_path.parent() == Some(folder))
    }
}

/// The name that its package knows a dependency by.
pub fn alias(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

/// As much of rustc's `cfg` as follows from a `target_os`.
fn cfgs(platform: &str) -> Vec<Cfg> {
    let (family, arch) = match platform {
        "unknown" | "wasi" | "emscripten" => ("wasm", "wasm32"),
        "windows" => ("windows", std::env::consts::ARCH),
        _ => ("unix", std::env::consts::ARCH),
    };
    let is_apple = ["macos", "ios", "tvos", "visionos", "watchos"].contains(&platform);
    let vendor = if is_apple { "apple" } else { "unknown" };
    let pairs = [("os", platform), ("family", family), ("arch", arch), ("vendor", vendor)];
    let pairs = pairs.map(|(key, value)| format!("target_{key} = {value:?}"));
    let name = (family != "wasm").then(|| family.to_owned());
    pairs.into_iter().chain(name).filter_map(|cfg| cfg.parse().ok()).collect()
}
