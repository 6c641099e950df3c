//! One Rust type for each version of each group.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write as _;

use shader_runtime::{ResourceKind, Stage};

use super::exports::Foreign;
use super::shapes::{Part, name_among};
use super::{ModuleId, Plan, ShaderPlan};
use crate::bindings::data::Types;
use crate::bindings::ident::camel;
use crate::model::interface::{EntryPoint, Resource};

pub struct GroupItem<'a> {
    pub module: ModuleId,
    pub ident: String,
    pub index: u32,
    /// The shader whose structs its resources refer to.
    pub shader: usize,
    /// Sorted by binding, and visible wherever one of the shaders that have it needs them.
    pub resources: Vec<Resource>,
    /// For each resource, the binding of its sampler if it is a combined one.
    pub sampler_bindings: Vec<Option<u32>>,
    /// Equal for identical copies.
    pub signature: String,
    /// Set if a library has this very group.
    pub foreign: Option<Foreign<'a>>,
}

/// One way to read a group in which two declarations share a binding, or the only way.
#[derive(Default)]
struct Reading<'a> {
    by_binding: BTreeMap<u32, &'a Resource>,
    /// What tells it from the first, such as `ForBlur`.
    suffix: String,
}

pub fn add(plan: &mut Plan) {
    let mut by_key = HashMap::new();
    for index in 0..plan.shaders.len() {
        if matches!(plan.shaders[index].part, Part::AllForms) {
            continue;
        }
        let resources = &plan.shaders[index].shader.interface.resources;
        for declared in resources.chunk_by(|a, b| a.group == b.group) {
            if let Part::File { is_first } = plan.shaders[index].part {
                if declared.iter().all(|it| it.shared_group && it.only_for.is_none()) {
                    let id = intern(plan, &mut by_key, index, declared.iter().collect());
                    let (group, name) =
                        (&mut plan.groups[id], format!("Group{}", declared[0].group));
                    let types = &mut plan.modules.all[group.module].our_types;
                    if is_first && group.ident.is_empty() && !types.contains(&name) {
                        group.ident = types.claim(name);
                    }
                }
                continue;
            }
            let (readings, choices) = readings(&plan.shaders[index], declared);
            let first = plan.shaders[index].groups.len();
            for Reading { by_binding, suffix } in readings {
                let id = intern(plan, &mut by_key, index, by_binding.into_values().collect());
                let shader = &mut plan.shaders[index];
                let types = &mut plan.modules.all[shader.module].our_types;
                let name = types.claim(format!("Group{}{suffix}", declared[0].group));
                if plan.groups[id].module == shader.module {
                    plan.groups[id].ident = name.clone();
                }
                shader.groups.push((id, name));
            }
            let shader = &mut plan.shaders[index];
            for (entry, (choice, is_free)) in shader.entries.iter_mut().zip(choices) {
                entry.groups.push((shader.groups[first + choice].0, is_free));
            }
        }
    }
    let mut rivals = HashMap::<_, usize>::new();
    plan.groups.iter().for_each(|it| *rivals.entry((it.module, it.index)).or_default() += 1);
    for (id, group) in plan.groups.iter_mut().enumerate() {
        let shader = &plan.shaders[group.shader];
        if group.ident.is_empty() {
            let types = &mut plan.modules.all[group.module].our_types;
            let mut name = format!("Group{}", group.index);
            if shader.is_part() && rivals[&(group.module, group.index)] > 1 {
                let has_it = |it: &ShaderPlan| it.groups.iter().any(|(own, _)| *own == id);
                name += &camel(&name_among(&plan.shaders, shader, has_it));
            } else if types.contains(&name) {
                name = format!("{name}For{}", camel(&shader.shader.name));
            }
            group.ident = types.claim(name);
        }
        let struct_name = |index: usize| plan.structs[shader.structs[index]].signature.clone();
        group.signature = describe(group, &Types::new(shader.interface, &struct_name));
        for resource in &group.resources {
            write!(group.signature, "{:?}", resource.visibility).unwrap();
        }
    }
}

fn intern(
    plan: &mut Plan,
    by_key: &mut HashMap<(ModuleId, String), usize>,
    shader_index: usize,
    resources: Vec<&Resource>,
) -> usize {
    let shader = &plan.shaders[shader_index];
    let is_shared = resources.iter().all(|resource| resource.shared_group);
    let file = &resources[0].declaration.place.file;
    let sampler_binding = |resource: &&Resource| {
        let is_combined = matches!(resource.kind, ResourceKind::CombinedSampler(..));
        is_combined.then(|| shader.numbering().split_sampler_binding(resource))
    };
    let group = GroupItem {
        module: if is_shared { plan.modules.of(file) } else { shader.home },
        ident: String::new(),
        index: resources[0].group,
        shader: shader_index,
        sampler_bindings: resources.iter().map(sampler_binding).collect(),
        resources: resources.into_iter().cloned().collect(),
        signature: String::new(),
        foreign: None,
    };
    let struct_name = |index: usize| shader.structs[index].to_string();
    let key = (group.module, describe(&group, &Types::new(shader.interface, &struct_name)));
    let id = *by_key.entry(key).or_insert(plan.groups.len());
    match plan.groups.get_mut(id) {
        Some(known) => known.resources.iter_mut().zip(group.resources).for_each(|(known, new)| {
            known.visibility = known.visibility.union(new.visibility);
        }),
        None => plan.groups.push(group),
    }
    id
}

/// All that makes a group what it is, except who sees it.
pub fn describe(group: &GroupItem, types: &Types) -> String {
    let mut text = group.index.to_string();
    for Resource { declaration, binding, kind, count, ty, dynamic_offset, .. } in &group.resources {
        let ty = ty.as_ref().map(|ty| types.name(ty));
        write!(text, "{:?}", (&declaration.name, binding, kind, count, ty, dynamic_offset))
            .unwrap();
    }
    text
}

/// The fewest readings, found greedily, that give each entry point the declarations that it uses.
/// Each entry point also gets its reading's index, and whether any other would do as well.
fn readings<'a>(
    shader: &ShaderPlan,
    declared: &'a [Resource],
) -> (Vec<Reading<'a>>, Vec<(usize, bool)>) {
    let mut readings = vec![Reading::default()];
    let mut choices = Vec::new();
    for (point, entry) in shader.interface.entry_points.iter().zip(&shader.entries) {
        let used: Vec<_> =
            declared.iter().filter(|resource| is_only_for(resource, point)).collect();
        let fits = |reading: &Reading| {
            let taken = |resource: &&Resource| reading.by_binding.get(&resource.binding).copied();
            used.iter().all(|it| taken(it).is_none_or(|other| std::ptr::eq(other, *it)))
        };
        let choice = readings.iter().position(fits).unwrap_or_else(|| {
            readings.push(Reading { suffix: format!("For{}", entry.marker), ..Reading::default() });
            readings.len() - 1
        });
        readings[choice].by_binding.extend(used.iter().map(|it| (it.binding, *it)));
        choices.push((choice, used.is_empty() && point.stage == Stage::Vertex));
    }
    // Every reading has every binding, since passthrough numbers them by their rank.
    for reading in &mut readings {
        for resource in declared {
            reading.by_binding.entry(resource.binding).or_insert(resource);
        }
    }
    choices.iter_mut().for_each(|(_, is_free)| *is_free &= readings.len() > 1);
    (readings, choices)
}

fn is_only_for(resource: &Resource, entry: &EntryPoint) -> bool {
    let is_named = resource.only_for.iter().flatten().any(|name| *name == entry.declaration.name);
    is_named && resource.visibility.contains(entry.stage)
}
