//! All that a game's Rust assumes about a shader. [`Subject`] says how each part may change.

use std::collections::HashMap;

use shader_runtime::reload::published::{Facts, Subject};
use shader_runtime::{Count, Stage, Target};

use crate::model::interface::{EntryPoint, Interface, Resource, Type, Varying};
use crate::model::shader::{Artifact, Shader, Slot};
use crate::model::shapes::Declared;
use crate::model::space::Space;
use crate::model::words::{self, Kind};

pub fn of(shader: &Shader) -> String {
    let (mut facts, interface) = (Facts::default(), &shader.interface);
    let shared = shader.settings.describe();
    for (key, values) in shared.iter().filter(|(_, values)| !values.is_empty()) {
        facts.about(Subject::Setting, &[key]).values(values);
    }
    for (target, settings) in &shader.target_settings {
        facts.target = Some(*target);
        for (key, values) in settings.describe().iter().filter(|it| !shared.contains(it)) {
            facts.about(Subject::Setting, &[&format!("target.{target}.{key}")]).values(values);
        }
    }
    facts.target = None;
    let names = struct_names(interface);
    structs(&mut facts, interface, &names);
    resources(&mut facts, interface, &names);
    values(&mut facts, interface);
    entry_points(&mut facts, interface);
    for entry in &interface.entry_points {
        let names: [&dyn std::fmt::Display; 2] = [&entry.stage, &entry.declaration.name];
        facts.about(Subject::UsedGroups, &names).values(used_groups(shader, entry));
    }
    shapes(&mut facts, shader);
    if shader.settings.targets.contains(&Target::SpirvWgpu) {
        passthrough(&mut facts, interface);
    }
    for variant in &shader.variants {
        facts.variant = words::defines(&variant.values);
        for &index in &variant.artifacts {
            artifact(&mut facts, shader, &shader.artifacts[index]);
        }
    }
    facts.text
}

/// A bit for each group that `entry` uses: for each variant, or once for all of them.
pub fn used_groups(shader: &Shader, entry: &EntryPoint) -> Vec<u8> {
    let key = (entry.stage, entry.declaration.name.clone());
    let in_any = shader.interface.groups_used_by(entry);
    let each =
        shader.variants.iter().map(|it| shader.interface_at(it.interface).used_groups.get(&key));
    let mut each: Vec<_> = each.map(|used| used.copied().unwrap_or(in_any)).collect();
    if each.iter().all(|used| *used == each[0]) {
        each.truncate(1);
    }
    each
}

/// What a variant's own types and layouts are made from. wgpu checks the rest as it builds.
fn shapes(facts: &mut Facts, shader: &Shader) {
    let Some(shapes) = &shader.shapes else { return };
    let space = Space::new(&shader.settings);
    facts.about(Subject::Shapes, &[]);
    for form in &shapes.forms {
        let is_in_a_layout = match &form.what {
            Declared::Resource(..) | Declared::Immediates(_) => true,
            Declared::Input { entry_point: (stage, _), .. } => *stage == Stage::Vertex,
            Declared::Struct(_) | Declared::Other => false,
        };
        if is_in_a_layout {
            facts.value(&[&form.words, &space.describe(&form.when)]);
        }
    }
}

/// A name for each struct. Namesakes are told apart by their files, and then by their order.
fn struct_names(interface: &Interface) -> Vec<String> {
    let declarations = || interface.structs.iter().map(|it| &it.declaration);
    let mut namesakes = HashMap::<_, usize>::new();
    declarations().for_each(|it| *namesakes.entry(&it.name).or_default() += 1);
    let mut earlier = HashMap::<_, usize>::new();
    let names = declarations().map(|declaration| {
        let (name, file) = (&declaration.name, &declaration.place.file.relative);
        let count = earlier.entry((name, file)).or_default();
        *count += 1;
        match (namesakes[name], *count) {
            (1, _) => name.clone(),
            (_, 1) => format!("{file}::{name}"),
            (_, count) => format!("{file}::{name}#{count}"),
        }
    });
    names.collect()
}

