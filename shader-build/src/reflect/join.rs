//! The files of one shader, such as `lit.vert` and `lit.frag`, as one interface.
//!
//! Each file declares for itself what it needs, so two declarations of a binding need only agree
//! where both speak: either may leave out members of a block, or name things in its own way.

use shader_runtime::{Access, ResourceKind, SampleKind, SamplerKind};

use super::merge::{self, Layouts};
use crate::model::interface::{Declaration, Interface, Member, Override, Resource, Struct, Type};
use crate::model::problem::Problem;
use crate::sort::Sort;

pub fn join(into: &mut Interface, mut other: Interface) -> Vec<Problem> {
    merge::absorb(into, &mut other);
    let mut problems = Vec::new();
    for entry in other.entry_points {
        let key = (entry.stage, &entry.declaration.name);
        match into.entry_points.iter().find(|it| (it.stage, &it.declaration.name) == key) {
            Some(first) => {
                let message = format!("the shader has two {} stages", entry.stage);
                problems.push(conflict(message, &first.declaration, &entry.declaration));
            }
            None => into.entry_points.push(entry),
        }
    }

    let earlier = into.resources.len();
    for resource in other.resources {
        let at = (resource.group, resource.binding);
        let sharing = (0..earlier)
            .filter(|it| (into.resources[*it].group, into.resources[*it].binding) == at);
        let sharing: Vec<_> = sharing.collect();
        let joined =
            sharing.iter().find_map(|it| Some((*it, join_resource(into, *it, &resource)?)));
        match (joined, sharing.first()) {
            (Some((index, joined)), _) => into.resources[index] = joined,
            (None, Some(first)) if resource.only_for.is_none() => {
                let first = &into.resources[*first].declaration;
                let message = format!(
                    "`{}` and `{}` are both binding {} of group {}, but their types differ",
                    first.name, resource.declaration.name, at.1, at.0
                );
                let help = "stage files with one name are one shader; to part them, rename one";
                problems.push(conflict(message, first, &resource.declaration).help(help));
            }
            (None, _) => into.resources.push(resource),
        }
    }

    let has_immediates = !into.immediates.is_empty();
    for immediates in other.immediates {
        if !has_immediates {
            into.immediates.push(immediates);
        } else if let Some(ty) = join_types(into, &into.immediates[0].ty.clone(), &immediates.ty) {
            let first = &mut into.immediates[0];
            (first.ty, first.visibility) = (ty, first.visibility.union(immediates.visibility));
        } else {
            let first = &into.immediates[0].declaration;
            let message = format!(
                "the push constants `{}` and `{}` give the same bytes different types",
                first.name, immediates.declaration.name
            );
            problems.push(conflict(message, first, &immediates.declaration));
        }
    }

    for item in other.overrides {
        let name = &item.declaration.name;
        let is_same = |it: &&mut Override| {
            it.id == item.id && (it.id.is_some() || it.declaration.name == *name)
        };
        match into.overrides.iter_mut().find(is_same) {
            Some(first) if first.scalar == item.scalar => {
                first.default = first.default.take().filter(|it| Some(it) == item.default.as_ref())
            }
            Some(first) => {
                let message = format!(
                    "`{}` and `{name}` are one specialization constant, but one is `{}` and the other `{}`",
                    first.declaration.name, first.scalar, item.scalar
                );
                problems.push(conflict(message, &first.declaration, &item.declaration));
            }
            None => into.overrides.push(item),
        }
    }
    // A name that has another value in each file is no constant of the shader.
    for new in other.constants {
        match into.constants.iter().position(|it| it.declaration.name == new.declaration.name) {
            Some(at) if into.constants[at].components != new.components => {
                into.constants[at].components.clear()
            }
            Some(_) => {}
            None => into.constants.push(new),
        }
    }
    merge::tidy(into, |_, _| true);
    problems
}

fn conflict(message: String, first: &Declaration, second: &Declaration) -> Problem {
    Problem::new(message).at(second.place.clone()).label(first.place.clone(), "the other")
}

