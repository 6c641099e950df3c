//! Finding the files that may be shaders, and naming them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shader_runtime::Target;
use walkdir::{DirEntry, WalkDir};

use super::file_names::{classify, is_header, language_of_near_miss, without_extension};
use super::state::STATE_FILE;
use crate::config::{FileConfig, Project};
use crate::model::diagnostic::{Diagnostic, Error, Level};
use crate::model::problem::Problem;
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::{Root, Roots, SourcePath};
use crate::sort::Sort;

/// The files that have one name. Which of them hold an entry point is not known yet.
#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    pub roots: Arc<Roots>,
    pub files: Vec<(Language, ShaderFile)>,
    /// A file that takes the same name, in another case or from another folder.
    pub rival: Option<PathBuf>,
    /// The name that its files have, and so its settings, where they are only some of those.
    pub parted_from: Option<String>,
    /// Whether it is one file whose name is a header's, or only nearly a shader's.
    pub is_near_miss: bool,
}

impl Candidate {
    pub fn new(name: String, roots: Arc<Roots>, files: Vec<(Language, ShaderFile)>) -> Self {
        Self { name, roots, files, rival: None, parted_from: None, is_near_miss: false }
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|(_, file)| self.roots.resolve(&file.path))
    }

    pub fn sort_files(&mut self) {
        self.files.order_by(|(_, a), (_, b)| (a.stage, &a.path).cmp(&(b.stage, &b.path)));
    }
}

pub struct Discovered {
    /// In the order of their names, which loose folders can repeat.
    pub candidates: Vec<Candidate>,
    /// Files whose names are nearly those of shaders, one in each.
    pub near_misses: Vec<Candidate>,
    /// Of a library, the files such as `sun.h`, one in each. Their language is not known yet.
    pub headers: Vec<Candidate>,
    /// What cannot be listed.
    pub diagnostics: Vec<Diagnostic>,
    /// Those that were listed, other than the output folder.
    pub folders: Vec<PathBuf>,
}

pub fn discover(project: &Project, out_dir: Option<&Path>) -> Result<Discovered, Error> {
    let mut found = Found {
        project,
        candidates: BTreeMap::new(),
        near_misses: Vec::new(),
        headers: Vec::new(),
        dirs: Vec::new(),
        folders: Vec::new(),
    };
    let mut diagnostics = Vec::new();
    for input in &project.inputs {
        let metadata = input.metadata().map_err(|error| missing(project, input, &error))?;

        let dir = if metadata.is_dir() { input } else { input.parent().unwrap_or(input) };
        let roots = Arc::new(project.roots(dir));
        if metadata.is_dir() {
            found.walk(&roots, out_dir, &mut diagnostics);
        } else if !found.add(input, &roots)? {
            let problem = Problem::new(format!("{} is not a shader source", input.display()));
            let known = ".wgsl, .wesl, .hlsl, .spv, or a stage such as .vert, .frag.glsl or .comp, unless `files` in the settings gives its language";
            return Err(problem.help(format!("the name of one ends in {known}")).into());
        }
    }

    let mut candidates: Vec<_> = found.candidates.into_values().collect();
    let mut by_folded_name = HashMap::with_capacity(candidates.len());
    for index in 0..candidates.len() {
        candidates[index].sort_files();
        if let Some(twin) = by_folded_name.insert(candidates[index].name.to_lowercase(), index)
            && candidates[twin].name != candidates[index].name
        {
            let Candidate { roots, files, .. } = &candidates[twin];
            candidates[index].rival = Some(roots.resolve(&files[0].1.path));
        }
    }
    let mut near_misses = found.near_misses;
    near_misses.order_by(|a, b| (&a.name, &a.roots.dir).cmp(&(&b.name, &b.roots.dir)));
    near_misses.dedup_by(|a, b| a.paths().eq(b.paths()));
    let mut headers = found.headers;
    headers.order_by(|a, b| a.files[0].1.path.cmp(&b.files[0].1.path));
    Ok(Discovered { candidates, near_misses, headers, diagnostics, folders: found.folders })
}

fn missing(project: &Project, input: &Path, error: &std::io::Error) -> Error {
    if project.manifest.is_none() {
        return Error::io("read", input, error);
    }
    Problem::new(format!("cannot read the folder of shaders, {}: {error}", input.display()))
        .help("make it, or name another with `dir` in the settings")
        .into()
}

