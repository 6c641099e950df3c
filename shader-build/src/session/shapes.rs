//! Finding what the variants of a shader declare differently, one declaration at a time.

use std::collections::{BTreeMap, HashMap, HashSet};

use shader_runtime::ResourceKind;

use crate::bindings::signature;
use crate::model::condition::{Condition, Key};
use crate::model::interface::{Interface, Type, Varying};
use crate::model::problem::Problem;
use crate::model::shapes::{Declared, Form, Shape, Shapes};
use crate::model::source::Place;
use crate::model::space::Space;
use crate::model::words::Kind;
use crate::reflect::{self, merge};
use crate::sort::{self, Sort};

/// The most shapes of a whole shader that get a Rust module each.
const MAX_NAMED: usize = 32;

/// A declaration of one variant.
pub struct Found {
    /// As [`Form::words`].
    pub words: String,
    /// A feature has none.
    pub place: Option<Place>,
    /// Its indices are into that variant's interface.
    pub what: Declared,
}

/// All that `interface` declares. `numbered` is the interface by which its artifacts are numbered.
pub fn declarations(interface: &Interface, numbered: &Interface) -> Vec<Found> {
    let signatures =
        Vec::from_iter((0..interface.structs.len()).map(|it| signature(interface, it)));
    let struct_name = |index: usize| {
        format!("{} (layout {:.12})", interface.structs[index].declaration.name, signatures[index])
    };
    let contents = |ty: &Type| format!(" of {}", ty.name(&struct_name));
    let mut found = Vec::new();
    let mut add = |words, place: &Place, what| {
        found.push(Found { words, place: Some(place.clone()), what });
    };
    for (index, it) in interface.resources.iter().enumerate() {
        let is_combined = matches!(it.kind, ResourceKind::CombinedSampler(..));
        let sampler = is_combined.then(|| numbered.split_sampler_binding(it));
        let (name, kind) = (&it.declaration.name, Kind::from(it.kind));
        let mut words = format!("`{name}` (group {}, binding {}): a {kind}", it.group, it.binding);
        words.extend(it.ty.as_ref().map(contents));
        words.extend((it.count != shader_runtime::Count::One).then(|| format!(", {:?}", it.count)));
        words.extend(it.dynamic_offset.then_some(" with a dynamic offset"));
        words.extend(sampler.map(|binding| format!(" with its sampler at {binding}")));
        add(words, &it.declaration.place, Declared::Resource(index, sampler));
    }
    for (index, it) in interface.immediates.iter().enumerate() {
        let words = format!("the immediates `{}`{}", it.declaration.name, contents(&it.ty));
        add(words, &it.declaration.place, Declared::Immediates(index));
    }
    for (index, it) in interface.structs.iter().enumerate() {
        let what = Declared::Struct(signatures[index].clone());
        add(format!("the struct {}", struct_name(index)), &it.declaration.place, what);
    }
    for entry in &interface.entry_points {
        let (stage, name) = (entry.stage, &entry.declaration.name);
        let whose = format!("the {stage} entry point `{name}`");
        for (buffer, inputs) in entry.inputs.iter().enumerate() {
            let per_instance = inputs.per_instance;
            let step = if per_instance { " per instance" } else { "" };
            let holder =
                inputs.structure.as_ref().map_or(String::new(), |it| it.name.clone() + ".");
            for varying in inputs.varyings.iter().cloned().map(Box::new) {
                let words = format!("{whose} reads{step} {holder}{}", describe(&varying));
                let (place, entry_point) =
                    (varying.declaration.place.clone(), (stage, name.clone()));
                add(words, &place, Declared::Input { entry_point, buffer, per_instance, varying });
            }
        }
        for it in &entry.outputs {
            add(format!("{whose} writes {}", describe(it)), &it.declaration.place, Declared::Other);
        }
        add(whose, &entry.declaration.place, Declared::Other);
    }
    let features = interface.wgpu_features.iter().map(|it| format!("a need for {it}"));
    found.extend(features.map(|words| Found { words, place: None, what: Declared::Other }));
    found
}

fn describe(varying: &Varying) -> String {
    let Varying { location, scalar, components, locations, interpolation, sampling, .. } = varying;
    let name = &varying.declaration.name;
    let mut words = format!("{name}: {components} x {scalar} at location {location}");
    words.extend((*locations > 1).then(|| format!(" and the next {}", locations - 1)));
    words.extend(varying.blend_source.map(|source| format!(", blend source {source}")));
    words.extend(varying.format.as_ref().map(|format| format!(", read as {format}")));
    let is_usual = (*interpolation, *sampling) == Default::default();
    words.extend((!is_usual).then(|| format!(", {interpolation:?} {sampling:?}").to_lowercase()));
    words
}

/// What a build has learnt of combinations that it has not compiled.
pub struct Learnt {
    /// By a declaration's words.
    pub conditions: HashMap<String, Condition>,
    /// Whether the compiled ones have every combination of the axes that those ask about.
    pub has_every_shape: bool,
}

