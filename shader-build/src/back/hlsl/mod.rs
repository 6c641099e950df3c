//! HLSL and DXIL.
//!
//! An HLSL source goes straight to DXC. Any other is first written as HLSL by [`translate`], and
//! only `dxil` then needs DXC.

pub(super) mod dxc;
mod omitted_flags;
mod passes;
mod registers;
mod translate;

use rayon::prelude::*;
use shader_runtime::Target;

use self::registers::Registers;
use self::translate::Entry;
use super::{Job, Output, lower};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::{ArtifactEntryPoint, Slot, Usage};
use crate::tools::dxc::profile;
use crate::unit::{Part, Unit};

pub fn write(target: Target, unit: &Unit, job: &Job) -> Result<Vec<Output>, Problem> {
    let parts = unit.parts.par_iter().map(|part| match (part.hlsl(), target) {
        (Some(_), _) => compile_source(target, part.as_ref(), job),
        (None, Target::Dxil) => compile_translation(part.as_ref(), job),
        (None, _) => write_translation(part.as_ref(), job).map(|output| vec![output]),
    });
    // Collected in order, so that the same error wins on every run.
    let parts: Result<Vec<_>, _> = parts.collect::<Vec<_>>().into_iter().collect();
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
    let program = translate::lower(part, job)?;
    let whole = translate::write(part, &program, &registers, job)?;
    let outputs = (0..whole.entries.len()).into_par_iter().map(|index| {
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
        let request = dxc::request(&translation.text, &point, translation.has_16_bit_types);
        let dxil = dxc::compile_lowest(&request, entry.model, job.tools)?;
        let dxil = dxil.map_err(|refusal| dxc::at_entry_point(refusal, part, &point))?;
        let slots = registers.slots(whole.has_special_constants);
        let flags = dxil.flags.into_iter().chain(omitted_flags::of_walk(&entry.flags)).collect();
        Ok(output(dxil.bytes, vec![Entry { point, model: dxil.model, flags }], slots))
    });
    outputs.collect::<Vec<_>>().into_iter().collect()
}

fn compile_source(target: Target, part: &dyn Part, job: &Job) -> Result<Vec<Output>, Problem> {
    let outputs = part.entry_points().par_iter().filter_map(|source| {
        let hlsl = part.hlsl()?;
        let point = lower::entry_point(source, &source.name);
        let request = dxc::request(hlsl.text(), &point, hlsl.has_16_bit_types());
        let dxil = dxc::compile_lowest(&request, Version(6, 0), job.tools)
            .and_then(|dxil| dxil.map_err(|refusal| dxc::in_source(refusal, part, hlsl, &point)));
        Some(dxil.map(|dxil| {
            let bytes = if target == Target::Dxil { dxil.bytes } else { hlsl.text().into() };
            let omitted = omitted_flags::of_source(part, hlsl, dxil.model, job);
            let entry = Entry { point, model: dxil.model, flags: [dxil.flags, omitted].concat() };
            output(bytes, vec![entry], registers::declared(job.interface))
        }))
    });
    outputs.collect::<Vec<_>>().into_iter().collect()
}

/// An HLSL source is one artifact, however many entry points it has.
fn join_same_texts(outputs: &mut Vec<Output>) {
    outputs.dedup_by(|later, first| {
        let is_same = later.bytes == first.bytes;
        if is_same {
            let (first, later) = (&mut first.usage, &mut later.usage);
            first.entry_points.append(&mut later.entry_points);
            first.features.append(&mut later.features);
            first.features.sort();
            first.features.dedup();
            first.version = first.version.take().max(later.version.take());
        }
        is_same
    });
}

fn output(bytes: Vec<u8>, entries: Vec<Entry>, slots: Vec<Slot>) -> Output {
    let flags = entries.iter().flat_map(|entry| &entry.flags);
    let mut features: Vec<_> = flags.map(|flag| flag.facts().name.to_owned()).collect();
    features.sort();
    features.dedup();
    let version = entries.iter().map(|entry| entry.model).max().map(|model| model.to_string());
    let entry_points = entries.into_iter().map(|Entry { point, model, .. }| ArtifactEntryPoint {
        profile: Some(profile(point.stage, model)),
        ..point
    });
    Output {
        usage: Usage { entry_points: entry_points.collect(), features, version, slots },
        bytes,
    }
}
