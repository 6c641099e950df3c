//! Which folders to watch, and which of their events matter.
//!
//! Only real folders are watched, each once, however many paths lead to them. Systems differ in
//! whether a watch follows links, and in which of two paths to one folder they report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use shader_build::session::Project;
use shader_build::session::plumbing::classify;

use super::links::{Key, Resolver, is_visible};
use super::scope::Scope;
use crate::workspace::Member;

/// Why a path matters.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    Source,
    Manifest,
    Rust,
    /// A folder or link on the way to some of the others, which may have come, gone or been renamed.
    Folder,
    /// The same, on the way to a manifest.
    PackageFolder,
}

/// Each set of keys has a path both as the build names it, for the poller, and as it really is.
#[derive(Default)]
pub struct Watched {
    /// Editors save by renaming, so only folders are watched. `true` takes in those below.
    pub folders: BTreeMap<PathBuf, bool>,
    /// The links on the way that lie in none of these folders.
    pub far_links: BTreeSet<PathBuf>,
    /// As the build names them: the files that matter wherever they are.
    pub known_files: Vec<PathBuf>,
    /// As the build names them: the folders in which a new file may matter.
    pub trees: Vec<PathBuf>,
    shader_dirs: HashSet<Key>,
    rust_dirs: HashSet<Key>,
    out_dirs: HashSet<Key>,
    manifests: HashSet<Key>,
    /// Each with the build's names for it.
    sources: HashMap<Key, Vec<PathBuf>>,
    ways: HashMap<Key, Interest>,
    /// Their settings may make sources of files with any name.
    projects: Vec<Project>,
}

impl Watched {
    pub fn new<'a>(scope: &'a Scope, probed: impl Iterator<Item = &'a PathBuf>) -> Self {
        let (mut watched, mut resolver) = (Self::default(), Resolver::default());
        let (mut files, mut trees) = (Vec::new(), BTreeSet::new());
        for manifest in &scope.manifests {
            let real = resolver.file(manifest);
            watched.manifests.extend([manifest, &real].map(|it| Key::of(it)));
            watched.known_files.push(manifest.clone());
            files.push(real);
        }
        for path in files.iter().chain(&resolver.links) {
            watched.add_way(path, Interest::PackageFolder);
        }
        for dir in &scope.rust_dirs {
            let real = resolver.trees(dir);
            watched.rust_dirs.extend(real.iter().chain([dir]).map(|it| Key::of(it)));
            watched.trees.push(dir.clone());
            trees.extend(real);
        }
        let mut sources: Vec<_> = probed.collect();
        for Member { project, out_dir, .. } in &scope.members {
            watched.projects.push(project.clone());
            watched
                .out_dirs
                .extend([out_dir, &Resolver::default().folder(out_dir)].map(|it| Key::of(it)));
            for input in &project.inputs {
                if input.is_file() {
                    sources.push(input);
                    continue;
                }
                let real = resolver.trees(input);
                watched.shader_dirs.extend(real.iter().chain([input]).map(|it| Key::of(it)));
                watched.trees.push(input.clone());
                trees.extend(real);
            }
            let imported = project.include.iter().chain(project.packages.values());
            trees.extend(imported.map(|dir| resolver.folder(dir)));
        }
        for source in sources {
            let real = resolver.file(source);
            watched.add_source(source, source);
            if real != *source {
                watched.add_source(&real, source);
            }
            watched.known_files.push(source.clone());
            files.push(real);
        }
        watched.choose_folders(&files, &trees, resolver.links);
        watched
    }

    fn add_source(&mut self, path: &Path, name: &Path) {
        self.sources.entry(Key::of(path)).or_default().push(name.to_owned());
    }

    fn add_way(&mut self, path: &Path, interest: Interest) {
        for key in path.ancestors().map(Key::of) {
            if self.ways.contains_key(&key) {
                break;
            }
            self.ways.insert(key, interest);
        }
    }

    fn choose_folders(
        &mut self,
        files: &[PathBuf],
        trees: &BTreeSet<PathBuf>,
        links: BTreeSet<PathBuf>,
    ) {
        let is_in_tree =
            |folder: &Path| folder.ancestors().any(|it| trees.contains(it) && it.is_dir());
        // The folder above hears of a path that is removed, or made again.
        let parents: BTreeSet<_> = files.iter().chain(trees).filter_map(|it| it.parent()).collect();
        for parent in parents {
            self.add_way(parent, Interest::Folder);
            let nearest = parent.ancestors().find(|folder| folder.is_dir());
            self.folders
                .extend(nearest.filter(|it| !is_in_tree(it)).map(|it| (it.to_owned(), false)));
        }
        let roots = trees.iter().filter(|it| it.is_dir() && !it.parent().is_some_and(is_in_tree));
        self.folders.extend(roots.map(|tree| (tree.clone(), true)));
        for path in trees.iter().chain(&links).chain(&self.trees.clone()) {
            self.add_way(path, Interest::Folder);
        }
        let is_heard = |folder: &Path| self.folders.contains_key(folder) || is_in_tree(folder);
        self.far_links =
            links.into_iter().filter(|it| !it.parent().is_some_and(is_heard)).collect();
    }

    /// The paths by which the build reads the file at `path`.
    pub fn names(&self, path: &Path) -> &[PathBuf] {
        self.sources.get(&Key::of(path)).map_or(&[], Vec::as_slice)
    }

    pub fn interest(&self, path: &Path) -> Option<Interest> {
        let key = Key::of(path);
        let is_new_folder = || {
            let is_in_tree =
                self.is_in(&self.shader_dirs, &key) || self.is_in(&self.rust_dirs, &key);
            is_in_tree && (path.is_dir() || path.is_symlink())
        };
        self.file_interest(path)
            .or_else(|| self.ways.get(&key).copied())
            .or_else(|| is_new_folder().then_some(Interest::Folder))
    }

    pub fn file_interest(&self, path: &Path) -> Option<Interest> {
        let (name, key) = (path.file_name()?.to_string_lossy(), Key::of(path));
        let is_source =
            || classify(&name).is_some() || self.projects.iter().any(|it| it.may_add_file(&name));
        if self.manifests.contains(&key) {
            Some(Interest::Manifest)
        } else if self.sources.contains_key(&key)
            || (is_source() && self.is_in(&self.shader_dirs, &key))
        {
            Some(Interest::Source)
        } else {
            (name.ends_with(".rs") && self.is_in(&self.rust_dirs, &key)).then_some(Interest::Rust)
        }
    }

    /// Whether one of `dirs` holds `path`, which is neither hidden nor our own output.
    fn is_in(&self, dirs: &HashSet<Key>, path: &Key) -> bool {
        dirs.iter().any(|dir| {
            let is_output = |out: &Key| out.under(dir).is_some() && path.under(out).is_some();
            path.under(dir).is_some_and(is_visible) && !self.out_dirs.iter().any(is_output)
        })
    }
}
