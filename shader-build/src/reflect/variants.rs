//! The one interface that a shader's variants share: all that any of them declares.

use std::collections::{HashMap, HashSet};

use shader_runtime::{ResourceKind, SamplerKind};

use super::merge::{self, Layouts};
use crate::model::interface::{
    Declaration, EntryPoint, Immediates, Inputs, Interface, Resource, Varying,
};
use crate::model::problem::Problem;
use crate::sort::Sort;

/// Each interface comes with its name, and `each` is what they all are, such as "target".
pub fn union(each: &str, variants: &[(&str, &Interface)]) -> Result<Interface, Vec<Problem>> {
    Union { each, ..Union::default() }.of(variants).map(|union| union.interface)
}

/// Also says whether the union serves them all. If not, it has the first form of each declaration.
/// Only overrides must agree, since all variants take one `Overrides`.
pub fn union_of_variants(
    variants: &[(&str, &Interface)],
) -> Result<(Interface, bool), Vec<Problem>> {
    let union =
        Union { each: "variant", takes_conflicts: true, ..Union::default() }.of(variants)?;
    Ok((union.interface, !union.has_conflicts))
}

/// What differs between two forms of an override.
const OF_AN_OVERRIDE: &str = "type or id";

#[derive(Default)]
struct Union<'a> {
    each: &'a str,
    takes_conflicts: bool,
    has_conflicts: bool,
    interface: Interface,
    /// The variant that first had each declaration, by its name and where that starts.
    first_in: HashMap<(String, usize), &'a str>,
    differing_constants: HashSet<String>,
    problems: Vec<Problem>,
}

