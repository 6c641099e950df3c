//! One compiled module, in the forms that the back ends ask for.

use std::sync::{Arc, OnceLock};

use shader_cache::Hasher;

use crate::front::preprocess::Snapshot;
use crate::ir::Ir;
use crate::model::interface::{EntryPoint, Interface};
use crate::model::problem::Problem;
use crate::model::source::{Place, Source, SourcePath};
use crate::spirv::lift;
use crate::spirv::lift::{Lifted, Origin};
use crate::spirv::module::Module;
use crate::spirv::reflect::first_use;
use crate::unit::{Part, PartEntryPoint, Unit};

#[derive(Default)]
pub struct Code {
    pub(super) artifact: Vec<u32>,
    /// What translations depend on, where the artifact does not settle it.
    pub(super) unoptimized: Vec<u32>,
    /// The words to translate, and the text whose lines their `OpLine`s count.
    pub(super) compiled: Option<(Vec<u32>, Arc<Snapshot>)>,
    pub(super) says_precise: bool,
    pub counts_from_zero: bool,
}

impl Code {
    /// A module that the user brought.
    pub fn verbatim(module: &Module) -> Self {
        Self { artifact: module.words(), ..Self::default() }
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

pub struct CompiledPart {
    entry_points: Vec<PartEntryPoint>,
    /// HLSL can say things that SPIR-V cannot.
    code: Result<Code, Problem>,
    lifted: OnceLock<Result<Lifted, Problem>>,
}

impl CompiledPart {
    pub fn new(entry_points: &[EntryPoint], code: Result<Code, Problem>) -> Self {
        let entry_points = entry_points.iter().map(part_entry_point).collect();
        Self { entry_points, code, lifted: OnceLock::new() }
    }

    fn snapshot(&self) -> Option<&Snapshot> {
        Some(&self.code.as_ref().ok()?.compiled.as_ref()?.1)
    }
}

pub fn part_entry_point(entry: &EntryPoint) -> PartEntryPoint {
    PartEntryPoint {
        source_name: entry.declaration.name.clone(),
        name: entry.declaration.name.clone(),
        stage: entry.stage,
        workgroup_size: entry.workgroup_size,
        place: entry.declaration.place.clone(),
    }
}

impl Part for CompiledPart {
    fn entry_points(&self) -> &[PartEntryPoint] {
        &self.entry_points
    }

    fn ir(&self, interface: &Interface) -> Result<&Ir, Problem> {
        let code = self.code.as_ref().map_err(Problem::clone)?;
        let words = code.compiled.as_ref().map_or(&code.artifact, |(words, _)| words);
        let module = || Module::from_words(words).map_err(Problem::new);
        let lifted = self.lifted.get_or_init(|| lift::lift(&module()?, interface, code));
        lifted.as_ref().map(|lifted| &lifted.ir).map_err(Problem::clone)
    }

    fn locate(&self, span: naga::Span) -> Option<Place> {
        self.lifted.get()?.as_ref().ok()?.locate(span)
    }

    fn file(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.snapshot()?.map.file(path)
    }

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        self.snapshot().map(|source| source.map.imported_by(place)).unwrap_or_default()
    }

    fn spirv(&self) -> Option<Result<&[u32], Problem>> {
        Some(self.code.as_ref().map(|code| &code.artifact[..]).map_err(Problem::clone))
    }

    fn counts_from_zero(&self) -> bool {
        self.code.iter().any(|code| code.counts_from_zero)
    }

    fn locate_capability(&self, name: &str) -> Option<Place> {
        let code = self.code.as_ref().ok()?;
        let module = Module::from_words(&code.compiled.as_ref()?.0).ok()?;
        code.line("", first_use(&module, name.parse().ok()?)?.1)
    }
}

pub fn unit(interface: Interface, parts: Vec<CompiledPart>, warnings: Vec<Problem>) -> Unit {
    let mut hasher = Hasher::new("compiled parts");
    for part in &parts {
        for entry in &part.entry_points {
            hasher.field(&entry.name).field(entry.stage.name());
        }
        let words = part.code.iter().flat_map(|code| code.artifact.iter().chain(&code.unoptimized));
        hasher.field(words.flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        let says_precise = part.code.iter().any(|code| code.says_precise);
        hasher.field([says_precise, part.counts_from_zero()].map(u8::from));
    }
    let parts = parts.into_iter().map(|part| Box::new(part) as _).collect();
    Unit { interface, parts, fingerprint: hasher.finish(), warnings }
}
