//! A library's side of sharing types, and finding the groups that a library has already.

use std::collections::HashSet;

use shader_runtime::{Count, ResourceKind, SampleKind, SamplerKind, Stages};

use super::exports::{Export, Exports, Imports, Item, braced, struct_outline, type_outline};
use super::groups::{GroupItem, describe};
use super::modules::{GENERATED, Modules};
use super::{Plan, ShaderPlan};
use crate::bindings::data::Types;
use crate::model::interface::Resource;
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::model::source::SourcePath;
use crate::model::words::Kind;

/// All the types that the plan writes.
pub fn exports(plan: &Plan) -> Exports {
    let mut exports = Vec::new();
    for item in plan.structs.iter().filter(|item| item.foreign.is_none()) {
        let (interface, index) = (&plan.shaders[item.source.0].types, item.source.1);
        let declaration = &interface.structs[index].declaration;
        let export = |kind: fn(String) -> Item, key: &str, outline: &str| Export {
            file: declaration.place.file.clone(),
            item: kind(declaration.name.clone()),
            path: plan.modules.path(Modules::ROOT, item.module, &item.ident),
            key: key.to_owned(),
            outline: outline.to_owned(),
            signature: item.signature.clone(),
            attributes: item.attributes.as_ref().map(|it| format!("{it:?}")),
            visibility: Vec::new(),
        };
        // A packed struct may happen to serve a buffer, but says nothing of what one should hold.
        let outline = item.is_in_buffer().then(|| struct_outline(interface, index));
        exports.push(export(Item::Struct, &item.signature, &outline.unwrap_or_default()));
        exports.extend(item.inputs.iter().map(|(key, outline)| export(Item::Vertex, key, outline)));
    }
    for group in plan.groups.iter().filter(|group| group.foreign.is_none()) {
        let Some(file) = file_of(group) else { continue };
        let name = format!("{GENERATED}::{}", group.ident);
        exports.push(Export {
            file: file.clone(),
            item: Item::Group(group.index),
            path: plan.modules.path(Modules::ROOT, group.module, &name),
            key: key(plan, group),
            outline: outline(&plan.shaders[group.shader], group),
            signature: String::new(),
            attributes: None,
            visibility: group.resources.iter().map(|it| it.visibility).collect(),
        });
    }
    Exports(exports)
}

/// Marks the groups that are a library's, and gives an error for each that ought to be.
pub fn find_groups<'a>(plan: &mut Plan<'a>, imports: &Imports<'a>) -> Vec<(usize, Problem)> {
    let (mut stages, mut exact) = (vec![Stages::default(); plan.groups.len()], HashSet::new());
    for shader in &plan.shaders {
        let own: Stages = shader.interface.entry_points.iter().map(|it| it.stage).collect();
        for (id, _) in &shader.groups {
            stages[*id] = stages[*id].union(own);
            // The union of several variants' groups need not be a version that any of them has.
            if !shader.is_whole() || shader.whole.shapes.is_none() {
                exact.insert(*id);
            }
        }
    }
    let mut errors = Vec::new();
    for (id, stages) in stages.into_iter().enumerate() {
        let group = &plan.groups[id];
        let is_shared = group.resources.iter().all(|it| it.shared_group);
        let Some(file) = file_of(group).filter(|_| is_shared) else { continue };
        let versions = imports.versions(file, Item::Group(group.index));
        let Some(first) = versions.first() else { continue };
        let (shader, key) = (&plan.shaders[group.shader], key(plan, group));
        let serves = |(resource, offered): (&Resource, &Stages)| {
            resource.visibility.iter().all(|it| !stages.contains(it) || offered.contains(it))
        };
        let found = versions.iter().find(|it| {
            it.export.key == key && group.resources.iter().zip(&it.export.visibility).all(serves)
        });
        let outline = outline(shader, group);
        if let Some(&found) = found {
            let group = &mut plan.groups[id];
            group.foreign = Some(found);
            for (resource, visibility) in group.resources.iter_mut().zip(&found.export.visibility) {
                resource.visibility = *visibility;
            }
            let stages = found.export.visibility.iter().map(|it| format!("{it:?}"));
            group.signature = stages.fold(key, |text, it| text + &it);
        } else if (exact.contains(&id) || shader.is_file())
            && versions.iter().all(|it| it.export.outline != outline)
        {
            let at = &group.resources[0].declaration;
            errors.push((shader.index, first.mismatch(shader.whole, at, &outline)));
        }
    }
    errors
}

/// The one file that declares it. A group in which declarations share a binding has a reading for
/// each entry point, and so is each crate's own.
fn file_of<'a>(group: &'a GroupItem) -> Option<&'a SourcePath> {
    let file = &group.resources[0].declaration.place.file;
    let is_plain = |it: &Resource| it.declaration.place.file == *file && it.only_for.is_none();
    group.resources.iter().all(is_plain).then_some(file)
}

fn key(plan: &Plan, group: &GroupItem) -> String {
    let shader = &plan.shaders[group.shader];
    let struct_name = |index: usize| plan.structs[shader.structs[index]].signature.clone();
    describe(group, &Types::new(shader.interface, &struct_name))
}

fn outline(shader: &ShaderPlan, group: &GroupItem) -> String {
    braced(group.resources.iter().map(|resource| {
        let mut text = format!("{} at binding {}", resource.declaration.name, resource.binding);
        // The other languages learn of depth, comparison and access from how a shader uses them.
        if shader.shader.language == Language::Wgsl {
            text += &format!(": {}", Kind::from(without_notes(resource.kind)));
        }
        let ty = resource.ty.as_ref().map(|ty| type_outline(shader.interface, ty));
        text.extend(ty.map(|ty| format!(" of {ty}")));
        if let Count::Array(length) = resource.count {
            text += &format!(", {length} times");
        }
        text
    }))
}

fn without_notes(mut kind: ResourceKind) -> ResourceKind {
    match &mut kind {
        ResourceKind::Texture(texture) if texture.sample == SampleKind::UnfilterableFloat => {
            texture.sample = SampleKind::Float;
        }
        ResourceKind::Sampler(sampler @ SamplerKind::NonFiltering) => {
            *sampler = SamplerKind::Filtering;
        }
        _ => {}
    }
    kind
}
