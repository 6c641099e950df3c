//! What a front end hands to the back ends.
//!
//! There is no one intermediate form. A [`Part`] is a module in each form that its language can
//! give: WGSL text, the reference compiler's own output, and naga's IR. A back end takes the nearest
//! to its target, so a shader goes through naga only where nothing better can write that target.
//!
//! Beside the parts, a [`Unit`] has the interface and a fingerprint. The fingerprint is the cache
//! key of every target, so two sources that differ only in comments, or two variants that come out
//! alike, share their artifacts.

use std::sync::Arc;

use shader_cache::Hash;
use shader_runtime::Stage;

use crate::ir::Ir;
use crate::ir::features::Flag;
use crate::model::browser::Objection;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Value, Version};
use crate::model::shader::Slot;
use crate::model::source::{Place, Source, SourcePath};

/// One variant of a shader, parsed and validated once for all its targets.
pub struct Unit {
    pub interface: Interface,
    /// One a source file or, where a compiler takes one at a time, one an entry point.
    pub parts: Vec<Box<dyn Part>>,
    /// Covers all that the parts give to a back end, and no comment, place or path.
    pub fingerprint: Hash,
    pub warnings: Vec<Problem>,
}

/// A module in each form that its language can give. A back end takes the nearest to its own.
pub trait Part: Send + Sync {
    fn entry_points(&self) -> &[PartEntryPoint];

    /// The module as naga's IR, made on first use. `interface` is the union over the variants.
    ///
    /// Each resource has its declared group and binding, and the sampler of a combined sampler
    /// is at [`Interface::split_sampler_binding`]. An override's default is the value to bake in.
    fn ir(&self, interface: &Interface) -> Result<&Ir, Problem>;

    /// The user's text behind a span of [`ir`](Self::ir).
    fn locate(&self, span: naga::Span) -> Option<Place>;

    /// The contents of a file that a place of this part is in.
    fn file(&self, path: &SourcePath) -> Option<&Arc<Source>>;

    /// The imports or includes that lead to `place`, nearest first.
    fn imported_by(&self, _place: &Place) -> Vec<Place> {
        Vec::new()
    }

    /// For a WGSL source: the text for the `wgsl` artifact.
    fn wgsl(&self) -> Option<&dyn WgslSource> {
        None
    }

    /// For GLSL, HLSL, Slang and SPIR-V sources: the reference compiler's own words.
    fn spirv(&self) -> Option<Result<&[u32], Problem>> {
        None
    }

    /// The line that first needs the SPIR-V capability of this name in [`spirv`](Self::spirv).
    fn locate_capability(&self, _name: &str) -> Option<Place> {
        None
    }

    /// Whether it reads where a draw starts only to count vertices and instances as Direct3D does.
    fn counts_from_zero(&self) -> bool {
        false
    }

    /// Whether it reads nothing else of a draw or a dispatch than those counts from zero.
    fn counts_only_from_zero(&self) -> bool {
        false
    }

    /// A part with only these of its entry points, where its compiler's module can be cut down.
    fn only(&self, _entry_points: &[PartEntryPoint]) -> Option<Box<dyn Part>> {
        None
    }

    /// For an HLSL source that was read for Direct3D, which then has no other form.
    fn hlsl(&self) -> Option<&dyn HlslSource> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct PartEntryPoint {
    /// Its name in the [`Interface`].
    pub source_name: String,
    /// Its name in the part, in every form.
    pub name: String,
    pub stage: Stage,
    pub workgroup_size: [u32; 3],
    pub place: Place,
}

/// Linked WGSL, in a form that wgpu takes.
pub trait WgslSource {
    fn text(&self) -> &str;

    /// What a browser would say of the text as the user wrote it.
    fn objections(&self) -> &[Objection];

    /// The same program, in which a discarded invocation runs on to the end of its entry point.
    fn with_deferred_discards(&self) -> Result<String, Problem>;

    /// The declarations of [`text`](Self::text), or of that other form, in pieces.
    fn declarations(&self, defers_discards: bool) -> Result<Vec<Split>, Problem>;
}

/// Stands on both sides of a [`Split::id`] in the text of a piece.
pub const ID_MARK: char = '\u{1}';

/// A declaration of linked WGSL, cut wherever its source has the start or the end of an `@if`.
pub struct Split {
    /// The same in every variant, whatever the declaration is called there.
    pub id: String,
    /// What it is called in this variant. A directive or an assertion has no name.
    pub name: Option<String>,
    /// Whether a pipeline asks for it by that name, as for an entry point or an override.
    pub is_named_outside: bool,
    /// The place of its name or else of its keyword. One that the compiler added has none.
    pub place: Option<Place>,
    /// Each with the index of its [stretch](crate::front::stretches) of the file, in order.
    pub pieces: Vec<(usize, String)>,
    /// The names of its parameters and local declarations.
    pub locals: Vec<String>,
    /// The words that it leaves to the language.
    pub free: Vec<String>,
    /// Each with the stretch of the piece that it bears on.
    pub influences: Vec<(usize, Influence)>,
}

/// What decides some text, beside the `@if`s around it.
#[derive(Clone, Default)]
pub struct Influence {
    /// The text is the same wherever `@if` leaves the same of these, and `defines` are the same.
    pub places: Vec<Place>,
    pub defines: Vec<String>,
    /// Otherwise the text is as the user wrote it, and they only decide whether it can stay so.
    pub is_certain: bool,
}

/// Preprocessed HLSL: it needs no other file and no define.
pub trait HlslSource {
    fn text(&self) -> &str;

    /// The user's text behind a line and column of [`text`](Self::text), both from 1.
    fn locate(&self, line: usize, column: usize) -> Option<Place>;

    /// What DXC made of it, for the entry points of this part.
    fn dxil(&self) -> &Dxil;

    /// Whether the text names a type that has 16 bits. The DXIL may have no such value left.
    fn names_16_bit_type(&self) -> bool;
}

pub struct Dxil {
    pub bytes: Vec<u8>,
    pub model: Version,
    pub flags: Vec<Flag>,
    /// Each resource that it uses, with the number of registers that this takes.
    pub slots: Vec<(Slot, u32)>,
    /// What calls for the model: the word that was foreseen to, or what DXC blamed under a lower one.
    pub demand: Option<Place>,
}

/// What a front end is asked to compile: one file of one variant.
pub struct Input<'a> {
    pub file: &'a crate::model::shader::ShaderFile,
    /// The settings' defines and the variant's values.
    pub defines: &'a Defines,
    /// As the scopes of `targets` leave them. Their own `targets` are still all of the shader's.
    pub settings: &'a crate::model::settings::Settings,
    /// Those that this run of the front end serves.
    pub targets: &'a [shader_runtime::Target],
    pub reader: &'a crate::model::source::Reader<'a>,
    pub tools: &'a crate::tools::Tools,
}

impl<'a> Input<'a> {
    /// The value of a define in `file`: the shader's, or else that of the file's library.
    pub fn define(&self, file: &SourcePath, name: &str) -> Result<Option<&'a Value>, Problem> {
        match self.defines.get(name) {
            None => self.reader.roots.views.define(file, name),
            own => Ok(own),
        }
    }
}
