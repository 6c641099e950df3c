//! Textures that cannot be filtered, against the samplers that they meet.

use shader_runtime::{ResourceKind, SampleKind, SamplerKind, TextureType};

use crate::interface::{Interface, Resource};
use crate::problem::Problem;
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

pub fn check(unit: &Unit) -> Vec<Problem> {
    let resources = &unit.interface.resources;
    let is_texture = |it: &&Resource| matches!(it.kind, ResourceKind::Texture(texture) if cannot_be_filtered(texture) && !texture.multisampled);
    let is_sampler = |it: &&Resource| it.kind == ResourceKind::Sampler(SamplerKind::Filtering);
    if !resources.iter().any(|it| is_texture(&it)) || !resources.iter().any(|it| is_sampler(&it)) {
        return Vec::new();
    }

    let mut pairs = Vec::new();
    // What naga cannot read never reaches wgpu, whose rule this is.
    for ir in unit.parts.iter().filter_map(|part| part.ir(&unit.interface).ok()) {
        for (index, entry) in ir.module.entry_points.iter().enumerate() {
            let find = |global: naga::Handle<naga::GlobalVariable>| {
                let at = ir.module.global_variables[global].binding?;
                resources.iter().find(|it| {
                    (it.group, it.binding) == (at.group, at.binding)
                        && it.only_for.as_ref().is_none_or(|users| users.contains(&entry.name))
                })
            };
            let met = ir.info.get_entry_point(index).sampling_set.iter();
            pairs.extend(met.filter_map(|key| {
                Some((find(key.image).filter(is_texture)?, find(key.sampler).filter(is_sampler)?))
            }));
        }
    }
    pairs.sort_by_key(|(texture, sampler)| {
        (sampler.group, sampler.binding, texture.group, texture.binding)
    });
    pairs.dedup();
    pairs.into_iter().map(|(texture, sampler)| refusal(texture, sampler)).collect()
}

fn refusal(texture: &Resource, sampler: &Resource) -> Problem {
    let is_float = matches!(texture.kind, ResourceKind::Texture(it) if it.sample == SampleKind::UnfilterableFloat);
    let why = if is_float { "is noted `unfilterable`" } else { "holds integers" };
    let (texture, sampler) = (&texture.declaration, &sampler.declaration);
    Problem::new(format!(
        "`{}` {why}, but it is sampled with `{}`, which may filter",
        texture.name, sampler.name
    ))
    .label(sampler.place.clone(), "a filtering sampler")
    .label(texture.place.clone(), "cannot be filtered")
    .help(format!("put `// shader-build: non-filtering` on the line above `{}`", sampler.name))
}
