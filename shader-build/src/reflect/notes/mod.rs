//! What the comments above a declaration say: its docs, and notes such as
//! `// shader-build: unfilterable` for what its language cannot.
//!
//! A note either takes effect or is an error. The only exception is one whose declaration is no
//! part of this variant, or of what this shader imports.

mod formats;
mod note;
mod sheet;

use std::collections::HashMap;

use shader_runtime::{Count, ResourceKind, SampleKind, SamplerKind, Stage, Stages};

use self::note::Note;
use self::sheet::Sheet;
use crate::model::interface::{EntryPoint, Inputs, Interface, Resource};
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::model::source::{Place, SourcePath};
use crate::unit::Input;

/// The stages that the note `visibility` gives.
#[derive(Default)]
pub struct Visibilities {
    /// By group and binding.
    pub resources: HashMap<(u32, u32), Stages>,
    pub immediates: Option<Stages>,
}

/// Gives the branches of `#if` that are not taken when a file is compiled.
pub type RuledOut<'a> = &'a dyn Fn(&ShaderFile) -> Vec<Place>;

/// There is an interface for each of the `files`.
pub fn apply<'a>(
    interfaces: impl Iterator<Item = &'a mut Interface>,
    files: &[ShaderFile],
    input: &Input,
    is_wgsl: bool,
    ruled_out: RuledOut,
) -> (Visibilities, Vec<Problem>) {
    let probes = input.reader.probes();
    let mut sheet = Sheet::new(&probes, input.settings, is_wgsl);
    let (mut noted, mut has_vertex) = (Visibilities::default(), false);
    for (index, interface) in interfaces.enumerate() {
        let file = files.get(index).filter(|_| !sheet.entries.is_empty());
        sheet.ruled_out = file.map(ruled_out).unwrap_or_default();
        has_vertex |= interface.entry_points.iter().any(|entry| entry.stage == Stage::Vertex);
        on_interface(&mut sheet, interface, &mut noted, is_wgsl);
    }
    let may_serve_others = |path: &SourcePath| {
        let text = probes.get(path).and_then(Option::as_ref).map_or("", |source| source.text());
        let is_imported = files.iter().all(|file| file.path != *path);
        is_imported || is_wgsl && !has_vertex || sheet::has_conditions(text)
    };
    (noted, sheet.finish(may_serve_others))
}

fn on_interface(
    sheet: &mut Sheet,
    interface: &mut Interface,
    noted: &mut Visibilities,
    is_wgsl: bool,
) {
    for resource in &mut interface.resources {
        let notes = sheet.visit(&mut resource.declaration, None);
        take(sheet, &notes, |note| match note {
            Note::Visibility(stages) => {
                let all = noted.resources.entry((resource.group, resource.binding)).or_default();
                *all = all.union(*stages);
                Ok(true)
            }
            _ => on_resource(note, resource, is_wgsl),
        });
    }
    for immediates in &mut interface.immediates {
        let notes = sheet.visit(&mut immediates.declaration, None);
        take(sheet, &notes, |note| {
            let Note::Visibility(stages) = note else { return Ok(false) };
            noted.immediates = Some(noted.immediates.unwrap_or_default().union(*stages));
            Ok(true)
        });
    }
    interface.entry_points.iter_mut().for_each(|entry| on_entry_point(sheet, entry));
    let overrides = interface.overrides.iter_mut().map(|item| &mut item.declaration);
    for declaration in overrides.chain(interface.constants.iter_mut().map(|it| &mut it.declaration))
    {
        sheet.visit(declaration, None);
    }
    for structure in &mut interface.structs {
        sheet.visit(&mut structure.declaration, None);
        for member in &mut structure.members {
            sheet.visit(&mut member.declaration, Some(&structure.declaration.name));
        }
    }
}

