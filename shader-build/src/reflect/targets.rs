//! The one interface that a shader's targets share, where they read its source differently.
//!
//! Targets with different defines unite as variants do. Direct3D's reading of HLSL needs more: its
//! resources have registers, and their groups and bindings are only nominal. So they are matched to
//! the other targets' by name, and take those targets' numbers.

use std::collections::HashSet;
use std::mem::discriminant;

use shader_runtime::{ResourceKind, Scalar, SlotRole, Target};

use super::merge;
use super::variants::union;
use crate::model::interface::{Declaration, Immediates, Interface, Resource, Type};
use crate::model::problem::Problem;
use crate::model::shader::Slot;
use crate::model::words::Kind;
use crate::sort::Sort;

/// What one run of a front end found.
pub struct Reading<'a> {
    /// The first of those that it serves.
    pub target: Target,
    /// Whether its groups and bindings are only nominal.
    pub is_nominal: bool,
    pub interface: &'a Interface,
}

/// There is at least one reading.
pub fn unite(readings: &[Reading]) -> Result<Interface, Vec<Problem>> {
    let first = readings.iter().find(|it| !it.is_nominal).unwrap_or(&readings[0]);
    let (plain, nominal): (Vec<_>, Vec<_>) =
        readings.iter().partition(|it| !it.is_nominal || it.target == first.target);
    let mut all =
        union("target", &Vec::from_iter(plain.iter().map(|it| (it.target.name(), it.interface))))?;
    for reading in nominal {
        let rest = merge_by_name(&mut all, reading.interface, [first.target, reading.target])?;
        all = union("target", &[(first.target.name(), &all), (reading.target.name(), &rest)])?;
    }
    Ok(all)
}

/// Where the united interface has a resource of a nominal one.
enum Counterpart {
    Resource(usize),
    /// The sampler of a combined sampler.
    SamplerOf(usize),
    Immediates(usize),
}

fn counterpart(all: &Interface, own: &Interface, resource: &Resource) -> Option<Counterpart> {
    // Stage files may each have a resource of one name.
    let by_name = |wanted: &Declaration| {
        let namesakes =
            all.resources.iter().enumerate().filter(|(_, it)| it.declaration.name == wanted.name);
        let nearness =
            |it: &Declaration| (it.place != wanted.place, it.place.file != wanted.place.file);
        namesakes.min_by_key(|(_, it)| nearness(&it.declaration)).map(|(index, _)| index)
    };
    let immediates =
        || all.immediates.iter().position(|it| it.declaration.name == resource.declaration.name);
    let combined = || {
        let is_sampler = matches!(resource.kind, ResourceKind::Sampler(_));
        let slot = |it: &Resource| (it.group, it.binding);
        let mut sharers =
            own.resources.iter().filter(|it| is_sampler && slot(it) == slot(resource));
        let is_combined =
            |it: &usize| matches!(all.resources[*it].kind, ResourceKind::CombinedSampler(..));
        sharers.find_map(|it| by_name(&it.declaration).filter(is_combined))
    };
    (by_name(&resource.declaration).map(Counterpart::Resource))
        .or_else(|| immediates().map(Counterpart::Immediates))
        .or_else(|| combined().map(Counterpart::SamplerOf))
}

/// Checks `own` against what `all` has under the same names, and gives those their registers.
/// Returns the rest of `own`, at bindings that are free.
fn merge_by_name(
    all: &mut Interface,
    own: &Interface,
    targets: [Target; 2],
) -> Result<Interface, Vec<Problem>> {
    let (mut rest, mut problems) = (own.clone(), Vec::new());
    let mut report = |declaration: &Declaration, difference: Option<Difference>| {
        let Some((path, [first, second])) = difference else { return };
        let (name, [a, b]) = (&declaration.name, targets);
        let problem =
            Problem::new(format!("`{name}{path}` is {first} for {a}, but {second} for {b}"));
        let problem = problem
            .at(declaration.place.clone())
            .note("all targets of a shader share one interface");
        problems.push(problem.help("declare it alike for both, or build them as two shaders"));
    };
    rest.resources.clear();
    for resource in &own.resources {
        match counterpart(all, own, resource) {
            Some(Counterpart::Resource(index)) => {
                report(
                    &resource.declaration,
                    compare_resources([all, own], [&all.resources[index], resource]),
                );
                all.resources[index].register = resource.register;
            }
            Some(Counterpart::Immediates(index)) => {
                let types = resource.ty.as_ref().map(|ty| [&all.immediates[index].ty, ty]);
                report(
                    &resource.declaration,
                    types.and_then(|it| compare([all, own], it, &mut HashSet::new())),
                );
                all.immediates[index].register = resource.register;
            }
            Some(Counterpart::SamplerOf(_)) => {}
            None => {
                let mut moved = resource.clone();
                let taken = all
                    .resources
                    .iter()
                    .chain(&rest.resources)
                    .filter(|it| it.group == moved.group);
                let taken: HashSet<_> = taken.map(|it| it.binding).collect();
                moved.binding =
                    (moved.binding..=u32::MAX).find(|it| !taken.contains(it)).unwrap_or(0);
                rest.resources.push(moved);
            }
        }
    }
    rest.immediates.retain(|block| {
        let Some(index) =
            all.immediates.iter().position(|it| it.declaration.name == block.declaration.name)
        else {
            return true;
        };
        report(
            &block.declaration,
            compare([all, own], [&all.immediates[index].ty, &block.ty], &mut HashSet::new()),
        );
        all.immediates[index].register = block.register;
        false
    });
    // Direct3D links stages by semantics and has no overrides, so its locations and values are no rivals.
    rest.entry_points.retain(|new| {
        all.entry_points
            .iter()
            .all(|it| (it.stage, &it.declaration.name) != (new.stage, &new.declaration.name))
    });
    rest.overrides
        .retain(|new| all.overrides.iter().all(|it| it.declaration.name != new.declaration.name));
    rest.wgpu_features.clear();
    merge::tidy(&mut rest, |_, _| true);
    if problems.is_empty() { Ok(rest) } else { Err(problems) }
}

