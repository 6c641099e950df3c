//! Which build a record of the output folder belongs to.
//!
//! Builds with different inputs may share a folder, and each may remove only the artifacts of
//! sources that it would have found itself. So a record says where its sources were.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::discover::{Candidate, slashed};
use super::file_names::classify;
use super::request::{Coverage, Request};
use super::state::{Origin, State};
use crate::config::Project;
use crate::model::shader::ShaderFile;

/// The inputs of one build, as its output folder sees them.
pub struct Scope<'a> {
    request: &'a Request,
    /// With no links.
    out_dir: PathBuf,
    package_folder: Option<String>,
    /// The folders that it searches, both as written and with no links.
    folders: HashSet<PathBuf>,
    /// The [`Origin::dir`] of each input.
    dirs: HashMap<&'a Path, String>,
}

impl<'a> Scope<'a> {
    pub fn new(project: &'a Project, request: &'a Request, out_dir: &Path) -> Self {
        let out_dir = real(out_dir);
        let (mut folders, mut dirs) = (HashSet::new(), HashMap::new());
        for input in &project.inputs {
            let is_folder = input.is_dir();
            let dir = if is_folder { input } else { input.parent().unwrap_or(input) };
            let stored = dirs.entry(dir).or_insert_with(|| relative(&out_dir, dir));
            if is_folder {
                folders.extend([resolve(&out_dir, stored), real(dir)]);
            }
        }
        let package_folder = project.manifest.as_ref().map(|manifest| {
            // One folder has one package, but may have several files of settings.
            relative(
                &out_dir,
                if manifest.ends_with("Cargo.toml") { &project.base } else { manifest },
            )
        });
        Self { request, out_dir, package_folder, folders, dirs }
    }

    pub fn origin(&self, candidate: &Candidate) -> Origin {
        let dir = &candidate.roots.dir;
        Origin {
            package: self.request.package.clone(),
            package_folder: self.package_folder.clone(),
            dir: self.dirs.get(dir.as_path()).cloned().unwrap_or_default(),
            files: candidate.paths().map(|path| slashed(&path, dir)).collect(),
        }
    }

    /// Whether this build would make a shader of that origin if there still was one.
    pub fn covers(&self, origin: Option<&Origin>) -> bool {
        let Coverage { packages, workspace } = &self.request.coverage;
        // The first release kept no origins, and let each build remove all that it did not make.
        let Some(origin) = origin else {
            return !self.folders.is_empty() || !packages.is_empty() || workspace.is_some();
        };
        let is_named =
            |name: &String| packages.contains(name) || self.request.package.as_ref() == Some(name);
        let is_ours = |folder: &String| {
            let is_member = |root: &PathBuf| {
                origin.package.is_some() && is_in_workspace(&self.find(folder), root)
            };
            self.package_folder.as_ref() == Some(folder)
                || workspace.as_ref().is_some_and(is_member)
        };
        if self.request.owns_out_dir
            || origin.package.as_ref().is_some_and(is_named)
            || origin.package_folder.as_ref().is_some_and(is_ours)
        {
            return true;
        }
        let is_searched = |path: &Path| path.ancestors().any(|it| self.folders.contains(it));
        [resolve(&self.out_dir, &origin.dir), self.find(&origin.dir)].iter().any(|dir| {
            // A build of `shaders/post` leaves `post/bloom` alone for as long as its file is there.
            let mut files = origin.files.iter().map(|file| dir.join(file));
            is_searched(dir) || files.all(|file| is_searched(&file) && !file.exists())
        })
    }

    /// A file of another build's that has the candidate's name, and so the paths of its artifacts.
    pub fn namesake(&self, earlier: &Origin, candidate: &Candidate) -> Option<PathBuf> {
        if *earlier == self.origin(candidate) || self.covers(Some(earlier)) {
            return None;
        }
        let own: Vec<_> = candidate.paths().map(|path| real(&path)).collect();
        let dir = self.find(&earlier.dir);
        let mut files = earlier.files.iter().map(|file| dir.join(file));
        files.find(|file| file.is_file() && !own.contains(&real(file)))
    }

    /// `lit.vert` and `lit.frag` are one shader. A build of one of them alone takes in the stages
    /// that earlier builds put in the folder, whose artifacts it would otherwise remove.
    pub fn join_earlier_stages(&self, candidate: &mut Candidate, state: &State) -> Option<()> {
        if self.folders.contains(&candidate.roots.dir) || self.package_folder.is_some() {
            return None;
        }
        let earlier = state.get(&candidate.name)?.origin?;
        if self.find(&earlier.dir) != real(&candidate.roots.dir) {
            return None;
        }
        for name in earlier.files.iter().filter(|name| !name.contains('/')) {
            let Some((_, language, stage @ Some(_))) = classify(name) else { continue };
            let joins = candidate.files.iter().all(|(other_language, other)| {
                *other_language == language && other.stage.is_some() && other.stage != stage
            });
            if joins && candidate.roots.dir.join(name).is_file() {
                let mut path = candidate.files[0].1.path.clone();
                let folder = path.relative.rfind('/').map_or(0, |slash| slash + 1);
                path.relative.replace_range(folder.., name);
                candidate.files.push((language, ShaderFile { path, stage, entry_point: None }));
            }
        }
        candidate.sort_files();
        Some(())
    }

    /// A folder of an origin, with no links.
    fn find(&self, stored: &str) -> PathBuf {
        real(&resolve(&self.out_dir, stored))
    }
}

/// A folder with a lock file of its own is another workspace.
fn is_in_workspace(package: &Path, root: &Path) -> bool {
    let root = real(root);
    let mut between = package.ancestors().take_while(|folder| *folder != root);
    package.starts_with(&root) && between.all(|folder| !folder.join("Cargo.lock").exists())
}

/// The path with no links, as far as it exists, and spelt as other paths are on Windows.
pub fn real(path: &Path) -> PathBuf {
    let Ok(found) = path.canonicalize() else {
        let parts = path.parent().zip(path.file_name());
        return parts.map_or_else(|| path.to_owned(), |(parent, name)| real(parent).join(name));
    };
    let plain = found.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    plain.filter(|text| text.get(1..2) == Some(":")).map(PathBuf::from).unwrap_or(found)
}

/// The way from `base` to `path`, with `/`. On another drive, that is all of `path`.
fn relative(base: &Path, path: &Path) -> String {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into_owned();
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

fn resolve(base: &Path, relative: &str) -> PathBuf {
    let mut path = base.to_owned();
    for part in Path::new(relative).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            other => path.push(other),
        }
    }
    path
}