/// Offers each note to `apply`, which says whether it was one for this declaration.
fn take(sheet: &mut Sheet, notes: &[usize], mut apply: impl FnMut(&Note) -> Result<bool, Problem>) {
    for (position, index) in notes.iter().enumerate() {
        let note = &sheet.entries[*index].note;
        let mut earlier = notes[..position].iter().map(|other| &sheet.entries[*other].note);
        let outcome = match earlier.find(|other| other.name() == note.name()) {
            Some(other) if other != note => {
                Err(Problem::new(format!("the note `{}` is given two values", note.name())))
            }
            _ => apply(note),
        };
        let entry = &mut sheet.entries[*index];
        if outcome.is_err() && entry.is_applied {
            continue;
        }
        entry.is_applied |= outcome.unwrap_or_else(|problem| {
            sheet.problems.push(entry.blame(problem));
            true
        });
    }
}

fn on_resource(note: &Note, resource: &mut Resource, is_wgsl: bool) -> Result<bool, Problem> {
    use ResourceKind::{CombinedSampler, Sampler, StorageTexelBuffer, StorageTexture, Texture};
    use SampleKind::{Depth, Float, UnfilterableFloat};
    match (note, &mut resource.kind) {
        (Note::Unfilterable, Texture(texture) | CombinedSampler(texture, _))
            if matches!(texture.sample, Float | UnfilterableFloat) =>
        {
            texture.sample = UnfilterableFloat;
        }
        (Note::Depth, Texture(texture) | CombinedSampler(texture, _))
            if !is_wgsl && matches!(texture.sample, Float | UnfilterableFloat | Depth) =>
        {
            texture.sample = Depth;
            resource.is_read_as_colour = false;
        }
        (Note::NonFiltering, Sampler(kind) | CombinedSampler(_, kind))
            if *kind != SamplerKind::Comparison =>
        {
            *kind = SamplerKind::NonFiltering;
        }
        (Note::Comparison, Sampler(kind)) if !is_wgsl => *kind = SamplerKind::Comparison,
        (Note::DynamicOffset, ResourceKind::UniformBuffer | ResourceKind::StorageBuffer(_))
            if resource.count == Count::One =>
        {
            resource.dynamic_offset = true;
        }
        (Note::Format(format), StorageTexture(texture) | StorageTexelBuffer(texture))
            if texture.format.is_none_or(|declared| declared.name() == format) =>
        {
            texture.format = Some(formats::storage(format, texture.sample)?);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn on_entry_point(sheet: &mut Sheet, entry: &mut EntryPoint) {
    sheet.visit(&mut entry.declaration, None);
    let is_vertex = entry.stage == Stage::Vertex;
    let mut loose_instances = Vec::new();
    for inputs in &mut entry.inputs {
        if let Some(structure) = &mut inputs.structure {
            let notes = sheet.visit(structure, None);
            take(sheet, &notes, |note| {
                let applies = is_vertex && *note == Note::Instance;
                inputs.per_instance |= applies;
                Ok(applies)
            });
        }
        let parent = inputs.structure.as_ref().map(|structure| structure.name.as_str());
        let instances = inputs.varyings.extract_if(.., |varying| {
            let mut per_instance = false;
            let notes = sheet.visit(&mut varying.declaration, parent);
            take(sheet, &notes, |note| {
                match note {
                    Note::Instance if is_vertex && parent.is_none() => per_instance = true,
                    Note::Format(format) if is_vertex => {
                        formats::check_vertex(format, varying)?;
                        varying.format = Some(format.clone());
                    }
                    _ => return Ok(false),
                }
                Ok(true)
            });
            per_instance
        });
        loose_instances.extend(instances);
    }
    if !loose_instances.is_empty() {
        entry.inputs.retain(|inputs| !inputs.varyings.is_empty());
        entry.inputs.push(Inputs {
            structure: None,
            varyings: loose_instances,
            per_instance: true,
        });
    }
    for output in
        entry.outputs.iter_mut().filter(|it| it.declaration.place != entry.declaration.place)
    {
        sheet.visit(&mut output.declaration, Some(&entry.declaration.name));
    }
}