struct Found<'a> {
    project: &'a Project,
    candidates: BTreeMap<(String, usize), Candidate>,
    near_misses: Vec<Candidate>,
    headers: Vec<Candidate>,
    /// Loose files may come from several, each with its own candidates.
    dirs: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Found<'_> {
    fn walk(
        &mut self,
        roots: &Arc<Roots>,
        out_dir: Option<&Path>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let project = self.project;
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let is_excluded = |path: &Path| project.excludes(&slashed(path, &roots.dir));
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            let is_output = || {
                let is_out_dir =
                    |above: &Path| Some(above) == out_dir || above.join(STATE_FILE).exists();
                let is_target = entry.file_name().to_str().and_then(Target::from_name).is_some();
                (is_target && path.parent().is_some_and(is_out_dir))
                    || path.join("CACHEDIR.TAG").exists()
            };
            let is_skipped_folder =
                entry.file_type().is_dir() && (is_excluded(path) || is_output());
            !(is_hidden(path) || is_skipped_folder)
        };
        self.folders.push(roots.dir.clone());
        for entry in WalkDir::new(&roots.dir)
            .follow_links(true)
            .min_depth(1)
            .into_iter()
            .filter_entry(is_wanted)
        {
            let problem = match entry {
                Ok(entry) if entry.file_type().is_file() => self.add(entry.path(), roots).err(),
                Ok(entry) => {
                    let is_own = out_dir.is_some_and(|it| entry.path().starts_with(it));
                    self.folders
                        .extend((entry.file_type().is_dir() && !is_own).then(|| entry.into_path()));
                    None
                }
                // All that lies behind a loop of links has been found already.
                Err(error) if error.loop_ancestor().is_some() => None,
                Err(error) => {
                    let path = error.path().unwrap_or(&roots.dir);
                    let is_source =
                        classify(&path.file_name().unwrap_or_default().to_string_lossy()).is_some();
                    let matters =
                        (is_source || !path.is_symlink()) && !is_hidden(path) && !is_excluded(path);
                    let cause =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    let kind = if path.is_symlink() { "the symbolic link " } else { "" };
                    matters.then(|| {
                        Problem::new(format!("cannot read {kind}{}: {cause}", path.display()))
                    })
                }
            };
            diagnostics.extend(problem.map(|problem| Diagnostic::unplaced(Level::Error, problem)));
        }
    }

    /// Returns whether the file's name is a source's.
    fn add(&mut self, path: &Path, roots: &Arc<Roots>) -> Result<bool, Problem> {
        let relative = slashed(path, &roots.dir);
        let by_name = classify(&relative);
        if self.project.excludes(&relative) {
            return Ok(by_name.is_some());
        }
        let FileConfig { language, stage, entry_point } = self.project.describe_file(&relative)?;
        // A compiled file is never text, whatever a glob that is meant for its source says.
        let language = language.filter(|_| by_name.is_none_or(|(_, it, _)| it != Language::Spirv));
        let Some(language) = language.or(by_name.map(|(_, language, _)| language)) else {
            let path = self.source_path(path, &relative, roots);
            let alone = |name: &str, language| {
                let file = ShaderFile { path: path.clone(), stage: None, entry_point: None };
                let candidate = Candidate::new(name.into(), roots.clone(), vec![(language, file)]);
                Candidate { is_near_miss: true, ..candidate }
            };
            self.near_misses
                .extend(language_of_near_miss(&relative).map(|it| alone(&relative, it)));
            if self.project.is_library() && is_header(&relative) {
                self.headers.push(alone(without_extension(&relative), Language::Glsl));
            }
            return Ok(false);
        };
        let (name, named_stage) =
            by_name.map_or((without_extension(&relative), None), |it| (it.0, it.2));
        let (stage, entry_point) = (stage.or(named_stage), entry_point.filter(|it| it != "main"));
        if entry_point.is_some() && language == Language::Glsl {
            let message = format!(
                "`files` gives {relative} an `entry-point`, but in GLSL that is always `main`"
            );
            return Err(Problem::new(message));
        }
        if self.project.excludes(name)
            || (language == Language::Wgsl && self.project.wesl_leaves_out(path))
        {
            return Ok(true);
        }
        if path.strip_prefix(&roots.dir).is_ok_and(|path| path.to_str().is_none()) {
            return Err(Problem::new(format!("the name of {} is not UTF-8", path.display())));
        }
        let file = (
            language,
            ShaderFile { path: self.source_path(path, &relative, roots), stage, entry_point },
        );
        if !self.dirs.contains(&roots.dir) {
            self.dirs.push(roots.dir.clone());
        }
        let dir = self.dirs.iter().position(|dir| *dir == roots.dir).unwrap_or(0);
        let new = || Candidate::new(name.to_owned(), roots.clone(), Vec::new());
        let candidate = self.candidates.entry((name.to_owned(), dir)).or_insert_with(new);
        if !candidate.files.contains(&file) {
            candidate.files.push(file);
        }
        Ok(true)
    }

    /// A file in a named package belongs to it, so that it is one module however it is reached.
    fn source_path(&self, path: &Path, relative: &str, roots: &Roots) -> SourcePath {
        let is_loose = self.project.manifest.is_none();
        let packages = roots.packages.iter().filter(|(_, folder)| {
            path.starts_with(folder) && (is_loose || folder.starts_with(&roots.dir))
        });
        match packages.max_by_key(|(_, folder)| folder.as_os_str().len()) {
            Some((name, folder)) => {
                SourcePath::new(Root::Package(name.clone()), slashed(path, folder))
            }
            None => SourcePath::new(Root::Dir, relative),
        }
    }
}

pub fn slashed(path: &Path, root: &Path) -> String {
    let relative = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    relative.replace(std::path::MAIN_SEPARATOR, "/")
}
