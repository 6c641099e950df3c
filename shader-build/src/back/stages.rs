//! Leaving out the entry points whose stage a target lacks, so that the others are still built.

use std::sync::{Arc, OnceLock};

use shader_runtime::{Stage, Target};

use crate::ir::{Ir, Refusal, features};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::model::source::{Place, Source, SourcePath};
use crate::unit::{Part, PartEntryPoint, Unit, WgslSource};

fn has(target: Target, language: Language, stage: Stage) -> bool {
    use Stage::*;
    match (target, language) {
        (Target::Spirv, _) | (Target::Wgsl, Language::Wgsl) => true,
        (Target::Hlsl | Target::Dxil, Language::Hlsl) => true,
        (Target::SpirvWgpu, _) => {
            matches!(
                stage,
                Vertex
                    | Fragment
                    | Compute
                    | Task
                    | Mesh
                    | RayGeneration
                    | AnyHit
                    | ClosestHit
                    | Miss
            )
        }
        (Target::Msl | Target::Hlsl | Target::Dxil, Language::Wgsl) => {
            matches!(stage, Vertex | Fragment | Compute | Task | Mesh)
        }
        _ => matches!(stage, Vertex | Fragment | Compute),
    }
}

/// A warning for each entry point that `target` goes without. There is none if it lacks the stages
/// of them all: writing it is then an error.
pub fn left_out(target: Target, language: Language, interface: &Interface) -> Vec<Problem> {
    let entries = &interface.entry_points;
    let lacked: Vec<_> = entries.iter().filter(|it| !has(target, language, it.stage)).collect();
    let warnings = lacked.iter().filter(|_| lacked.len() < entries.len()).map(|entry| {
        let (name, stage) = (&entry.declaration.name, entry.stage);
        Problem::new(format!(
            "`{name}` is left out of {target}, for which no {stage} stage can be written"
        ))
        .at(entry.declaration.place.clone())
        .note("the shader's other entry points are built")
    });
    warnings.collect()
}

/// The unit without the entry points that are [`left_out`].
pub fn narrow(mut unit: Unit, target: Target, language: Language) -> Unit {
    unit.interface.entry_points.retain(|it| has(target, language, it.stage));
    let narrow = |part: Box<dyn Part>| {
        let mut entry_points = part.entry_points().to_vec();
        entry_points.retain(|it| has(target, language, it.stage));
        match entry_points.len() {
            0 => None,
            kept if kept == part.entry_points().len() => Some(part),
            // A `.spv` file is taken as it is, so it stands or falls whole.
            _ if part.wgsl().is_none() => part.only(&entry_points).or(Some(part)),
            _ => Some(Box::new(Narrowed { part, entry_points, ir: OnceLock::new() }) as _),
        }
    };
    Unit { parts: unit.parts.into_iter().filter_map(narrow).collect(), ..unit }
}

/// Some entry points of a WGSL module.
struct Narrowed {
    part: Box<dyn Part>,
    entry_points: Vec<PartEntryPoint>,
    ir: OnceLock<Result<Ir, Problem>>,
}

impl Part for Narrowed {
    fn entry_points(&self) -> &[PartEntryPoint] {
        &self.entry_points
    }

    fn ir(&self, interface: &Interface) -> Result<&Ir, Problem> {
        let narrowed = self.ir.get_or_init(|| {
            let mut module = self.part.ir(interface)?.module.clone();
            module
                .entry_points
                .retain(|entry| self.entry_points.iter().any(|it| it.name == entry.name));
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
            features::validate(module)
                .map_err(|error| Problem::new(Refusal::invalid(&error).reason))
        });
        narrowed.as_ref().map_err(Problem::clone)
    }

    fn locate(&self, span: naga::Span) -> Option<Place> {
        self.part.locate(span)
    }

    fn file(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.part.file(path)
    }

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        self.part.imported_by(place)
    }

    fn wgsl(&self) -> Option<&dyn WgslSource> {
        self.part.wgsl()
    }
}