/// None if all `variants` declare the same. `union` is the interface that serves them all, if any.
pub fn find(
    space: &Space,
    variants: &[(Key, &Interface)],
    union: Option<&Interface>,
    learnt: Option<&Learnt>,
) -> Result<Option<Shapes>, Vec<Problem>> {
    let (mut distinct, mut all) = (Vec::<(Interface, Vec<Key>)>::new(), All::default());
    for &(key, interface) in variants {
        let interface = as_compiled(interface.clone(), union);
        match distinct.iter_mut().rfind(|(known, _)| *known == interface) {
            Some((_, keys)) => keys.push(key),
            None => distinct.push((interface, vec![key])),
        }
    }
    let mut classes = BTreeMap::<_, (Vec<Key>, Vec<(&str, &Interface)>)>::new();
    for (interface, keys) in &distinct {
        let mut found = declarations(interface, union.unwrap_or(interface));
        found.retain(|it| learnt.is_none_or(|learnt| learnt.conditions.contains_key(&it.words)));
        let class = classes.entry(sort::distinct(found.iter().map(|it| it.words.clone())));
        let class = class.or_default();
        class.0.extend(keys);
        class.1.push(("", interface));
        all.add(interface.clone(), found, keys);
    }
    if classes.len() < 2 {
        return Ok(None);
    }
    let asked = learnt.map_or(Key::MAX, |it| it.conditions.values().fold(0, |a, b| a | b.mask()));
    let axes = space.masks_in(asked);
    let condition = |keys: &[Key]| {
        let inside: HashSet<_> = keys.iter().copied().collect();
        let others = variants.iter().map(|(key, _)| *key).filter(|key| !inside.contains(key));
        Condition::separating(keys, &others.collect::<Vec<_>>(), &axes)
    };
    let mut named = Vec::new();
    if classes.len() <= MAX_NAMED && learnt.is_none_or(|it| it.has_every_shape) {
        for (keys, interfaces) in classes.into_values() {
            let (interface, _) = reflect::union_of_variants(&interfaces)?;
            named.push(Shape { when: condition(&keys), keys, interface });
        }
        named.order_by_key(|shape| shape.keys.iter().min().copied());
    }
    let (all, forms) = all.finish(|words, keys| match learnt {
        Some(learnt) => learnt.conditions[words].clone(),
        None => condition(keys),
    });
    Ok(Some(Shapes { has_union: union.is_some(), all, forms, named }))
}

/// Where a compiler learns a resource's kind from its use, the artifacts have the union's kind.
fn as_compiled(mut interface: Interface, union: Option<&Interface>) -> Interface {
    for own in &mut interface.resources {
        let mut united = union.iter().flat_map(|it| &it.resources);
        let same = united.find(|it| {
            (it.group, it.binding, &it.declaration.name)
                == (own.group, own.binding, &own.declaration.name)
        });
        own.kind = same.map_or(own.kind, |it| it.kind);
    }
    interface
}

/// Every form of every declaration.
#[derive(Default)]
struct All {
    interface: Interface,
    forms: BTreeMap<String, (Declared, Vec<Key>)>,
}

impl All {
    fn add(&mut self, mut own: Interface, found: Vec<Found>, keys: &[Key]) {
        let all = &mut self.interface;
        if found.iter().any(|it| !self.forms.contains_key(&it.words)) {
            merge::absorb(all, &mut own);
        }
        for Found { words, mut what, .. } in found {
            let Some((known, seen)) = self.forms.get_mut(&words) else {
                if let Declared::Resource(index, _) = &mut what {
                    all.resources.push(own.resources[*index].clone());
                    *index = all.resources.len() - 1;
                } else if let Declared::Immediates(index) = &mut what {
                    all.immediates.push(own.immediates[*index].clone());
                    *index = all.immediates.len() - 1;
                }
                self.forms.insert(words, (what, keys.to_vec()));
                continue;
            };
            seen.extend(keys);
            match (known, what) {
                (Declared::Resource(known, _), Declared::Resource(index, _)) => {
                    let visibility = &mut all.resources[*known].visibility;
                    *visibility = visibility.union(own.resources[index].visibility);
                }
                (Declared::Input { buffer: known, .. }, Declared::Input { buffer, .. }) => {
                    *known = buffer.max(*known);
                }
                _ => {}
            }
        }
    }

    /// Resources come in the order of their bindings, and inputs in that of their buffers.
    fn finish(self, condition: impl Fn(&str, &[Key]) -> Condition) -> (Interface, Vec<Form>) {
        let Self { interface: mut all, forms } = self;
        let forms = forms.into_iter().map(|(words, (what, keys))| {
            let when = condition(&words, &keys);
            Form { words, when, what }
        });
        let mut forms: Vec<_> = forms.collect();
        // The inputs of one struct share the words before the dot, and any others have none.
        let holder = |form: &Form| form.words.split_once('.').map(|(start, _)| start.to_owned());
        let mut ranks = HashMap::new();
        for form in &forms {
            if let Declared::Input { buffer, per_instance, .. } = form.what {
                let rank = ranks.entry((holder(form), per_instance)).or_insert(buffer);
                *rank = buffer.max(*rank);
            }
        }
        let mut order: Vec<_> = ranks.into_iter().map(|(holder, rank)| (rank, holder)).collect();
        order.order();
        for form in &mut forms {
            let holder = holder(form);
            if let Declared::Input { buffer, per_instance, .. } = &mut form.what {
                let own = (holder, *per_instance);
                *buffer = order.iter().position(|(_, it)| *it == own).unwrap_or_default();
            }
        }
        forms.order_by_key(|form| match &form.what {
            Declared::Resource(it, _) => {
                (0, all.resources[*it].group as usize, all.resources[*it].binding as usize)
            }
            Declared::Input { buffer, varying, .. } => {
                (1, *buffer, varying.declaration.place.span.start)
            }
            _ => (2, 0, 0),
        });
        let unsorted = std::mem::take(&mut all.resources);
        for form in &mut forms {
            match &mut form.what {
                Declared::Resource(index, _) => {
                    all.resources.push(unsorted[*index].clone());
                    *index = all.resources.len() - 1;
                }
                Declared::Input { varying, .. } => varying.declaration.place.span = 0..0,
                _ => {}
            }
        }
        merge::tidy(&mut all, |a, b| a.declaration.place.file == b.declaration.place.file);
        all.used_groups.clear();
        (all, forms)
    }
}
