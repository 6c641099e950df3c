//! Puts samplers in `s` registers. naga reaches them through a heap and a buffer of indices.

use std::collections::HashSet;

use naga::TypeInner;
use naga::back::hlsl::BindingMap;

use super::declarations::{brackets, register};
use crate::back::patch::{Outcome, Patch, count, find};
use crate::ir::edit::types_holding;

pub fn declare(patch: &mut Patch, registers: &BindingMap) -> Outcome {
    let (text, module, globals) = (patch.text, patch.module, &patch.module.global_variables);
    let is_sampler = types_holding(module, |_, ty| matches!(ty, TypeInner::Sampler { .. }));
    let samplers: Vec<_> = globals.iter().filter(|it| is_sampler[it.1.ty.index()]).collect();
    if samplers.is_empty() {
        return Ok(());
    }
    let groups: HashSet<_> = samplers.iter().map(|it| it.1.binding.map(|it| it.group)).collect();
    let heaps = find(text, "naga$[2048]: register(").exactly(2)?;
    let indices = find(text, "StructuredBuffer<uint> nagaGroup$").exactly(groups.len())?;
    heaps.into_iter().chain(indices).for_each(|[all]| patch.remove_lines(all));
    let sampler =
        |name| patch.global(name).map(|it| &globals[it]).filter(|it| is_sampler[it.ty.index()]);
    let found = find(text, "static const $ $ = ..;")
        .only(|it| sampler(it[2]).is_some())
        .exactly(samplers.len())?;
    let found: Vec<_> =
        found.into_iter().filter_map(|[all, _, name]| Some((all, name, sampler(name)?))).collect();
    for (all, name, global) in found {
        let compares = patch.type_of(name) == Some(&TypeInner::Sampler { comparison: true });
        let ty = if compares { "SamplerComparisonState" } else { "SamplerState" };
        let length = match module.types[global.ty].inner {
            TypeInner::BindingArray { size, .. } => brackets(size),
            _ => String::new(),
        };
        patch.replace(all, format!("{ty} {name}{length} : {};", register(registers, 's', global)));
    }
    Ok(())
}

/// `heap[indices[name + i]]` becomes `name[i]`. A `NonUniformResourceIndex(…)` stays around `i`.
pub fn index(patch: &mut Patch) -> Outcome {
    let uses = find(patch.text, "naga$[..]").only(|it| it[1].ends_with("SamplerHeap"));
    for [_, heap, inside] in uses.exactly(count(patch.text, "nagaGroup$"))? {
        let [all, _, name, index] = find(inside, "nagaGroup$[$ + ..]").one()?;
        patch.replace(heap, name);
        patch.replace(all, index);
    }
    Ok(())
}

#[test]
fn no_heap_is_left() {
    let source = "enable wgpu_binding_array; @group(0) @binding(0) var one: sampler_comparison;
        @group(1) @binding(0) var many: binding_array<sampler, 2>;
        fn f(t: texture_2d<f32>, i: u32) -> vec4f { return textureSample(t, many[i], vec2(0)); }";
    let edits = |it: &mut Patch| {
        let declare = |it: &mut Patch| declare(it, &BindingMap::new());
        let text = crate::back::patch::run(it.text.to_owned(), it.program, &[&declare, &index])?;
        it.replace(it.text, text);
        Ok(())
    };
    (crate::back::testing::Writer::Hlsl.edit(edits, source))
        .turns("Heap", "SamplerComparisonState one : register(s0, space0); SamplerState many[2] :")
        .turns("nagaGroup", "many[NonUniformResourceIndex(i)]");
}
