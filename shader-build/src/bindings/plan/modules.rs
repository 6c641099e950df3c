//! The tree of Rust modules: one for each shader, and for each file that declares a type.

use std::collections::{BTreeMap, HashMap};

use crate::bindings::ident::{Scope, ident};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::shader::Shader;
use crate::model::source::{Root, SourcePath};

/// The submodule that holds our own items. No WGSL name starts with two underscores.
pub const GENERATED: &str = "__generated";

/// The types of [`GENERATED`] that have fixed names, and those of the prelude that it uses.
const OUR_TYPES: &[&str] = &["E", "From", "Option", "Overrides", "Shader", "Variant", "Vec"];

/// Endings that are no part of a module's name.
const EXTENSIONS: &[&str] = &[
    "comp", "frag", "fxh", "geom", "glsl", "h", "hlsl", "hlsli", "inc", "mesh", "rahit", "rcall",
    "rchit", "rgen", "rint", "rmiss", "slang", "spv", "task", "tesc", "tese", "vert", "wesl",
    "wgsl",
];

pub type ModuleId = usize;

pub struct Module {
    pub ident: String,
    /// The file or folder that it stands for, less extensions.
    pub name: String,
    pub parent: ModuleId,
    pub depth: usize,
    pub children: BTreeMap<String, ModuleId>,
    /// The user's own types and modules.
    pub types: Scope,
    /// The types in [`GENERATED`].
    pub our_types: Scope,
    /// Whether it stands for a shape of its parent, and for no file.
    pub is_shape: bool,
    /// The file that first asked for it.
    file: Option<SourcePath>,
}

pub struct Modules {
    pub all: Vec<Module>,
    by_file: HashMap<SourcePath, ModuleId>,
}

impl Module {
    fn new(ident: String, name: String, parent: ModuleId, depth: usize) -> Self {
        let (types, our_types) = (Scope::with(&[GENERATED]), Scope::with(OUR_TYPES));
        let (children, is_shape) = (BTreeMap::new(), false);
        Self { ident, name, parent, depth, children, types, our_types, is_shape, file: None }
    }
}

impl Modules {
    pub const ROOT: ModuleId = 0;

    pub fn new() -> Self {
        let root = Module::new(String::new(), String::new(), Self::ROOT, 0);
        Self { all: vec![root], by_file: HashMap::new() }
    }

    /// Makes the modules of `shader` and of the files that declare its types, and gives its own.
    pub fn add(&mut self, shader: &Shader) -> Result<ModuleId, Problem> {
        let module = self.insert(shader.name.split('/'), &shader.files[0].path)?;
        self.by_file.extend(shader.files.iter().map(|file| (file.path.clone(), module)));
        self.add_files(&shader.interface).map(|()| module)
    }

    /// A module for one shape of the shader whose module is `parent`.
    pub fn add_shape(&mut self, parent: ModuleId, ident: String) -> ModuleId {
        let (id, ident) = (self.all.len(), self.all[parent].types.claim(ident));
        let (name, depth) = (self.all[parent].name.clone(), self.all[parent].depth + 1);
        self.all.push(Module { is_shape: true, ..Module::new(ident.clone(), name, parent, depth) });
        self.all[parent].children.insert(ident, id);
        id
    }

    /// Makes the modules of the files that declare the types of `interface`.
    pub fn add_files(&mut self, interface: &Interface) -> Result<(), Problem> {
        let inputs = interface.entry_points.iter().flat_map(|entry| &entry.inputs);
        let shared = interface.resources.iter().filter(|resource| resource.shared_group);
        let declarations = (interface.structs.iter().map(|it| &it.declaration))
            .chain(inputs.filter_map(|inputs| inputs.structure.as_ref()))
            .chain(shared.map(|resource| &resource.declaration));
        for file in declarations.map(|declaration| &declaration.place.file) {
            self.add_file(file)?;
        }
        Ok(())
    }

    pub fn add_file(&mut self, file: &SourcePath) -> Result<ModuleId, Problem> {
        if !self.by_file.contains_key(file) {
            let module = self.insert(segments(file), file)?;
            self.by_file.insert(file.clone(), module);
        }
        Ok(self.of(file))
    }

    /// The module of a file that [`add`](Self::add) has seen.
    pub fn of(&self, file: &SourcePath) -> ModuleId {
        self.by_file[file]
    }

    fn insert<'a>(
        &mut self,
        segments: impl Iterator<Item = &'a str>,
        file: &SourcePath,
    ) -> Result<ModuleId, Problem> {
        let mut id = Self::ROOT;
        for segment in segments {
            let (parent, next) = (&self.all[id], self.all.len());
            let name = if id == Self::ROOT { "" } else { "/" };
            let name = format!("{}{name}{segment}", parent.name);
            let ident = if segment == GENERATED { format!("{segment}_") } else { ident(segment) };
            id = match parent.children.get(&ident) {
                Some(&known) if self.all[known].name == name => known,
                Some(&known) => return Err(self.collision(known, &name, file)),
                None if parent.types.contains(&ident) => {
                    let message =
                        format!("`{name}` would be a Rust module with the name of a type");
                    return Err(Problem::new(message).at(file.at(0..0)).help("rename one of them"));
                }
                None => {
                    let mut module = Module::new(ident.clone(), name, id, parent.depth + 1);
                    module.file = Some(file.clone());
                    self.all.push(module);
                    self.all[id].types.claim(ident.clone());
                    self.all[id].children.insert(ident, next);
                    next
                }
            };
        }
        Ok(id)
    }

    fn collision(&self, known: ModuleId, name: &str, file: &SourcePath) -> Problem {
        let other = &self.all[known];
        let path = self.path(Self::ROOT, known, "");
        let path = path.trim_end_matches("::");
        Problem::new(format!(
            "`{name}` and `{}` would both be the Rust module `{path}`",
            other.name
        ))
        .at(file.at(0..0))
        .label(other.file.as_ref().map(|file| file.at(0..0)), "the other one")
        .help("rename one of them")
    }

    /// The path from `from` to the item `name` of `to`.
    pub fn path(&self, mut from: ModuleId, mut to: ModuleId, name: &str) -> String {
        let (mut up, mut down) = (String::new(), name.to_owned());
        while from != to {
            if self.all[from].depth >= self.all[to].depth {
                up.push_str("super::");
                from = self.all[from].parent;
            } else {
                down = format!("{}::{down}", self.all[to].ident);
                to = self.all[to].parent;
            }
        }
        up + &down
    }
}

/// A package's files stand under its name, and those of include folders under `include`.
fn segments(file: &SourcePath) -> impl Iterator<Item = &str> {
    let root = match &file.root {
        Root::Dir => None,
        Root::Include(_) => Some("include"),
        Root::Package(name) => Some(name.as_str()),
    };
    let mut path = file.relative.as_str();
    while let Some((stem, extension)) = path.rsplit_once('.')
        && EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        && !stem.is_empty()
        && !stem.ends_with('/')
    {
        path = stem;
    }
    root.into_iter().chain(path.split('/').filter(|segment| !matches!(*segment, "" | "." | "..")))
}