fn join_resource(into: &mut Interface, index: usize, other: &Resource) -> Option<Resource> {
    let first = into.resources[index].clone();
    let kind = join_kinds(first.kind, other.kind).filter(|_| first.count == other.count)?;
    let ty = match (&first.ty, &other.ty) {
        (Some(a), Some(b)) => Some(join_types(into, a, b)?),
        (a, b) => a.clone().or(b.clone()),
    };
    let mut joined = Resource {
        ty,
        visibility: first.visibility.union(other.visibility),
        dynamic_offset: first.dynamic_offset || other.dynamic_offset,
        ..first
    };
    joined.set_joint_kind(kind, other.is_read_as_colour);
    if joined.declaration.docs.is_empty() {
        joined.declaration.docs.clone_from(&other.declaration.docs);
    }
    merge::users(&mut joined.only_for, other.only_for.clone());
    Some(joined)
}

/// A note in either file holds for both, and so does a need to write.
fn join_kinds(mut a: ResourceKind, mut b: ResourceKind) -> Option<ResourceKind> {
    use ResourceKind::{
        CombinedSampler, Sampler, StorageBuffer, StorageTexelBuffer, StorageTexture, Texture,
    };
    let widest = |a: Access, b: Access| match (a, b) {
        _ if a == b => a,
        (Access::Atomic, _) | (_, Access::Atomic) => Access::Atomic,
        _ => Access::ReadWrite,
    };
    fn prefer<T: Copy + PartialEq>(a: &mut T, b: &mut T, usual: T, noted: T) {
        if [*a, *b] == [usual, noted] || [*b, *a] == [usual, noted] {
            (*a, *b) = (noted, noted);
        }
    }
    match (&mut a, &mut b) {
        (StorageBuffer(a), StorageBuffer(b)) => return Some(StorageBuffer(widest(*a, *b))),
        (StorageTexture(a), StorageTexture(b)) | (StorageTexelBuffer(a), StorageTexelBuffer(b)) => {
            (a.access, b.access) = (widest(a.access, b.access), widest(a.access, b.access));
            (a.format, b.format) = (a.format.or(b.format), b.format.or(a.format));
        }
        (Texture(a), Texture(b)) | (CombinedSampler(a, _), CombinedSampler(b, _)) => {
            prefer(&mut a.sample, &mut b.sample, SampleKind::Float, SampleKind::UnfilterableFloat);
        }
        _ => {}
    }
    if let (Sampler(a), Sampler(b)) | (CombinedSampler(_, a), CombinedSampler(_, b)) =
        (&mut a, &mut b)
    {
        prefer(a, b, SamplerKind::Filtering, SamplerKind::NonFiltering);
    }
    merge::kind_by_use(a, b)
}

/// A type with the members of both blocks, if no byte has two meanings.
fn join_types(interface: &mut Interface, a: &Type, b: &Type) -> Option<Type> {
    let mut layouts = Layouts::new(&interface.structs, false);
    if layouts.are_equal(a, b) {
        return Some(a.clone());
    }
    let (&Type::Struct(a), &Type::Struct(b)) = (a, b) else { return None };
    let (first, second) = (&interface.structs[a], &interface.structs[b]);
    // HLSL's `cbuffer Scene { SceneData scene; }` only wraps the struct that has the members.
    if let ([a], [b]) = (&first.members[..], &second.members[..])
        && a.offset == b.offset
    {
        let mut joined = Struct { size: first.size.max(second.size), ..first.clone() };
        let (a, b) = (a.ty.clone(), b.ty.clone());
        joined.members[0].ty = join_types(interface, &a, &b)?;
        interface.structs.push(joined);
        return Some(Type::Struct(interface.structs.len() - 1));
    }
    let end = |member: &Member| match member.ty {
        Type::Array { length: None, .. } => u32::MAX,
        _ => member.offset.saturating_add(interface.size_of(&member.ty)),
    };
    let mut members = first.members.clone();
    for member in &second.members {
        match first.members.iter().find(|it| it.offset < end(member) && member.offset < end(it)) {
            Some(overlapped) if layouts.is_same_member(overlapped, member) => {}
            Some(_) => return None,
            None if first
                .members
                .iter()
                .any(|it| it.declaration.name == member.declaration.name) =>
            {
                return None;
            }
            None => members.push(member.clone()),
        }
    }
    members.order_by_key(|member| member.offset);
    let size = first.size.max(second.size);
    interface.structs.push(Struct { declaration: first.declaration.clone(), members, size });
    Some(Type::Struct(interface.structs.len() - 1))
}
