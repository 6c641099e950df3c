//! The shader libraries that a project depends on, and the names that its files know them by.
//!
//! A library is a crate with `library = true`, or a folder that `wesl.toml` lists. Each of its
//! folders becomes one more package of the project, under a name that is the same in every checkout.
//! A library that two others depend on is there once, so its types are too.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::dependencies::CrateDependency;
use super::values::is_identifier;
use super::wesl::Wesl;
use crate::bindings::{self, Exports};
use crate::model::diagnostic::Error;
use crate::model::settings::Defines;
use crate::model::source::Root;
use crate::model::view::{View, Views};
use crate::sort::{self, Sort};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Library {
    pub package: String,
    /// Its name in Rust.
    pub name: String,
    /// The folder of its manifest, by which it is known.
    pub base: PathBuf,
    pub dir: PathBuf,
    pub include: Vec<PathBuf>,
    pub packages: BTreeMap<String, PathBuf>,
    pub defines: Defines,
    /// Where its crate includes its bindings, if it does.
    pub module: Option<String>,
    pub links: Vec<Link>,
    #[serde(skip)]
    pub exports: SharedExports,
}

/// A library's types, once its bindings have been generated. All who depend on it see them at once.
#[derive(Clone, Debug, Default)]
pub struct SharedExports(Arc<Mutex<Option<Arc<Exports>>>>);

impl SharedExports {
    pub fn get(&self) -> Option<Arc<Exports>> {
        self.0.lock().unwrap().clone()
    }

    pub fn set(&self, exports: Exports) {
        *self.0.lock().unwrap() = Some(Arc::new(exports));
    }
}

/// One dependency on a library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    base: PathBuf,
    /// What imports may call it. If it is a crate, the first is its name in Rust.
    names: Vec<String>,
    is_crate: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Libraries {
    /// Each comes after those that it depends on.
    pub all: Vec<Library>,
    /// The project's own dependencies.
    pub links: Vec<Link>,
}

/// The libraries as a part of one project.
#[derive(Clone, Debug, Default)]
pub struct Mounted {
    pub views: Views,
    /// For each library, each of its folders as the project names it, and as the library does.
    pub roots: Vec<Vec<(Root, Root)>>,
}

impl Libraries {
    /// Adds the last of `chain`, which has the others behind it, if `dependencies` has its crate.
    pub fn add_crate(&mut self, chain: &[Library], dependencies: &[CrateDependency]) {
        let Some(library) = chain.last() else { return };
        let mut entries = dependencies.iter().filter(|it| it.package == library.package);
        let Some(entry) = entries.next() else { return };
        let name = entry.rename.as_ref().unwrap_or(&library.name).clone();
        let names = vec![name, library.package.replace('-', "_")];
        self.links.push(Link { base: library.base.clone(), names, is_crate: true });
        self.links.order_by(|a, b| a.names.cmp(&b.names));
        for library in chain {
            if self.index(&library.base).is_none() {
                self.all.push(library.clone());
            }
        }
    }

    /// Adds what `wesl.toml` lists. A crate comes first, since a path there is for editors, and
    /// leads nowhere once the package is published.
    pub fn add_wesl(&mut self, wesl: &Wesl, base: &Path) -> Result<(), Error> {
        for (name, package) in &wesl.crates {
            let is_it = |it: &&mut Link| it.is_crate && it.names[1] == package.replace('-', "_");
            self.links.iter_mut().filter(is_it).for_each(|link| link.names.push(name.clone()));
        }
        let mut open = vec![base.to_owned()];
        for (name, folder) in wesl.paths.iter().filter(|(_, folder)| folder.is_dir()) {
            if self.links.iter().all(|link| !link.names.contains(name)) {
                let link = self.add_folder(name, folder, &mut open)?;
                self.links.push(link);
            }
        }
        Ok(())
    }

    /// `open` are the folders that have been begun, the first of which is the project's.
    fn add_folder(
        &mut self,
        name: &str,
        base: &Path,
        open: &mut Vec<PathBuf>,
    ) -> Result<Link, Error> {
        if self.index(base).is_none() && open.iter().all(|it| it != base) {
            open.push(base.to_owned());
            let wesl = Wesl::read(base, &open[0])?;
            let paths = wesl.paths.iter().filter(|(_, folder)| folder.is_dir());
            let links = paths.map(|(name, folder)| self.add_folder(name, folder, open));
            let links = links.collect::<Result<_, _>>()?;
            let (package, base) = (name.to_owned(), base.to_owned());
            let dir = wesl.root.unwrap_or_else(|| base.join("shaders"));
            self.all.push(Library {
                name: package.clone(),
                package,
                base,
                dir,
                links,
                ..Library::default()
            });
        }
        Ok(Link { base: base.to_owned(), names: vec![name.to_owned()], is_crate: false })
    }

    /// Whether the project itself depends on the library in `base`.
    pub fn is_linked(&self, base: &Path) -> bool {
        self.links.iter().any(|it| it.base == base)
    }

    fn index(&self, base: &Path) -> Option<usize> {
        self.all.iter().position(|it| it.base == base)
    }

