//! The project of a cargo package, which may have libraries and may be one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dependencies::Crate;
use super::libraries::Library;
use super::manifest::Owner;
use super::project::{Project, read_table};
use super::wesl::Wesl;
use super::{Config, Selection, Table, absolute, stored, workspace};
use crate::bindings::Exports;
use crate::model::diagnostic::Error;
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::model::source::Root;

impl Project {
    /// The shaders of the cargo package whose `Cargo.toml` is `manifest`, with `config` laid over
    /// its settings. It has the shader libraries among its path dependencies that are not optional,
    /// each with no cargo feature on.
    pub fn package(manifest: &Path, selection: &Selection, config: &Config) -> Result<Self, Error> {
        let (folder, mut of_libraries) = (absolute(manifest).with_file_name(""), selection.clone());
        of_libraries.features.clear();
        let offers = offers_from_paths(&folder, &of_libraries, &mut HashMap::new())?;
        Self::with_libraries(manifest, selection, [config, &Config::new()], &offers)
    }

    /// The same, with a build script's `Config` and then that of flags, and with the libraries among
    /// its dependencies.
    #[doc(hidden)]
    pub fn with_libraries(
        manifest: &Path,
        selection: &Selection,
        [script, flags]: [&Config; 2],
        offers: &[Offer],
    ) -> Result<Self, Error> {
        let manifest = absolute(manifest);
        let folder = manifest.parent().unwrap_or(&manifest).to_owned();
        let root = workspace::root_of(&folder);
        let mut selection = selection.clone();
        selection.known_profiles = (!workspace::is_packaged(&folder))
            .then(|| workspace::profiles(&root).into_keys().collect());
        let own = read_table(&manifest, Owner::Package, &selection, &folder)?;
        let shared = if root == folder { manifest.clone() } else { root.join("Cargo.toml") };
        let (mut wesl, module) = (Wesl::read(&folder, &folder)?, own.library_module.clone());
        let own = Table { dir: own.dir.or(wesl.root.clone()), ..own };
        let table = own.over(read_table(&shared, Owner::Workspace, &selection, &folder)?, &root);
        let more = flags.to_table(&selection)?.over(script.to_table(&selection)?, &folder);
        let lacks_webgl = table.has_wgpu && !table.has_webgl;
        let project = Self::new(folder, table, more, Owner::Package)?;
        let mut project = project.for_platform(&selection.platform);
        project.rules.audience.lacks_webgl = lacks_webgl;
        project.settings_files = vec![manifest.clone(), shared];
        project.manifest = Some(manifest);

        let own = Crate::read(&project.base);
        for offer in offers {
            project.libraries.add_crate(&offer.chain, &own.dependencies);
            for other in &offer.projects {
                if project.library_projects.iter().all(|it| it.base != other.base) {
                    project.library_projects.push(other.clone());
                }
            }
        }
        // Whether such a crate is there is for cargo to say, as it may be optional.
        let is_crate =
            |folder: &PathBuf| own.dependencies.iter().any(|it| it.path.as_ref() == Some(folder));
        wesl.paths.retain(|(_, folder)| {
            let is_on = project.libraries.is_linked(folder);
            is_on || !(is_crate(folder) && Crate::read(folder).is_library)
        });
        project.mount_libraries(wesl)?;
        if own.is_library {
            project.become_library(own, module.unwrap_or(Some("shaders".to_owned())))?;
        }
        Ok(project)
    }

    fn become_library(&mut self, own: Crate, module: Option<String>) -> Result<(), Problem> {
        if !own.has_links {
            let help = format!("add `links = \"{}-shaders\"` under [package]", own.package);
            return Err(Problem::new("a shader library needs the key `links`")
                .note("only then does cargo let its build script speak to those of other crates")
                .help(format!("{help}, or run `cargo shader init --lib`")));
        }
        let views = &mut self.mounted.views;
        let mut packages = self.packages.clone();
        packages.retain(|name, _| !views.of_libraries.contains_key(&Root::Package(name.clone())));
        // A header names its neighbours as the library's users do.
        for name in [own.name.clone(), own.package.replace('-', "_")] {
            if !packages.contains_key(&name) {
                views.own.entry(name).or_insert(Root::Dir);
            }
        }
        self.library = Some(Library {
            package: own.package,
            name: own.name,
            base: self.base.clone(),
            dir: self.inputs[0].clone(),
            include: self.include.clone(),
            packages,
            defines: self.rules.resolve("", Language::Wgsl, None)?.defines,
            module,
            links: self.libraries.links.clone(),
            exports: Default::default(),
        });
        Ok(())
    }

    /// What other crates are given, if it is a library.
    #[doc(hidden)]
    pub fn offer(&self) -> Option<Offer> {
        let chain = [&self.libraries.all[..], &[self.library.clone()?]].concat();
        let projects = [&self.library_projects[..], &[Arc::new(self.clone())]].concat();
        Some(Offer { chain, projects })
    }

    /// How many crates it depends on for shaders. That is more than for any of those.
    #[doc(hidden)]
    pub fn library_count(&self) -> usize {
        self.library_projects.len()
    }
}

/// The libraries that the crate in `folder` always has from a path, for which cargo need not be asked.
fn offers_from_paths(
    folder: &Path,
    selection: &Selection,
    known: &mut HashMap<PathBuf, Option<Offer>>,
) -> Result<Vec<Offer>, Error> {
    let dependencies = Crate::read(folder).dependencies.into_iter().filter(|it| !it.is_conditional);
    let mut offers = Vec::new();
    for path in dependencies.filter_map(|it| it.path) {
        if !known.contains_key(&path) && Crate::read(&path).is_library {
            // This ends a cycle, which cargo would refuse.
            known.insert(path.clone(), None);
            let behind = offers_from_paths(&path, selection, known)?;
            let (manifest, plain) = (path.join("Cargo.toml"), Config::new());
            let library = Project::with_libraries(&manifest, selection, [&plain; 2], &behind)?;
            known.insert(path.clone(), library.offer());
        }
        offers.extend(known.get(&path).cloned().flatten());
    }
    Ok(offers)
}

/// A library as the crates that depend on it are given it.
#[derive(Clone, Debug)]
pub struct Offer {
    /// It comes last, after all that it depends on.
    chain: Vec<Library>,
    /// Those of them whose types are still to be found.
    projects: Vec<Arc<Project>>,
}

impl Offer {
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        let exports: Vec<_> =
            self.chain.iter().map(|it| it.exports.get().unwrap_or_default()).collect();
        let pairs: Vec<_> = self.chain.iter().zip(exports.iter().map(Arc::as_ref)).collect();
        stored::encode(&pairs).ok_or_else(|| Problem::new("the path of a library must be UTF-8"))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let pairs: Vec<(Library, Exports)> = stored::decode(bytes)?;
        let chain = pairs.into_iter().map(|(library, exports)| {
            library.exports.set(exports);
            library
        });
        Some(Self { chain: chain.collect(), projects: Vec::new() })
    }
}
