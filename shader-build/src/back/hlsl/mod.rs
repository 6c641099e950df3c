//! HLSL and DXIL.
//!
//! An HLSL source has been through DXC in its front end. Any other is first written as HLSL by [`translate`], and
//! only `dxil` then needs DXC.

pub(super) mod dxc;
mod passes;
mod registers;
mod source_lines;
mod translate;

use shader_runtime::Target;

use self::registers::Registers;
use self::translate::Entry;
use super::{Job, Output, lower};
use crate::ir::features::Flag;
use crate::model::problem::Problem;
use crate::model::shader::{ArtifactEntryPoint, Slot, Usage};
use crate::parallel;
use crate::sort::Sort;
use crate::tools::dxc::profile;
use crate::unit::{HlslSource, Part, Unit};

pub fn write(target: Target, unit: &Unit, job: &Job) -> Result<Vec<Output>, Problem> {
    let parts = parallel::map(&unit.parts, |part| match (part.hlsl(), target) {
        (Some(source), _) => Ok(vec![of_source(target, part.as_ref(), source, job)]),
        (None, Target::Dxil) => compile_translation(part.as_ref(), job),
        (None, _) => write_translation(part.as_ref(), job).map(|output| vec![output]),
    });
    // Collected in order, so that the same error wins on every run.
    let parts: Result<Vec<_>, _> = parts.into_iter().collect();
    let mut outputs: Vec<_> = parts?.into_iter().flatten().collect();
    if target == Target::Hlsl {
        join_same_texts(&mut outputs);
    }
    Ok(outputs)
}

fn write_translation(part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let registers = Registers::assign(job.interface)?;
    let program = translate::lower(part, job)?;
    let translation = translate::write(part, &program, &registers, job)?;
    let slots = registers.slots(translation.has_special_constants);
    Ok(output(translation.text.into_bytes(), translation.entries, slots))
}

fn compile_translation(part: &dyn Part, job: &Job) -> Result<Vec<Output>, Problem> {
    let registers = Registers::assign(job.interface)?;
    let mut program = translate::lower(part, job)?;
    let statements = job.options.debug_info.then(|| source_lines::number_statements(&mut program));
    let statements = statements.transpose().map_err(|refusal| lower::refuse(part, refusal))?;
    let whole = translate::write(part, &program, &registers, job)?;
    let outputs = parallel::map(0..whole.entries.len(), |index| {
        // What another entry point needs must not raise this one's shader model.
        let is_mixed = whole.has_16_bit_types && whole.entries.len() > 1;
        let alone =
            is_mixed.then(|| translate::write_alone(part, &program, index, &registers, job));
        let alone = alone.transpose()?;
        let (translation, entry) = match &alone {
            Some(alone) => (alone, &alone.entries[0]),
            None => (&whole, &whole.entries[index]),
        };
        let point = ArtifactEntryPoint {
            name: entry.point.name.clone(),
            ..whole.entries[index].point.clone()
        };
        let (text, has_16_bit_types) = (&translation.text, translation.has_16_bit_types);
        let (least, statements) = (entry.model, statements.as_deref());
        let (model, dxil) =
            dxc::Translated { text, has_16_bit_types, entry: &point, least, statements }
                .compile(part, job)?;
        // DXC 1.8.2502 forgets the first when an ordinary sample follows the one that needs it, and
        // sets the second only for several channels, as it does not know a texture's format.
        let omitted = [Flag::SampleCmpGradientOrBias, Flag::TypedUavLoads]
            .into_iter()
            .filter(|it| entry.flags.contains(it));
        let flags = Flag::of_bits(dxil.feature_bits()).chain(omitted).collect();
        let slots = registers.slots(whole.has_special_constants);
        Ok(output(dxil.bytes, vec![Entry { point, model, flags }], slots))
    });
    outputs.into_iter().collect()
}

fn of_source(target: Target, part: &dyn Part, source: &dyn HlslSource, job: &Job) -> Output {
    let dxil = source.dxil();
    let points = part.entry_points().iter().map(|it| lower::entry_point(it, &it.name));
    let mut flags = dxil.flags.clone();
    // This flag is what tells the user to give DXC the option that the text needs.
    let needs_option = target == Target::Hlsl && source.names_16_bit_type();
    flags.extend(needs_option.then_some(Flag::NativeLowPrecision));
    let entries = points.map(|point| Entry { point, model: dxil.model, flags: flags.clone() });
    let bytes = if target == Target::Dxil { dxil.bytes.clone() } else { source.text().into() };
    output(bytes, entries.collect(), registers::of_source(&dxil.slots, job.interface))
}

/// An HLSL source is one artifact, unless DXC gives a resource another register in each entry point.
fn join_same_texts(outputs: &mut Vec<Output>) {
    outputs.dedup_by(|later, first| {
        let is_moved = |a: &Slot| {
            later.usage.slots.iter().any(|b| (&a.name, a.role) == (&b.name, b.role) && a != b)
        };
        let is_same = later.bytes == first.bytes && !first.usage.slots.iter().any(is_moved);
        if is_same {
            let (first, later) = (&mut first.usage, &mut later.usage);
            later.slots.retain(|slot| !first.slots.contains(slot));
            first.slots.append(&mut later.slots);
            first.entry_points.append(&mut later.entry_points);
            first.features.append(&mut later.features);
            first.features.order();
            first.features.dedup();
            first.version = first.version.take().max(later.version.take());
        }
        is_same
    });
}

fn output(bytes: Vec<u8>, entries: Vec<Entry>, slots: Vec<Slot>) -> Output {
    let flags = entries.iter().flat_map(|entry| &entry.flags);
    let mut features: Vec<_> = flags.map(|flag| flag.facts().name.to_owned()).collect();
    features.order();
    features.dedup();
    let version = entries.iter().map(|entry| entry.model).max().map(|model| model.to_string());
    let entry_points = entries.into_iter().map(|Entry { point, model, .. }| ArtifactEntryPoint {
        profile: Some(profile(point.stage, model)),
        ..point
    });
    Output {
        objections: Vec::new(),
        usage: Usage {
            entry_points: entry_points.collect(),
            features,
            version,
            slots,
            later_wgpu: None,
        },
        bytes,
    }
}
