//! One compiled module, in the forms that the back ends ask for.

use std::sync::{Arc, OnceLock};

use shader_cache::Hasher;

use super::passes::remove_source;
use crate::front::preprocess::{Flat, Snapshot};
use crate::ir::Ir;
use crate::model::interface::{EntryPoint, Interface};
use crate::model::problem::Problem;
use crate::model::source::Place;
use crate::spirv::lift;
use crate::spirv::lift::{Lifted, Origin};
use crate::spirv::module::Module;
use crate::spirv::reflect::first_use;
use crate::unit::{HlslSource, Part, PartEntryPoint, Unit};

pub struct Code {
    artifact: Vec<u32>,
    /// The words with their `OpLine`s, and the text whose lines those count.
    compiled: Option<(Vec<u32>, Arc<Snapshot>)>,
    says_precise: bool,
}

impl Code {
    /// A module that the user brought.
    pub fn verbatim(module: &Module) -> Self {
        Self { artifact: module.words(), compiled: None, says_precise: false }
    }

    pub fn compiled(mut module: Module, source: Arc<Snapshot>, flat: &Flat) -> Self {
        let says_precise = flat.has_token(|token| token == "precise");
        let compiled = Some((module.words(), source));
        module.edit(remove_source);
        Self { artifact: module.words(), compiled, says_precise }
    }
}

impl Origin for Code {
    fn line(&self, _file: &str, line: u32) -> Option<Place> {
        let (_, source) = self.compiled.as_ref()?;
        Some(source.place(source.line(line as usize)))
    }

    fn says_precise(&self) -> bool {
        self.says_precise
    }
}

/// The text that DXC turns into DXIL.
pub struct DxcText {
    pub source: Snapshot,
    pub has_16_bit_types: bool,
    pub normalized_resources: Vec<String>,
}

impl HlslSource for DxcText {
    fn text(&self) -> &str {
        &self.source.text
    }

    fn locate(&self, line: usize, column: usize) -> Option<Place> {
        Some(self.source.place(self.source.token_at(line, column)))
    }

    fn has_16_bit_types(&self) -> bool {
        self.has_16_bit_types
    }

    fn normalized_resources(&self) -> &[String] {
        &self.normalized_resources
    }
}

pub struct CompiledPart {
    entry_points: Vec<PartEntryPoint>,
    /// HLSL can say things that SPIR-V cannot.
    code: Result<Code, Problem>,
    hlsl: Option<Arc<DxcText>>,
    lifted: OnceLock<Result<Lifted, Problem>>,
}

impl CompiledPart {
    pub fn new(
        entry_points: &[EntryPoint],
        code: Result<Code, Problem>,
        hlsl: Option<Arc<DxcText>>,
    ) -> Self {
        let entry_points = entry_points.iter().map(|entry| PartEntryPoint {
            source_name: entry.declaration.name.clone(),
            name: entry.declaration.name.clone(),
            stage: entry.stage,
            workgroup_size: entry.workgroup_size,
            place: entry.declaration.place.clone(),
        });
        Self { entry_points: entry_points.collect(), code, hlsl, lifted: OnceLock::new() }
    }
}

impl Part for CompiledPart {
    fn entry_points(&self) -> &[PartEntryPoint] {
        &self.entry_points
    }

    fn ir(&self, interface: &Interface) -> Result<&Ir, Problem> {
        let code = self.code.as_ref().map_err(Problem::clone)?;
        let words = code.compiled.as_ref().map_or(&code.artifact, |(words, _)| words);
        let lifted = self.lifted.get_or_init(|| {
            lift::lift(&Module::from_words(words).map_err(super::unusable)?, interface, code)
        });
        lifted.as_ref().map(|lifted| &lifted.ir).map_err(Problem::clone)
    }

    fn locate(&self, span: naga::Span) -> Option<Place> {
        self.lifted.get()?.as_ref().ok()?.locate(span)
    }

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        let compiled = self.code.as_ref().ok().and_then(|code| code.compiled.as_ref());
        let source =
            compiled.map(|(_, source)| &**source).or(self.hlsl.as_ref().map(|it| &it.source));
        source.map(|source| source.map.imported_by(place)).unwrap_or_default()
    }

    fn spirv(&self) -> Option<Result<&[u32], Problem>> {
        Some(self.code.as_ref().map(|code| &code.artifact[..]).map_err(Problem::clone))
    }

    fn locate_capability(&self, name: &str) -> Option<Place> {
        let code = self.code.as_ref().ok()?;
        let module = Module::from_words(&code.compiled.as_ref()?.0).ok()?;
        code.line("", first_use(&module, name.parse().ok()?)?)
    }

    fn hlsl(&self) -> Option<&dyn HlslSource> {
        self.hlsl.as_deref().map(|text| text as _)
    }
}

pub fn unit(interface: Interface, parts: Vec<CompiledPart>, warnings: Vec<Problem>) -> Unit {
    let mut hasher = Hasher::new("compiled parts");
    for part in &parts {
        for entry in &part.entry_points {
            hasher.field(&entry.name).field(entry.stage.name());
        }
        let words = part.code.iter().flat_map(|code| &code.artifact);
        hasher.field(words.flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        hasher.field([u8::from(part.code.iter().any(|code| code.says_precise))]);
    }
    if let Some(hlsl) = parts.first().and_then(|part| part.hlsl.as_ref()) {
        hasher.field(&hlsl.source.text);
    }
    let parts = parts.into_iter().map(|part| Box::new(part) as _).collect();
    Unit { interface, parts, fingerprint: hasher.finish(), warnings }
}
