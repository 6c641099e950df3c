//! Textures that cannot be filtered, against the samplers that they meet.

use std::collections::BTreeSet;

use shader_runtime::{ResourceKind, SampleKind, SamplerKind, TextureType};

use crate::model::interface::{Interface, Resource};
use crate::model::problem::Problem;
use crate::unit::Unit;

/// wgpu lets a filtering sampler meet depth.
fn cannot_be_filtered(texture: TextureType) -> bool {
    matches!(texture.sample, SampleKind::UnfilterableFloat | SampleKind::Sint | SampleKind::Uint)
}

/// A combined sampler meets only its own texture, so it needs no note of its own.
pub fn settle_combined(interface: &mut Interface) {
    for resource in &mut interface.resources {
        if let ResourceKind::CombinedSampler(texture, kind @ SamplerKind::Filtering) =
            &mut resource.kind
            && cannot_be_filtered(*texture)
        {
            *kind = SamplerKind::NonFiltering;
        }
    }
}

/// A float that is noted `unfilterable` needs the note on its sampler too. Integers can meet only
/// one kind of sampler, which is taken with a warning, so that a valid shader builds as it is.
pub fn check(unit: &mut Unit) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (texture, sampler) in bad_pairs(unit) {
        let resources = &mut unit.interface.resources;
        let is_float = matches!(resources[texture].kind,
            ResourceKind::Texture(it) if it.sample == SampleKind::UnfilterableFloat);
        let (texture, name) =
            (&resources[texture].declaration, &resources[sampler].declaration.name);
        let message = match is_float {
            true => format!(
                "`{}` is noted `unfilterable`, but it is sampled with `{name}`, which may filter",
                texture.name
            ),
            false => format!(
                "`{name}` samples the integers of `{}`, so it is taken as `non-filtering`",
                texture.name
            ),
        };
        let problem = Problem::new(message)
            .at(resources[sampler].declaration.place.clone())
            .label(texture.place.clone(), "cannot be filtered")
            .help(format!("put `// shader-build: non-filtering` on the line above `{name}`"));
        if is_float {
            problems.push(problem);
            continue;
        }
        unit.warnings.push(problem);
        resources[sampler].kind = ResourceKind::Sampler(SamplerKind::NonFiltering);
        let group = resources[sampler].group;
        resources.iter_mut().filter(|it| it.group == group).for_each(|it| it.shared_group = false);
    }
    problems
}

/// Each texture that cannot be filtered with each filtering sampler that it meets, as indices.
fn bad_pairs(unit: &Unit) -> BTreeSet<(usize, usize)> {
    let resources = &unit.interface.resources;
    let is_texture = |it: &Resource| matches!(it.kind, ResourceKind::Texture(texture) if cannot_be_filtered(texture) && !texture.multisampled);
    let is_sampler = |it: &Resource| it.kind == ResourceKind::Sampler(SamplerKind::Filtering);
    let mut pairs = BTreeSet::new();
    if !resources.iter().any(is_texture) || !resources.iter().any(is_sampler) {
        return pairs;
    }
    // What naga cannot read never reaches wgpu, whose rule this is.
    for ir in unit.parts.iter().filter_map(|part| part.ir(&unit.interface).ok()) {
        for (index, entry) in ir.module.entry_points.iter().enumerate() {
            let find = |global: naga::Handle<naga::GlobalVariable>| {
                let at = ir.module.global_variables[global].binding?;
                resources.iter().position(|it| {
                    (it.group, it.binding) == (at.group, at.binding)
                        && it.only_for.as_ref().is_none_or(|users| users.contains(&entry.name))
                })
            };
            let met = ir.info.get_entry_point(index).sampling_set.iter();
            let met = met.filter_map(|key| Some((find(key.image)?, find(key.sampler)?)));
            pairs.extend(
                met.filter(|it| is_texture(&resources[it.0]) && is_sampler(&resources[it.1])),
            );
        }
    }
    pairs
}