/// Two declarations that cannot both hold, and what differs between them.
struct Conflict(Declaration, Declaration, &'static str);

impl<'a> Union<'a> {
    fn of(mut self, variants: &[(&'a str, &Interface)]) -> Result<Self, Vec<Problem>> {
        let mut previous = None;
        for &(values, interface) in variants {
            // Most variants differ only in their bodies.
            if previous.replace(interface) != Some(interface) {
                self.add(values, interface.clone());
            }
            // Later variants would only repeat the same conflicts.
            if !self.problems.is_empty() {
                return Err(self.problems);
            }
        }
        Ok(self)
    }

    fn add(&mut self, values: &'a str, mut other: Interface) {
        let into = &mut self.interface;
        let inputs = other.entry_points.iter().flat_map(|entry| &entry.inputs);
        let varyings = inputs.flat_map(|inputs| &inputs.varyings);
        let varyings = varyings.chain(other.entry_points.iter().flat_map(|entry| &entry.outputs));
        let declarations = (other.resources.iter().map(|it| &it.declaration))
            .chain(other.immediates.iter().map(|it| &it.declaration))
            .chain(other.overrides.iter().map(|it| &it.declaration))
            .chain(varyings.map(|it| &it.declaration));
        for declaration in declarations {
            self.first_in.entry(key(declaration)).or_insert(values);
        }

        merge::absorb(into, &mut other);
        let mut conflicts = resources(into, other.resources);
        let earlier = into.immediates.len();
        for new in other.immediates {
            let is_same = |old: &&mut Immediates| {
                old.declaration.name == new.declaration.name
                    || old.only_for.is_none() && new.only_for.is_none()
            };
            match into.immediates[..earlier].iter_mut().find(is_same) {
                Some(old) if Layouts::new(&into.structs, true).are_equal(&old.ty, &new.ty) => {
                    old.visibility = old.visibility.union(new.visibility);
                    merge::users(&mut old.only_for, new.only_for);
                }
                Some(old) => {
                    conflicts.push(Conflict(old.declaration.clone(), new.declaration, "type"))
                }
                None => into.immediates.push(new),
            }
        }
        for new in other.entry_points {
            let is_same = |old: &&mut EntryPoint| {
                (old.stage, &old.declaration.name) == (new.stage, &new.declaration.name)
            };
            match into.entry_points.iter_mut().find(is_same) {
                Some(old) => conflicts.extend(entry_point(old, new)),
                None => into.entry_points.push(new),
            }
        }
        let earlier = into.overrides.len();
        for new in other.overrides {
            let mut olds = into.overrides[..earlier].iter_mut();
            match olds
                .find(|old| is_namesake(&old.declaration, &new.declaration) || old.key == new.key)
            {
                Some(old) if (old.scalar, &old.key) == (new.scalar, &new.key) => {
                    old.required |= new.required;
                    old.default.take_if(|default| Some(&*default) != new.default.as_ref());
                }
                Some(old) => conflicts.push(Conflict(
                    old.declaration.clone(),
                    new.declaration,
                    OF_AN_OVERRIDE,
                )),
                None => into.overrides.push(new),
            }
        }
        for new in other.constants {
            match into.constants.iter().find(|old| is_namesake(&old.declaration, &new.declaration))
            {
                Some(old) if (old.scalar, &old.components) == (new.scalar, &new.components) => {}
                Some(_) => drop(self.differing_constants.insert(new.declaration.name)),
                None => into.constants.push(new),
            }
        }
        into.constants.retain(|it| !self.differing_constants.contains(&it.declaration.name));
        merge::tidy(into, |a, b| a.declaration.place.file == b.declaration.place.file);
        self.has_conflicts |= !conflicts.is_empty();
        conflicts.retain(|Conflict(_, _, what)| !self.takes_conflicts || *what == OF_AN_OVERRIDE);
        for conflict in conflicts {
            self.problems.push(self.report(conflict, values));
        }
    }

    fn report(&self, Conflict(old, new, what): Conflict, values: &str) -> Problem {
        let (each, first) = (self.each, self.first_in.get(&key(&old)).unwrap_or(&values));
        let (first, second) = (format!("`{first}`"), format!("`{values}`"));
        let message = match old.name == new.name {
            true => format!(
                "the {what} of `{}` differs between the {each}s {first} and {second}",
                old.name
            ),
            false => format!(
                "`{}` of the {each} {first} and `{}` of the {each} {second} have one place, but not one {what}",
                old.name, new.name
            ),
        };
        let shared = if self.takes_conflicts { "their overrides" } else { "one interface" };
        let mut problem = Problem::new(message);
        if old.place != new.place {
            problem = problem.label(new.place, format!("with {second}"));
        }
        problem
            .label(old.place, format!("with {first}"))
            .note(format!("all {each}s of a shader share {shared}"))
            .help("declare it alike in each, or give each form a name and a binding or location of its own")
    }
}

fn key(declaration: &Declaration) -> (String, usize) {
    (declaration.name.clone(), declaration.place.span.start)
}

fn is_namesake(a: &Declaration, b: &Declaration) -> bool {
    (&a.name, &a.place.file) == (&b.name, &b.place.file)
}

fn resources(into: &mut Interface, resources: Vec<Resource>) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    let mut layouts = Layouts::new(&into.structs, true);
    let earlier = into.resources.len();
    let slot = |resource: &Resource| (resource.group, resource.binding);
    for new in resources {
        let olds = &into.resources[..earlier];
        let is_alias = |old: &Resource| old.only_for.is_some() || new.only_for.is_some();
        let found = (olds.iter().position(|old| {
            slot(old) == slot(&new) && old.declaration.name == new.declaration.name
        }))
        .or_else(|| olds.iter().position(|old| is_namesake(&old.declaration, &new.declaration)))
        .or_else(|| olds.iter().position(|old| slot(old) == slot(&new) && !is_alias(old)));
        let Some(index) = found else {
            into.resources.push(new);
            continue;
        };
        let old = &mut into.resources[index];
        let kind = unite_kinds(old, &new);
        let has_same_contents = match (&old.ty, &new.ty) {
            (Some(a), Some(b)) => layouts.are_equal(a, b),
            (a, b) => a == b,
        };
        let difference = match kind {
            _ if slot(old) != slot(&new) => "binding",
            Some(_) if !has_same_contents || old.count != new.count => "type",
            Some(_) if old.declaration.name != new.declaration.name => "name",
            Some(_) if old.dynamic_offset != new.dynamic_offset => "note `dynamic-offset`",
            None => "type",
            Some(kind) => {
                old.set_joint_kind(kind, new.is_read_as_colour);
                old.visibility = old.visibility.union(new.visibility);
                old.shared_group &= new.shared_group;
                merge::users(&mut old.only_for, new.only_for);
                continue;
            }
        };
        conflicts.push(Conflict(old.declaration.clone(), new.declaration, difference));
    }

    into.resources.order_by_key(slot);
    for group in into.resources.chunk_by_mut(|a, b| a.group == b.group) {
        let file = &group[0].declaration.place.file;
        let is_shared =
            group.iter().all(|it| it.shared_group && it.declaration.place.file == *file);
        group.iter_mut().for_each(|resource| resource.shared_group = is_shared);
    }
    conflicts
}

fn unite_kinds(old: &Resource, new: &Resource) -> Option<ResourceKind> {
    use SamplerKind::{Filtering, NonFiltering};
    let path = old.declaration.place.file.relative.to_lowercase();
    match (old.kind, new.kind) {
        (ResourceKind::Sampler(Filtering), kind @ ResourceKind::Sampler(NonFiltering))
        | (kind @ ResourceKind::Sampler(NonFiltering), ResourceKind::Sampler(Filtering)) => {
            Some(kind)
        }
        // WGSL declares depth and comparison, so there they cannot come from a use.
        (a, b) if path.ends_with(".wgsl") || path.ends_with(".wesl") => (a == b).then_some(a),
        (a, b) => merge::kind_by_use(a, b),
    }
}

fn entry_point(into: &mut EntryPoint, other: EntryPoint) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    into.writes_depth |= other.writes_depth;
    for new in other.outputs {
        let known = unite(into.outputs.iter(), &new, &mut conflicts);
        into.outputs.extend((!known).then_some(new));
    }
    for mut inputs in other.inputs {
        let olds = || into.inputs.iter().flat_map(|inputs| &inputs.varyings);
        inputs.varyings.retain(|new| !unite(olds(), new, &mut conflicts));
        let name = |inputs: &Inputs| {
            (inputs.structure.as_ref().map(|it| it.name.clone()), inputs.per_instance)
        };
        match into.inputs.iter_mut().find(|old| name(old) == name(&inputs)) {
            Some(old) => {
                old.varyings.extend(inputs.varyings);
                // In the order of the text, so that a vertex has one layout whichever came first.
                if old
                    .varyings
                    .iter()
                    .all(|it| it.declaration.place.file == old.varyings[0].declaration.place.file)
                {
                    old.varyings.order_by_key(|it| it.declaration.place.span.start);
                }
            }
            None if inputs.varyings.is_empty() => {}
            None => into.inputs.push(inputs),
        }
    }
    conflicts
}

/// Whether one of `olds` stands for `new`, rightly or with a conflict.
fn unite<'a>(
    olds: impl Iterator<Item = &'a Varying> + Clone,
    new: &Varying,
    conflicts: &mut Vec<Conflict>,
) -> bool {
    let slot = |it: &Varying| (it.location, it.blend_source);
    let form = |it: &Varying| {
        (it.scalar, it.components, it.locations, it.interpolation, it.sampling, it.format.clone())
    };
    if olds.clone().any(|old| slot(old) == slot(new) && form(old) == form(new)) {
        return true;
    }
    let mut olds = olds;
    let Some(old) = olds.find(|old| slot(old) == slot(new)) else { return false };
    conflicts.push(Conflict(old.declaration.clone(), new.declaration.clone(), "type"));
    true
}