/// The path to a member, as in `.lights.count`, and what it is on each side.
type Difference = (String, [String; 2]);

/// What each compiler learns from how a resource is used, such as depth or a format, may differ.
fn compare_resources(
    interfaces: [&Interface; 2],
    pair @ [a, b]: [&Resource; 2],
) -> Option<Difference> {
    let class = |it: &Resource| match it.kind {
        ResourceKind::CombinedSampler(texture, _) | ResourceKind::InputAttachment(texture, _) => {
            (discriminant(&ResourceKind::Texture(texture)), Some(texture.dimension))
        }
        ResourceKind::Texture(texture) => (discriminant(&it.kind), Some(texture.dimension)),
        ResourceKind::StorageTexture(texture) => (discriminant(&it.kind), Some(texture.dimension)),
        other => (discriminant(&other), None),
    };
    if class(a) != class(b) {
        return Some((String::new(), pair.map(|it| format!("a {}", Kind::from(it.kind)))));
    } else if a.count != b.count {
        return Some((String::new(), pair.map(|it| format!("of the count {:?}", it.count))));
    }
    compare(interfaces, [a.ty.as_ref()?, b.ty.as_ref()?], &mut HashSet::new())
}

/// The first place where the two would read the same bytes differently. Structs may be shared many
/// times over, so `seen` lets each pair be compared once.
fn compare(
    interfaces: [&Interface; 2],
    types: [&Type; 2],
    seen: &mut HashSet<[usize; 2]>,
) -> Option<Difference> {
    // SPIR-V has no `bool` in a buffer, and HLSL has no atomic types.
    let stored = |ty: &Type| match *ty {
        Type::Scalar(Scalar::Bool) => Type::Scalar(Scalar::U32),
        Type::Vector { scalar: Scalar::Bool, size } => Type::Vector { scalar: Scalar::U32, size },
        Type::Atomic(scalar) => Type::Scalar(scalar),
        _ => ty.clone(),
    };
    match types {
        [&Type::Struct(a), &Type::Struct(b)] => {
            let lists = [&interfaces[0].structs[a].members, &interfaces[1].structs[b].members];
            seen.insert([a, b]).then_some(())?;
            let filled = |side: usize| {
                lists[side].iter().filter(move |it| holds_data(interfaces[side], &it.ty))
            };
            filled(0).chain(filled(1)).find_map(|member| {
                let name = &member.declaration.name;
                let found = lists.map(|list| list.iter().find(|it| it.declaration.name == *name));
                let (path, sides) = match found {
                    [Some(a), Some(b)] if a.offset == b.offset => {
                        compare(interfaces, [&a.ty, &b.ty], seen)?
                    }
                    _ => (
                        String::new(),
                        found.map(|it| {
                            it.map_or("missing".into(), |it| format!("at byte {}", it.offset))
                        }),
                    ),
                };
                Some((format!(".{name}{path}"), sides))
            })
        }
        [
            Type::Array { element: a, length, stride },
            Type::Array { element: b, length: other, stride: step },
        ] if (length, stride) == (other, step) => compare(interfaces, [a, b], seen),
        [a, b] if stored(a) == stored(b) => None,
        _ => {
            let name = |side: usize| {
                types[side].name(&|it| interfaces[side].structs[it].declaration.name.clone())
            };
            Some((String::new(), [0, 1].map(|side| format!("`{}`", name(side)))))
        }
    }
}

/// An empty struct has no bytes to disagree about, and DXIL does not describe one.
fn holds_data(interface: &Interface, ty: &Type) -> bool {
    match ty {
        Type::Struct(index) => {
            interface.structs[*index].members.iter().any(|it| holds_data(interface, &it.ty))
        }
        Type::Array { element, .. } => holds_data(interface, element),
        _ => true,
    }
}