/// To Rust, an atomic is a plain scalar.
fn type_name(ty: &Type, structs: &[String]) -> String {
    let mut plain = ty.clone();
    let mut inner = &mut plain;
    while let Type::Array { element, .. } = inner {
        inner = element;
    }
    if let Type::Atomic(scalar) = *inner {
        *inner = Type::Scalar(scalar);
    }
    plain.name(&|index| structs[index].clone())
}

fn structs(facts: &mut Facts, interface: &Interface, names: &[String]) {
    for (declared, name) in interface.structs.iter().zip(names) {
        let fields = declared.members.iter().map(|it| &it.declaration.name);
        facts.about(Subject::Fields, &[name]).values(fields.clone());
        for (member, field) in declared.members.iter().zip(fields) {
            facts.about(Subject::FieldOffset, &[name, field]).values([member.offset]);
            facts.about(Subject::FieldType, &[name, field]).values([type_name(&member.ty, names)]);
        }
        facts.about(Subject::StructSize, &[name]).values([declared.size]);
    }
}

fn list_resources(facts: &mut Facts, subject: Subject, interface: &Interface) {
    facts.about(subject, &[]);
    for it in &interface.resources {
        facts.value(&[&it.declaration.name, &it.group, &it.binding]);
    }
}

fn resources(facts: &mut Facts, interface: &Interface, names: &[String]) {
    list_resources(facts, Subject::Resources, interface);
    for it @ Resource { declaration, group, binding, .. } in &interface.resources {
        let count = match it.count {
            Count::One => String::new(),
            Count::Array(length) => format!("{length} times "),
            _ => "any number of times ".to_owned(),
        };
        let contents =
            it.ty.as_ref().map_or("".into(), |it| format!(" of {}", type_name(it, names)));
        let offset = if it.dynamic_offset { " with a dynamic offset" } else { "" };
        let (name, ty) = (&declaration.name, format!("{count}a {}", Kind::from(it.kind)));
        facts
            .about(Subject::ResourceType, &[name, group, binding])
            .values([ty + &contents + offset]);
        facts.about(Subject::ResourceStages, &[name, group, binding]).values(it.visibility.iter());
    }
    let blocks = interface.immediates.iter().map(|it| &it.declaration.name);
    facts.about(Subject::Immediates, &[]).values(blocks.clone());
    for (it, name) in interface.immediates.iter().zip(blocks) {
        facts.about(Subject::ImmediatesType, &[name]).values([type_name(&it.ty, names)]);
        facts.about(Subject::ImmediatesStages, &[name]).values(it.visibility.iter());
    }
}

fn values(facts: &mut Facts, interface: &Interface) {
    let required = interface.overrides.iter().filter(|it| it.required);
    facts.about(Subject::RequiredOverrides, &[]).values(required.map(|it| &it.declaration.name));
    for it in &interface.overrides {
        facts.about(Subject::Override, &[&it.declaration.name]).value(&[&it.scalar, &it.key]);
    }
    // Most constants are tuned in the shader and never read by Rust, so a new value is taken.
    for it in &interface.constants {
        facts.about(Subject::Constant, &[&it.declaration.name]).values(&it.components);
    }
}

fn varying(
    Varying { location, scalar, components, locations, blend_source, format, .. }: &Varying,
) -> String {
    let mut text = format!("{components} x {scalar} at location {location}");
    text.extend((*locations > 1).then(|| format!(" and the next {}", locations - 1)));
    text.extend(blend_source.map(|source| format!(", blend source {source}")));
    text.extend(format.as_ref().map(|format| format!(", read as {format}")));
    text
}

