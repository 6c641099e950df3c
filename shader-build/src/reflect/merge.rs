//! What joining the files of a shader has in common with uniting its variants.

use std::collections::HashSet;
use std::mem::take;

use shader_runtime::{ResourceKind, SampleKind, SamplerKind};

use crate::model::interface::{Interface, Member, Struct, Type};
use crate::sort::Sort;

/// Moves the structs and the needs of `other` into `into`. The types in `other` then refer to those.
pub fn absorb(into: &mut Interface, other: &mut Interface) {
    let shift = into.structs.len();
    let members = other.structs.iter_mut().flat_map(|it| &mut it.members).map(|it| &mut it.ty);
    let resources = other.resources.iter_mut().filter_map(|it| it.ty.as_mut());
    let immediates = other.immediates.iter_mut().map(|it| &mut it.ty);
    for index in members.chain(resources).chain(immediates).filter_map(struct_index) {
        *index += shift;
    }
    into.structs.append(&mut other.structs);
    into.wgpu_features.append(&mut other.wgpu_features);
    for (entry_point, groups) in take(&mut other.used_groups) {
        *into.used_groups.entry(entry_point).or_default() |= groups;
    }
    into.workgroup_memory = into.workgroup_memory.max(other.workgroup_memory);
    into.meshes.absorb(take(&mut other.meshes));
}

fn struct_index(ty: &mut Type) -> Option<&mut usize> {
    match ty {
        Type::Struct(index) => Some(index),
        Type::Array { element, .. } => struct_index(element),
        _ => None,
    }
}

/// Sorts the resources, and keeps one copy of each struct that is still reached.
pub fn tidy(interface: &mut Interface, is_same_struct: impl Fn(&Struct, &Struct) -> bool) {
    struct Tidier<F> {
        old: Vec<Struct>,
        moved: Vec<Option<usize>>,
        new: Vec<Struct>,
        is_same_struct: F,
    }
    impl<F: Fn(&Struct, &Struct) -> bool> Tidier<F> {
        fn keep(&mut self, ty: &mut Type) {
            let Some(index) = struct_index(ty) else { return };
            if self.moved[*index].is_none() {
                let mut structure = self.old[*index].clone();
                structure.members.iter_mut().for_each(|member| self.keep(&mut member.ty));
                let twin = self.new.iter().position(|other| {
                    is_twin(other, &structure) && (self.is_same_struct)(other, &structure)
                });
                self.moved[*index] = twin.or(Some(self.new.len()));
                self.new.extend(twin.is_none().then_some(structure));
            }
            *index = self.moved[*index].unwrap_or_default();
        }
    }
    interface.resources.order_by_key(|resource| (resource.group, resource.binding));
    let old = take(&mut interface.structs);
    let mut tidier = Tidier { moved: vec![None; old.len()], old, new: Vec::new(), is_same_struct };
    interface.resources.iter_mut().filter_map(|it| it.ty.as_mut()).for_each(|ty| tidier.keep(ty));
    interface.immediates.iter_mut().for_each(|immediates| tidier.keep(&mut immediates.ty));
    interface.structs = tidier.new;
}

fn is_twin(a: &Struct, b: &Struct) -> bool {
    let key =
        |member: &'_ Member| (member.declaration.name.clone(), member.offset, member.ty.clone());
    (&a.declaration.name, a.size) == (&b.declaration.name, b.size)
        && a.members.iter().map(key).eq(b.members.iter().map(key))
}

/// Compares types that index one list of structs.
pub struct Layouts<'a> {
    structs: &'a [Struct],
    names_count: bool,
    /// Structs may be shared many times over, so each pair is compared once.
    equal: HashSet<(usize, usize)>,
}

impl<'a> Layouts<'a> {
    pub fn new(structs: &'a [Struct], names_count: bool) -> Self {
        Self { structs, names_count, equal: HashSet::new() }
    }

    pub fn are_equal(&mut self, a: &Type, b: &Type) -> bool {
        match (a, b) {
            (&Type::Struct(a), &Type::Struct(b)) => {
                if self.equal.contains(&(a, b)) {
                    return true;
                }
                let (first, second) = (&self.structs[a], &self.structs[b]);
                let is_equal = first.size == second.size
                    && first.members.len() == second.members.len()
                    && first
                        .members
                        .iter()
                        .zip(&second.members)
                        .all(|(a, b)| self.is_same_member(a, b));
                self.equal.extend(is_equal.then_some((a, b)));
                is_equal
            }
            (
                Type::Array { element: a, length, stride },
                Type::Array { element: b, length: other_length, stride: other_stride },
            ) => (length, stride) == (other_length, other_stride) && self.are_equal(a, b),
            _ => a == b,
        }
    }

    pub fn is_same_member(&mut self, a: &Member, b: &Member) -> bool {
        a.offset == b.offset
            && (!self.names_count || a.declaration.name == b.declaration.name)
            && self.are_equal(&a.ty, &b.ty)
    }
}

/// The kind that serves both, where a compiler learns of depth and comparison from their use.
pub fn kind_by_use(a: ResourceKind, b: ResourceKind) -> Option<ResourceKind> {
    let as_used = |mut kind| {
        match &mut kind {
            ResourceKind::Texture(texture)
                if matches!(texture.sample, SampleKind::Float | SampleKind::UnfilterableFloat) =>
            {
                texture.sample = SampleKind::Depth;
            }
            ResourceKind::Sampler(sampler @ SamplerKind::Filtering) => {
                *sampler = SamplerKind::Comparison
            }
            _ => {}
        }
        kind
    };
    [(a, b), (b, a)].into_iter().find(|(a, b)| a == b || as_used(*a) == *b).map(|(_, b)| b)
}

/// Joins two values of `only_for`.
pub fn users(into: &mut Option<Vec<String>>, other: Option<Vec<String>>) {
    for user in other.into_iter().flatten() {
        let users = into.get_or_insert_default();
        if !users.contains(&user) {
            users.push(user);
        }
    }
}