/// Says of each resource of `own` what `all` does: its group and binding, or that it is immediates.
pub fn renumber(own: &mut Interface, all: &Interface) {
    let found: Vec<_> = own.resources.iter().map(|it| counterpart(all, own, it)).collect();
    for (mut resource, found) in std::mem::take(&mut own.resources).into_iter().zip(found) {
        match found {
            Some(Counterpart::Resource(index) | Counterpart::SamplerOf(index)) => {
                (resource.group, resource.binding) =
                    (all.resources[index].group, all.resources[index].binding);
            }
            Some(Counterpart::Immediates(index)) if let Some(ty) = resource.ty.clone() => {
                own.immediates.push(Immediates { ty, ..all.immediates[index].clone() });
                continue;
            }
            _ => {}
        }
        own.resources.push(resource);
    }
    own.resources.order_by_key(|it| (it.group, it.binding));
}

/// Makes a slot that serves a resource of `own` say which of `all` that is.
pub fn renumber_slot(slot: &mut Slot, own: &Interface, all: &Interface) {
    let served = own.resources.iter().filter(|it| Some((it.group, it.binding)) == slot.resource);
    let Some(resource) = served.min_by_key(|it| it.declaration.name != slot.name) else { return };
    let at = |index: usize| Some((all.resources[index].group, all.resources[index].binding));
    match counterpart(all, own, resource) {
        Some(Counterpart::Resource(index)) => slot.resource = at(index),
        Some(Counterpart::SamplerOf(index)) => {
            (slot.role, slot.resource) = (SlotRole::SplitSampler, at(index))
        }
        Some(Counterpart::Immediates(_)) => {
            (slot.role, slot.resource) = (SlotRole::Immediates, None)
        }
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use shader_runtime::SlotClass;

    use super::*;

    /// The test kit links another build of this crate, so the interface crosses over as bytes.
    fn interface(declarations: &str) -> Interface {
        let source = format!("{declarations}\n@compute @workgroup_size(1) fn main() {{}}");
        let built = test_kit::Project::new().file("shaders/a.wgsl", source).build().assert_ok();
        postcard::from_bytes(&postcard::to_stdvec(&built.shaders[0].interface).unwrap()).unwrap()
    }

    fn united(vulkan: &Interface, direct3d: &Interface) -> Result<Interface, Vec<Problem>> {
        unite(&[
            Reading { target: Target::Dxil, is_nominal: true, interface: direct3d },
            Reading { target: Target::Spirv, is_nominal: false, interface: vulkan },
        ])
    }

    #[test]
    fn nominal_bindings_give_way_and_their_slots_follow() {
        let vulkan = interface(
            "var<immediate> push: f32;
             @group(0) @binding(1) var other: sampler;
             @group(2) @binding(7) var linear: sampler;",
        );
        let mut direct3d = interface(
            "@group(0) @binding(0) var linear: sampler;
             @group(0) @binding(1) var extra: sampler;
             @group(0) @binding(2) var<uniform> push: f32;",
        );
        let all = united(&vulkan, &direct3d).unwrap();
        let places = |it: &Interface| {
            Vec::from_iter(
                it.resources
                    .iter()
                    .map(|it| format!("{} {}.{}", it.declaration.name, it.group, it.binding)),
            )
        };
        assert_eq!(places(&all), ["other 0.1", "extra 0.2", "linear 2.7"]);
        let slots = [0, 1, 2].map(|binding| {
            let (role, class, resource) =
                (SlotRole::Resource, SlotClass::Sampler, Some((0, binding)));
            let mut slot = Slot {
                name: String::new(),
                role,
                resource,
                class,
                space: 0,
                index: 0,
                symbol: None,
            };
            renumber_slot(&mut slot, &direct3d, &all);
            (slot.role, slot.resource)
        });
        let (resource, immediates) = (SlotRole::Resource, SlotRole::Immediates);
        assert_eq!(slots, [(resource, Some((2, 7))), (resource, Some((0, 2))), (immediates, None)]);
        renumber(&mut direct3d, &all);
        assert_eq!(places(&direct3d), ["extra 0.2", "linear 2.7"]);
        assert_eq!(direct3d.immediates[0].declaration.name, "push");
    }

    #[test]
    fn a_member_that_lies_elsewhere_is_named_with_both_targets() {
        let with = |members: &str| {
            interface(&format!(
                "struct In {{ {members} }} struct S {{ inner: In }} @group(0) @binding(0) var<storage> s: S;"
            ))
        };
        for (members, expected) in [
            (
                "pad: vec4f, count: u32",
                "`s.inner.count` is at byte 0 for spirv, but at byte 16 for dxil",
            ),
            ("count: f32", "`s.inner.count` is `u32` for spirv, but `f32` for dxil"),
            (
                "count: u32, more: u32",
                "`s.inner.more` is missing for spirv, but at byte 4 for dxil",
            ),
        ] {
            assert_eq!(
                united(&with("count: u32"), &with(members)).unwrap_err()[0].message,
                expected
            );
        }
        united(&with("count: u32"), &with("@size(16) count: u32")).unwrap();
    }
}
