//! From a path to the file and the declaration that it names.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::module::{Module, Name, Reference, Referent};
use super::scanned::Scanned;
use crate::front::misspelt;
use crate::front::wgsl::limits::{MAX_IMPORT_DEPTH, check_token_count};
use crate::front::wgsl::linked::{self, File};
use crate::front::wgsl::outline;
use crate::front::wgsl::syntax::path::{ModulePath, Start};
use crate::front::wgsl::text::Origin;
use crate::front::wgsl::tokens::{Kind, Tokens};
use crate::model::problem::Problem;
use crate::model::settings::Value;
use crate::model::source::{Place, Source, SourcePath};
use crate::sort::Sort;
use crate::unit::Input;

const EXTENSIONS: [&str; 4] = ["wesl", "wgsl", "WESL", "WGSL"];

/// The name of the file that holds what is imported from a package itself.
const PACKAGE_FILE: &str = "package";

/// An item of one of the files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub file: usize,
    pub item: usize,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Item(Id),
    /// `constants::NAME`.
    Define(&'a Value),
}

/// The files that one shader has reached. Its own is the first.
pub struct Resolver<'a> {
    pub input: &'a Input<'a>,
    pub files: Vec<File>,
    /// One for each of `files`.
    pub modules: Vec<Arc<Module>>,
    pub warnings: Vec<Problem>,
    /// Set when a `constants::NAME` has had no value.
    pub lacks_define: Cell<bool>,
    /// By path, less the extension.
    by_stem: HashMap<SourcePath, usize>,
    imports: HashMap<(usize, usize), Target<'a>>,
    /// Of all `files`.
    token_count: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(input: &'a Input<'a>, source: &Arc<Source>) -> Result<Self, Problem> {
        let mut resolver = Self {
            input,
            files: Vec::new(),
            modules: Vec::new(),
            warnings: Vec::new(),
            lacks_define: Cell::new(false),
            by_stem: HashMap::new(),
            imports: HashMap::new(),
            token_count: 0,
        };
        resolver.add(input.file.path.clone(), source.clone(), None)?;
        Ok(resolver)
    }

    pub fn tokens(&self, file: usize) -> Tokens<'_> {
        Tokens { text: self.files[file].source.text(), list: &self.modules[file].tokens }
    }

    pub fn place(&self, origin: Origin) -> Place {
        self.files[origin.file as usize].path.at(origin.span())
    }

    pub fn origin(&self, file: usize, reference: &Reference) -> Origin {
        let bytes = self.tokens(file).bytes(reference.tokens.clone());
        Origin { file: file as u32, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn reference(&mut self, file: usize, reference: &Reference) -> Result<Target<'a>, Problem> {
        match &reference.to {
            Referent::Name(Name::Item(item)) => Ok(Target::Item(Id { file, item: *item })),
            Referent::Name(Name::Import(import)) => self.import(file, *import),
            Referent::Path(path, via) => {
                let used_at = self.origin(file, reference);
                let import =
                    via.map(|via| Origin::new(file, self.modules[file].imports[via].token));
                self.path(path, import.unwrap_or(used_at), used_at, 0)
            }
        }
    }

    pub fn import(&mut self, file: usize, import: usize) -> Result<Target<'a>, Problem> {
        if let Some(known) = self.imports.get(&(file, import)) {
            return Ok(*known);
        }
        let target = self.follow(file, import, 0)?;
        self.imports.insert((file, import), target);
        Ok(target)
    }

    fn follow(&mut self, file: usize, import: usize, hops: usize) -> Result<Target<'a>, Problem> {
        let module = self.modules[file].clone();
        let origin = Origin::new(file, module.imports[import].token);
        self.path(&module.imports[import].path, origin, origin, hops)
    }

    /// `hops` counts the `@publish` imports that have led here.
    fn path(
        &mut self,
        path: &ModulePath,
        imported_at: Origin,
        used_at: Origin,
        hops: usize,
    ) -> Result<Target<'a>, Problem> {
        let fail = |this: &Self, message| Problem::new(message).at(this.place(used_at));
        let Some((name, parent)) = path.split_last() else {
            return Err(fail(self, format!("`{path}` is a package, and no declaration")));
        };
        if is_constants(path) && parent.components.is_empty() {
            return self.define(name, used_at);
        }
        let file = self.load(&parent, imported_at)?;
        let module = &self.modules[file];
        let shown = || self.input.reader.display(&self.files[file].path);
        match module.names.get(name).copied() {
            Some(Name::Item(item)) => Ok(Target::Item(Id { file, item })),
            Some(Name::Import(import)) => {
                let there = self.place(Origin::new(file, module.imports[import].token));
                if hops > MAX_IMPORT_DEPTH || there == self.place(used_at) {
                    let message =
                        format!("`{name}` is imported in a cycle, and no file declares it");
                    Err(fail(self, message).label(there, "imported again here"))
                } else if module.imports[import].public {
                    self.follow(file, import, hops + 1)
                } else {
                    Err(fail(self, format!("{} only imports `{name}` itself", shown()))
                        .label(there, "imported here")
                        .help("import it from the file that declares it, or mark that import `@publish`"))
                }
            }
            None => {
                let mut known: Vec<_> = module.names.keys().map(String::as_str).collect();
                known.order();
                let problem = fail(self, format!("{} declares no `{name}`", shown()));
                Err(if self.is_switched_off(file, name) {
                    problem.note("the name is there, but an `@if` that is off leaves it out")
                } else {
                    problem.suggest(name, known)
                })
            }
        }
    }

    /// The tokens of a file before `@if` has dropped any.
    fn all_tokens(&self, file: usize) -> Tokens<'_> {
        let source = &self.files[file].source;
        Scanned::unchecked(source).map_or(self.tokens(file), |scanned| scanned.tokens(source))
    }

    fn is_switched_off(&self, file: usize, name: &str) -> bool {
        let has_name = |tokens: Tokens| {
            (0..tokens.list.len()).filter(|at| tokens.text_of(*at) == name).count()
        };
        has_name(self.all_tokens(file)) > has_name(self.tokens(file))
    }

    /// The names that paths in the code of the shader's own file start with, in any variant.
    pub fn path_prefixes(&self) -> HashSet<String> {
        let tokens = self.all_tokens(0);
        let (mut prefixes, mut at) = (HashSet::new(), 0);
        while let Some(kind) = tokens.kind(at) {
            if kind == Kind::Word && tokens.text_of(at) == "import" {
                at = outline::item_end(tokens, at);
                continue;
            }
            if kind == Kind::Operator && tokens.text_of(at) == "::" {
                prefixes.insert(tokens.text_of(at.wrapping_sub(1)).to_owned());
            }
            at += 1;
        }
        prefixes
    }

    /// Warns of each condition that asks for a name near that of a define which no file mentions.
    pub fn warn_of_misspelt_flags(&mut self) {
        let defines = self.input.defines;
        let mut asked = BTreeMap::new();
        for (index, file) in self.files.iter().enumerate() {
            let scanned = Scanned::unchecked(&file.source).ok();
            let branches = scanned.and_then(|it| it.memo.branches(self.all_tokens(index)).ok());
            let flags = branches.into_iter().flat_map(|it| &it.flags);
            let is_unset = |flag: &str| self.input.define(&file.path, flag) == Ok(None);
            for (flag, bytes) in flags.filter(|(flag, _)| is_unset(flag)) {
                asked.entry(flag).or_insert_with(|| file.path.at(bytes.clone()));
            }
        }
        let is_unused = |name: &str| {
            let mut files = (0..self.files.len()).map(|file| self.all_tokens(file));
            !files.any(|tokens| (0..tokens.list.len()).any(|at| tokens.text_of(at) == name))
        };
        let names = || defines.keys().map(String::as_str);
        let warnings = asked.into_iter().filter_map(|(flag, place)| {
            Some(misspelt::define(flag, names(), is_unused)?.at(place))
        });
        let warnings: Vec<_> = warnings.collect();
        self.warnings.extend(warnings);
    }

    fn define(&self, name: &str, used_at: Origin) -> Result<Target<'a>, Problem> {
        let (defines, place) = (self.input.defines, self.place(used_at));
        let value = self.input.define(&place.file, name).map_err(|it| it.at(place))?;
        value.map(Target::Define).ok_or_else(|| {
            self.lacks_define.set(true);
            Problem::new(format!("`constants::{name}` has no value"))
                .at(self.place(used_at))
                .help(format!(
                    "set `{name}` under `defines` or `variants`, or with `-D {name}=VALUE`"
                ))
                .suggest(name, defines.keys().map(String::as_str))
        })
    }

    /// Whether an import that names no declaration of this variant is right all the same: it names
    /// a module, or something that other variants have.
    pub fn is_sound(&mut self, path: &ModulePath, at: Origin) -> Result<bool, Problem> {
        let Some((name, parent)) = path.split_last() else { return Ok(true) };
        if self.find(path, at)?.is_some() {
            return Ok(true);
        }
        let parent = self.find(&parent, at)?;
        Ok(parent.is_some_and(|file| {
            self.modules[file].names.contains_key(name) || self.is_switched_off(file, name)
        }))
    }

    /// Whether the shader's own file knows the package that `path` starts in.
    pub fn knows_package(&self, path: &ModulePath) -> bool {
        match &path.start {
            Start::Package(name) => {
                self.input.reader.roots.package(&self.files[0].path.root, name).is_some()
            }
            _ => true,
        }
    }

    fn load(&mut self, path: &ModulePath, at: Origin) -> Result<usize, Problem> {
        if let Some(file) = self.find(path, at)? {
            return Ok(file);
        }
        let stem = self.input.reader.display(&self.stem(path, at)?);
        let message =
            format!("cannot find the module `{path}`: there is no {stem}.wesl or {stem}.wgsl");
        Err(Problem::new(message).at(self.place(at)))
    }

    fn find(&mut self, path: &ModulePath, at: Origin) -> Result<Option<usize>, Problem> {
        let stem = self.stem(path, at)?;
        if let Some(known) = self.by_stem.get(&stem) {
            return Ok(Some(*known));
        }
        for extension in EXTENSIONS {
            let path = SourcePath::new(stem.root.clone(), format!("{}.{extension}", stem.relative));
            let source = self.input.reader.text(&path).map_err(|it| self.imported(it, at))?;
            if let Some(source) = source {
                let file = self.add(path, source, Some(at)).map_err(|it| self.imported(it, at))?;
                self.by_stem.insert(stem, file);
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// Adds the way to a file that could not be loaded.
    fn imported(&self, mut problem: Problem, at: Origin) -> Problem {
        let place = self.place(at);
        if problem.labels.is_empty() {
            return problem.at(place);
        }
        problem.imported_by = linked::imported_by(&self.files, &place.file);
        problem.imported_by.insert(0, place);
        problem
    }

    /// The file of the module `path`, as the file of `at` names it, less the extension.
    fn stem(&self, path: &ModulePath, at: Origin) -> Result<SourcePath, Problem> {
        let importer = &self.files[at.file as usize].path;
        let (root, components) = match &path.start {
            Start::Package(name) => {
                let root = self.input.reader.roots.package(&importer.root, name);
                (root.ok_or_else(|| self.no_package(name, at))?, path.components.clone())
            }
            Start::Root => (importer.root.clone(), path.components.clone()),
            Start::Up(levels) => {
                let own = stem_of(importer).relative;
                let mut module: Vec<_> = own.split('/').map(str::to_owned).collect();
                if own.trim_start_matches("../") == PACKAGE_FILE {
                    module.pop();
                }
                for _ in 0..*levels {
                    if module.pop_if(|last| last != "..").is_none() {
                        module.push("..".to_owned());
                    }
                }
                (importer.root.clone(), [&module[..], &path.components].concat())
            }
        };
        let mut relative = components.join("/");
        if components.last().is_none_or(|last| last == "..") {
            relative = [&components[..], &[PACKAGE_FILE.to_owned()]].concat().join("/");
        }
        Ok(SourcePath::new(root, relative))
    }

    fn no_package(&self, name: &str, at: Origin) -> Problem {
        let place = self.place(at);
        let known = self.input.reader.roots.names(&place.file.root).map(|(name, _)| name);
        Problem::new(format!("there is no package `{name}`"))
            .at(place.clone())
            .help(format!("for a file among your own shaders, write `package::{name}`"))
            .help("for a crate, list it under `[dependencies]`; `cargo shader init --lib` makes one a library")
            .help(format!("for another folder, set `packages.{name}` or `--package-dir {name}=DIR`"))
            .suggest(name, known)
    }

    fn add(
        &mut self,
        path: SourcePath,
        source: Arc<Source>,
        imported_at: Option<Origin>,
    ) -> Result<usize, Problem> {
        // The shader's own file may be imported, and two packages may lead to one file.
        let known = self.files.iter().position(|file| Arc::ptr_eq(&file.source, &source));
        let index = known.unwrap_or(self.files.len());
        if known.is_none() {
            let chain = std::iter::successors(imported_at, |origin| {
                self.files[origin.file as usize].imported_at
            });
            if chain.count() > MAX_IMPORT_DEPTH {
                let message =
                    format!("imports are nested past the limit of {MAX_IMPORT_DEPTH} files");
                return Err(Problem::new(message));
            }
            let module = self.read(&path, &source, imported_at.is_some())?;
            self.modules.push(module);
            self.files.push(File { path, source, imported_at });
        }

        Ok(index)
    }

    fn read(
        &mut self,
        path: &SourcePath,
        source: &Source,
        is_imported: bool,
    ) -> Result<Arc<Module>, Problem> {
        let scanned = Scanned::of(source, path)?;
        let (memo, tokens) = (&scanned.memo, scanned.tokens(source));
        self.token_count += tokens.list.len();
        check_token_count(self.token_count)?;
        let branches = memo.branches(tokens).map_err(|fault| fault.in_file(path))?;
        // naga checks what it is given, which is all of a shader's own file unless that has an `@if`.
        if is_imported || !branches.is_empty() {
            memo.check_syntax(tokens).map_err(|fault| fault.in_file(path))?;
        }
        let mut on = HashSet::new();
        for (flag, span) in &branches.flags {
            let value = self.input.define(path, flag).map_err(|it| it.at(path.at(span.clone())))?;
            on.extend((value == Some(&Value::Bool(true))).then_some(flag.as_str()));
            if let Some(value) = value.filter(|value| !matches!(value, Value::Bool(_))) {
                let message =
                    format!("`{flag}` is {value} and no boolean, so `@if` takes it as off");
                self.warnings.push(Problem::new(message).at(path.at(span.clone())));
            }
        }
        memo.module(tokens, &on).map_err(|fault| fault.in_file(path))
    }
}

pub fn is_constants(path: &ModulePath) -> bool {
    matches!(&path.start, Start::Package(name) if name == "constants")
}

pub fn stem_of(path: &SourcePath) -> SourcePath {
    let stem = path.relative.rsplit_once('.').map_or(path.relative.as_str(), |(stem, _)| stem);
    SourcePath::new(path.root.clone(), stem)
}
