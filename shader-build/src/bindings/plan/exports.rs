//! The Rust types that a library offers, by which the crates that depend on it know them again.
//!
//! Each crate plans the types of all that its shaders import, also from a library. One that the
//! library has too is then not written, but re-exported.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shader_runtime::Stages;

use crate::model::interface::{Declaration, Interface, Type, Varying};
use crate::model::problem::Problem;
use crate::model::settings::Defines;
use crate::model::shader::Shader;
use crate::model::source::{Root, SourcePath};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exports(pub(super) Vec<Export>);

/// One version of one type, for one use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Export {
    /// As the library names it.
    pub file: SourcePath,
    pub item: Item,
    /// From the root of the library's bindings.
    pub path: String,
    /// Equal for two that can be one type.
    pub key: String,
    /// What it declares, less what a note or a compiler's choice of layout can change.
    pub outline: String,
    /// Of a struct, the signature and the vertex attributes of the Rust type.
    pub signature: String,
    pub attributes: Option<String>,
    /// Of a group, the stages that see each resource.
    pub visibility: Vec<Stages>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Item {
    Struct(String),
    Vertex(String),
    Group(u32),
}

/// A library whose bindings this crate can name.
#[derive(Serialize)]
pub struct Dependency {
    pub package: String,
    /// Of the root of its bindings.
    pub path: String,
    /// For one that this crate depends on itself, its name in Rust.
    pub crate_name: Option<String>,
    /// Each of its folders, as this crate names it and as the library does.
    pub roots: Vec<(Root, Root)>,
    pub defines: Defines,
    #[serde(serialize_with = "serialize_shared")]
    pub exports: Arc<Exports>,
}

fn serialize_shared<S: serde::Serializer>(it: &Arc<Exports>, to: S) -> Result<S::Ok, S::Error> {
    it.as_ref().serialize(to)
}

/// A type of a library's.
#[derive(Clone, Copy)]
pub struct Foreign<'a> {
    /// Its place among the dependencies.
    pub index: usize,
    pub library: &'a Dependency,
    pub export: &'a Export,
}

/// The exports of all libraries, by their files as this crate names them.
pub struct Imports<'a>(HashMap<(SourcePath, Item), Vec<Foreign<'a>>>);

impl<'a> Imports<'a> {
    pub fn new(libraries: &'a [Dependency]) -> Self {
        let mut all = HashMap::<_, Vec<_>>::new();
        for (index, library) in libraries.iter().enumerate() {
            for export in &library.exports.0 {
                // What it has of other libraries' files is for those to offer.
                let root = library.roots.iter().find(|(_, there)| *there == export.file.root);
                let Some((root, _)) = root else { continue };
                let file = SourcePath::new(root.clone(), &export.file.relative);
                let foreign = Foreign { index, library, export };
                all.entry((file, export.item.clone())).or_default().push(foreign);
            }
        }
        Self(all)
    }

    pub fn versions(&self, file: &SourcePath, item: Item) -> &[Foreign<'a>] {
        self.0.get(&(file.clone(), item)).map_or(&[], Vec::as_slice)
    }
}

impl Foreign<'_> {
    pub fn path(&self) -> String {
        format!("{}::{}", self.library.path, self.export.path)
    }

    /// The error for a shader that sees this type as `outline`.
    pub fn mismatch(&self, shader: &Shader, at: &Declaration, outline: &str) -> Problem {
        let Dependency { package, defines: theirs, .. } = self.library;
        let subject = match &self.export.item {
            Item::Struct(name) | Item::Vertex(name) => format!("`{name}`"),
            Item::Group(index) => format!("group {index}"),
        };
        let mut problem = Problem::new(format!(
            "this crate's defines give {subject} another layout than it has in the library `{package}`"
        ))
        .at(at.place.clone());
        if outline != self.export.outline {
            problem = problem
                .note(format!("`{}` sees {outline}", shader.name))
                .note(format!("`{package}` has {}", self.export.outline));
        }
        let ours = &shader.settings;
        let changed = ours.defines.iter().filter(|(name, value)| theirs.get(*name) != Some(value));
        let mut suspects: Vec<_> = changed.map(|(name, value)| (name, value.to_string())).collect();
        suspects.extend(ours.variants.keys().map(|name| (name, "an axis of variants".to_owned())));
        if suspects.iter().any(|(name, _)| theirs.contains_key(*name)) {
            suspects.retain(|(name, _)| theirs.contains_key(*name));
        }
        for (name, value) in suspects {
            let there = theirs.get(name).map_or("not set".to_owned(), ToString::to_string);
            problem = problem.note(format!("`{name}` is {value} here, and {there} in `{package}`"));
        }
        problem.help(format!(
            "a library's type is one Rust type in every crate, so leave the define to `{package}`, \
             or choose its value by a cargo feature of that crate"
        ))
    }
}

/// The members of a struct, without their offsets.
pub fn struct_outline(interface: &Interface, index: usize) -> String {
    let members = interface.structs[index].members.iter();
    braced(
        members.map(|it| format!("{}: {}", it.declaration.name, type_outline(interface, &it.ty))),
    )
}

pub fn type_outline(interface: &Interface, ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) | Type::Atomic(scalar) => scalar.to_string(),
        Type::Vector { scalar, size } => format!("vec{size}<{scalar}>"),
        Type::Matrix { scalar, columns, rows, .. } => format!("mat{columns}x{rows}<{scalar}>"),
        Type::Array { element, length, .. } => {
            let length = length.map(|it| format!(", {it}")).unwrap_or_default();
            format!("array<{}{length}>", type_outline(interface, element))
        }
        Type::Struct(index) => interface.structs[*index].declaration.name.clone(),
        Type::Address => "address".to_owned(),
    }
}

/// The key and the outline of a struct of vertex inputs.
pub fn describe_vertex(varyings: &[Varying]) -> (String, String) {
    let outline = braced(varyings.iter().map(|it| {
        let Varying { declaration, location, scalar, components, .. } = it;
        format!("{}: {components} x {scalar} at location {location}", declaration.name)
    }));
    let formats: Vec<_> = varyings.iter().map(|it| (&it.format, it.locations)).collect();
    (format!("{outline} {formats:?}"), outline)
}

pub fn braced(parts: impl Iterator<Item = String>) -> String {
    format!("{{ {} }}", parts.collect::<Vec<_>>().join(", "))
}