    /// Adds the libraries' folders to `packages`, which holds those of the settings.
    pub fn mount(&self, packages: &mut BTreeMap<String, PathBuf>) -> Mounted {
        let (mut mounted, mut own) = (Mounted::default(), BTreeMap::new());
        // A folder of the settings that is a library's is that library, under one more name.
        let mut given_names = vec![Vec::new(); self.all.len()];
        packages.retain(|name, folder| {
            let real = folder.canonicalize().ok().filter(|_| is_identifier(name));
            let is_it = |it: &Library| real.is_some() && it.dir.canonicalize().ok() == real;
            let found = self.all.iter().position(is_it);
            found.inspect(|index| given_names[*index].push(name.clone())).is_none()
        });
        let of_settings = packages.clone();

        let link = |library: &Library| self.links.iter().find(|it| it.base == library.base);
        let mut order: Vec<_> = (0..self.all.len()).collect();
        order.order_by_key(|index| link(&self.all[*index]).is_none());
        mounted.roots.resize(self.all.len(), Vec::new());
        for index in order {
            let library = &self.all[index];
            let name = given_names[index].first().or(link(library).map(|it| &it.names[0]));
            let name = name.unwrap_or(&library.name);
            let mut mount = |wanted: String, folder: &PathBuf, there: Root| {
                let mut names = (2..).map(|number| format!("{wanted}-{number}"));
                let free = match packages.contains_key(&wanted) {
                    true => names.find(|it| !packages.contains_key(it)).unwrap_or_default(),
                    false => wanted,
                };
                packages.insert(free.clone(), folder.clone());
                mounted.roots[index].push((Root::Package(free), there));
            };
            mount(name.clone(), &library.dir, Root::Dir);
            for (number, folder) in library.include.iter().enumerate() {
                mount(format!("{name}-include"), folder, Root::Include(number));
            }
            for (inner, folder) in &library.packages {
                mount(format!("{name}-{inner}"), folder, Root::Package(inner.clone()));
            }
            let root = &mounted.roots[index][0].0;
            own.extend(given_names[index].iter().map(|name| (name.clone(), root.clone())));
        }

        for (name, root) in self.names(&self.links, &mounted) {
            if !of_settings.contains_key(&name) {
                own.entry(name).or_insert(root);
            }
        }
        mounted.views = Views { own, of_libraries: self.views(&mounted) };
        mounted
    }

    /// Of two crates that claim a name, the one that has it in Rust wins.
    fn names(&self, links: &[Link], mounted: &Mounted) -> BTreeMap<String, Root> {
        let others = links.iter().flat_map(|link| link.names.iter().map(move |name| (name, link)));
        let all = others.chain(links.iter().map(|link| (&link.names[0], link)));
        let root = |link: &Link| Some(mounted.roots[self.index(&link.base)?][0].0.clone());
        sort::tree(all.filter_map(|(name, link)| Some((name.clone(), root(link)?))))
    }

    fn views(&self, mounted: &Mounted) -> BTreeMap<Root, View> {
        let mut views = BTreeMap::new();
        // What the libraries that depend on each one have set, which wins over its own defines.
        let mut handed_down = vec![BTreeMap::new(); self.all.len()];
        for (index, library) in self.all.iter().enumerate().rev() {
            let own =
                library.defines.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
            let defines: BTreeMap<_, _> = sort::tree(own.chain(handed_down[index].clone()));
            for below in library.links.iter().filter_map(|link| self.index(&link.base)) {
                for (name, value) in &defines {
                    let known = handed_down[below].entry(name.clone()).or_insert(value.clone());
                    known.take_if(|known| Some(&*known) != value.as_ref());
                }
            }
            let (roots, mut include) = (&mounted.roots[index], Vec::new());
            let mut names = self.names(&library.links, mounted);
            for name in [library.name.clone(), library.package.replace('-', "_")] {
                names.entry(name).or_insert(roots[0].0.clone());
            }
            for (here, there) in roots[1..].iter().chain(&roots[..1]) {
                match there {
                    Root::Package(name) if is_identifier(name) => {
                        _ = names.insert(name.clone(), here.clone())
                    }
                    _ => include.push(here.clone()),
                }
            }
            let view = View { names, include, defines };
            views.extend(roots.iter().map(|(here, _)| (here.clone(), view.clone())));
        }
        views
    }

    /// Those whose bindings the project's own can name, by a chain of crates that all have some.
    pub fn with_bindings(&self, mounted: &Mounted) -> Vec<bindings::Dependency> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut queue = std::collections::VecDeque::from([(None::<String>, &self.links)]);
        while let Some((through, links)) = queue.pop_front() {
            for link in links.iter().filter(|link| link.is_crate) {
                let Some(index) = self.index(&link.base) else { continue };
                let (library, name) = (&self.all[index], &link.names[0]);
                let Some(module) = library.module.as_ref().filter(|_| seen.insert(index)) else {
                    continue;
                };
                let path = bindings::library_path(through.as_deref(), name, module);
                queue.push_back((Some(path.clone()), &library.links));
                found.push(bindings::Dependency {
                    package: library.package.clone(),
                    path,
                    crate_name: through.is_none().then(|| name.clone()),
                    roots: mounted.roots[index].clone(),
                    defines: library.defines.clone(),
                    exports: library.exports.get().unwrap_or_default(),
                });
            }
        }
        found
    }
}