fn entry_points(facts: &mut Facts, interface: &Interface) {
    facts.about(Subject::EntryPoints, &[]);
    for entry in &interface.entry_points {
        facts.value(&[&entry.stage, &entry.declaration.name]);
    }
    for entry in &interface.entry_points {
        let (stage, name) = (&entry.stage, &entry.declaration.name);
        if *stage == Stage::Vertex {
            facts.about(Subject::VertexInputs, &[stage, name]);
            for buffer in &entry.inputs {
                let step = if buffer.per_instance { "instance" } else { "vertex" };
                for input in &buffer.varyings {
                    facts.value(&[&step, &input.declaration.name, &varying(input)]);
                }
            }
        } else if *stage == Stage::Fragment {
            facts
                .about(Subject::ColorOutputs, &[stage, name])
                .values(entry.outputs.iter().map(varying));
        } else {
            facts.about(Subject::WorkgroupOverrides, &[stage, name]);
            for (by, axis) in entry.workgroup_size_overrides.iter().zip(["x", "y", "z"]) {
                by.iter().for_each(|by| _ = facts.value(&[&axis, by]));
            }
        }
    }
}

fn artifact(facts: &mut Facts, shader: &Shader, Artifact { target, usage, .. }: &Artifact) {
    facts.target = Some(*target);
    for entry in &usage.entry_points {
        let (stage, name) = (&entry.stage, &entry.source_name);
        facts.about(Subject::Symbol, &[target, stage, name]).values([&entry.name]);
        // The game works out its dispatches from the size that it was built with.
        if let [x @ (1..), y, z] = &entry.workgroup_size {
            facts.about(Subject::WorkgroupSize, &[stage, name]).value(&[x, y, z]);
        }
    }
    if let Some(later) = &usage.later_wgpu {
        facts.about(Subject::LaterWgpu, &[]).value(&[&later.version, &later.reason]);
    }
    // wgpu reads all the rest from the shader itself, and `passthrough` speaks for its SPIR-V.
    let is_for_wgpu = matches!(target, Target::Wgsl | Target::SpirvWgpu);
    let Some(first) = usage.entry_points.first().filter(|_| !is_for_wgpu) else { return };
    let is_whole = shader.files.len() == 1 && !matches!(target, Target::Dxil | Target::GlslEs);
    let about = |facts: &mut Facts, of_whole, of_entry| match is_whole {
        true => _ = facts.about(of_whole, &[target]),
        false => _ = facts.about(of_entry, &[target, &first.stage, &first.source_name]),
    };
    // Vulkan's slots are the declared bindings.
    if *target != Target::Spirv {
        about(facts, Subject::Slots, Subject::EntrySlots);
        for Slot { name, role, class, space, index, symbol, .. } in &usage.slots {
            let symbol = symbol.as_ref().map(|it| format!(", named `{it}`")).unwrap_or_default();
            facts.value(&[name, role, class, index, space, &symbol]);
        }
    }
    about(facts, Subject::Needs, Subject::EntryNeeds);
    let profiles = usage.entry_points.iter().filter_map(|entry| entry.profile.as_ref());
    facts.values(usage.version.iter().chain(profiles).chain(&usage.features));
}

/// wgpu checks nothing of the SPIR-V that it passes through, so these facts do it instead.
fn passthrough(facts: &mut Facts, interface: &Interface) {
    facts.target = Some(Target::SpirvWgpu);
    // A binding's number there is its rank in its group.
    list_resources(facts, Subject::KeptResources, interface);
    facts.about(Subject::Features, &[]).values(&interface.wgpu_features);
    for entry in &interface.entry_points {
        let (stage, name) = (&entry.stage, &entry.declaration.name);
        if *stage == Stage::Fragment {
            let inputs = entry.inputs.iter().flat_map(|inputs| &inputs.varyings);
            facts.about(Subject::VaryingsRead, &[stage, name]).values(inputs.map(varying));
        } else {
            facts
                .about(Subject::VaryingsWritten, &[stage, name])
                .values(entry.outputs.iter().map(varying));
        }
    }
}
