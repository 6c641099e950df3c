//! The steps that every target takes between a part's IR and naga's writer.

use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, EntryPointError, ValidationError, ValidationFlags, Validator};
use naga::{Module, Span};

use shader_runtime::ResourceKind;

use super::job::Job;
use crate::ir::edit::workgroups::Flattened;
use crate::ir::edit::{argument_span, first_value_of};
use crate::ir::marks::Mark;
use crate::ir::{Pass, Program, Refusal};
use crate::model::interface::Resource;
use crate::model::problem::Problem;
use crate::model::shader::ArtifactEntryPoint;
use crate::model::source::Place;
use crate::unit::{Part, PartEntryPoint};

const STAGE_VALUES: Capabilities = Capabilities::CLIP_DISTANCES
    .union(Capabilities::CULL_DISTANCE)
    .union(Capabilities::MULTIVIEW)
    .union(Capabilities::DRAW_INDEX)
    .union(Capabilities::LINEAR_INTERPOLATION);

/// How a part's IR is made fit for one of naga's writers.
pub struct Lowering<'a> {
    /// As a sentence names the target, such as "Metal".
    pub name: &'static str,
    /// As a sentence names what is written, such as "MSL".
    pub language: &'static str,
    /// What the writer can be given without a panic.
    pub capabilities: Capabilities,
    /// The marks that the target's passes write. Any other is refused.
    pub marks: &'a [Mark],
    pub passes: &'a [Pass],
}

/// The part's IR after the target's passes, or the first construct that the target lacks.
pub fn lower<'a>(part: &'a dyn Part, job: &Job, target: &Lowering) -> Result<Program<'a>, Problem> {
    let ir = part.ir(job.interface)?;
    let mut program = Program::new(ir);
    let mut steps = || {
        if !target.capabilities.contains(ir.capabilities) {
            // A library may hold what this shader never calls.
            program.prune()?;
            check_capabilities(part, program.module(), ir.capabilities, target)?;
        }
        ir.marks.allow_only(target.marks, program.module(), target.language)?;
        program.run(target.passes)
    };
    steps().map_err(|refusal| refuse(part, refusal))?;
    Ok(program)
}

fn check_capabilities(
    part: &dyn Part,
    module: &Module,
    used: Capabilities,
    target: &Lowering,
) -> Result<(), Refusal> {
    for missing in (used - target.capabilities).iter() {
        if let Some(span) = first_use(module, missing) {
            // SPIR-V gives a built-in value no line, so there the entry point stands for it.
            let is_lost = part.wgsl().is_none() && STAGE_VALUES.contains(missing);
            let span = if is_lost { Span::UNDEFINED } else { span };
            let construct = super::constructs::describe(missing);
            return Err(Refusal::new(format!("{} has no {construct}", target.name), span));
        }
    }
    Ok(())
}

/// Where the module first needs any of `capabilities`. It validates again, so it is for errors.
pub fn first_use(module: &Module, capabilities: Capabilities) -> Option<Span> {
    let flags = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    let mut flat = module.clone();
    _ = Flattened::new(&mut flat);
    let error = Validator::new(flags, Capabilities::all() - capabilities).validate(&flat).err()?;
    let narrower = match error.as_inner() {
        ValidationError::Type { handle, .. } => Some(first_value_of(module, *handle)),
        ValidationError::EntryPoint {
            name, source: EntryPointError::Argument(index, _), ..
        } => {
            let entry = module.entry_points.iter().find(|entry| entry.name == *name);
            entry.map(|entry| argument_span(module, &entry.function, *index))
        }
        _ => None,
    };
    Some(narrower.filter(Span::is_defined).unwrap_or_else(|| Refusal::invalid(&error).span))
}

/// Puts a refusal at the user's line or, where the IR has lost that, at the first entry point.
pub fn refuse(part: &dyn Part, refusal: Refusal) -> Problem {
    let place = refusal.span.is_defined().then(|| part.locate(refusal.span)).flatten();
    let problem = blame(part, Problem::new(refusal.reason), place);
    refusal.help.into_iter().fold(problem, Problem::help)
}

/// Puts a problem at `place`, with the imports that lead there, or else at the first entry point.
pub fn blame(part: &dyn Part, problem: Problem, place: Option<Place>) -> Problem {
    let place = place.or_else(|| Some(part.entry_points().first()?.place.clone()));
    let imported_by = place.as_ref().map(|place| part.imported_by(place)).unwrap_or_default();
    Problem { imported_by, ..problem.at(place) }
}

/// A writer's own error, which has no span.
pub fn writer_error(part: &dyn Part, error: impl std::fmt::Display) -> Problem {
    refuse(part, Refusal::new(crate::ir::naga_words::tidy(&error.to_string()), Span::UNDEFINED))
}

/// An entry point as the artifact has it, under `name`.
pub fn entry_point(source: &PartEntryPoint, name: &str) -> ArtifactEntryPoint {
    ArtifactEntryPoint {
        name: name.to_owned(),
        source_name: source.source_name.clone(),
        stage: source.stage,
        profile: None,
        workgroup_size: source.workgroup_size,
    }
}

/// The entry points of a lowered module, in its order and under its names.
pub fn entry_points(part: &dyn Part, module: &Module) -> Vec<ArtifactEntryPoint> {
    let lowered = module.entry_points.iter().enumerate().filter_map(|(index, entry)| {
        let mut namesakes = part.entry_points().iter().filter(|source| source.name == entry.name);
        // SPIR-V lets stages share a name.
        let earlier = module.entry_points[..index].iter().filter(|it| it.name == entry.name);
        let source = namesakes.nth(earlier.count()).or(part.entry_points().get(index))?;
        let mut lowered = entry_point(source, &entry.name);
        if entry.stage.compute_like() && entry.workgroup_size_overrides.is_none() {
            lowered.workgroup_size = entry.workgroup_size;
        }
        Some(lowered)
    });
    lowered.collect()
}

/// With checks on, an index or a texel out of range is moved into range, as WGSL allows.
pub fn bounds_checks(job: &Job) -> BoundsCheckPolicies {
    let policy = match job.options.bounds_checks {
        true => BoundsCheckPolicy::Restrict,
        false => BoundsCheckPolicy::Unchecked,
    };
    BoundsCheckPolicies { index: policy, buffer: policy, image_load: policy, binding_array: policy }
}

/// Refuses a storage texture whose source left its format open, for a language that must name one.
pub fn require_formats(program: &Program, job: &Job, language: &str) -> Result<(), Problem> {
    let mut open =
        job.interface.resources.iter().filter(
            |it| matches!(it.kind, ResourceKind::StorageTexture(ty) if ty.format.is_none()),
        );
    let is_declared = |resource: &&Resource| {
        let binding = naga::ResourceBinding { group: resource.group, binding: resource.binding };
        program.module().global_variables.iter().any(|(_, global)| global.binding == Some(binding))
    };
    let Some(Resource { declaration, .. }) = open.find(is_declared) else { return Ok(()) };
    Err(Problem::new(format!(
        "{language} needs a format for the storage texture `{}`",
        declaration.name
    ))
    .at(declaration.place.clone())
    .help("give one, as in `layout(rgba8)` or `[[vk::image_format(\"rgba8\")]]`"))
}
