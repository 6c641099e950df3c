//! A shader's interface and its artifacts, as constant data.

use shader_runtime::{SlotRole, Stage, Target};

use super::fields::stages;
use super::shapes::variants_value;
use super::{Flavor, Writer, our_path};
use crate::bindings::data::min_binding_size;
use crate::bindings::plan::{Plan, ShaderPlan, locations};
use crate::bindings::reload::{origin, used_groups};
use crate::bindings::text::{Code, literal, option, rows};
use crate::model::interface::{EntryPoint, Interface, Varying};
use crate::model::shader::{ArtifactEntryPoint, Shader, Slot, Usage};
use crate::sort::Sort;

impl Writer<'_> {
    pub(super) fn interface(&mut self, plan: &ShaderPlan) {
        let (shader, code) = (plan.shader, &mut self.parts[plan.module].common);
        if !plan.is_whole() {
            return write_interface(code, self.plan, plan, &[]);
        }
        code.gap();
        code.doc("Stands for this shader in types.");
        code.line("#[derive(Debug)]");
        code.line("pub enum Shader {}");

        // Most variants are called alike, and share one description.
        let mut usages = Vec::new();
        let usage_of = shader.artifacts.iter().map(|artifact| {
            let text = usage(&shader.interface, artifact.target, &artifact.usage);
            usages.iter().position(|known| *known == text).unwrap_or_else(|| {
                usages.push(text);
                usages.len() - 1
            })
        });
        let usage_of: Vec<_> = usage_of.collect();
        for &target in Target::ALL.iter().filter(|it| **it != Target::Wgsl) {
            write_artifacts(code, shader, target, &usage_of, "");
        }
        write_interface(code, self.plan, plan, &usages);
        for (flavor, more) in [(Flavor::Engine, ""), (Flavor::Wgpu, ", glue::IMPLIED_EXTENSIONS")] {
            write_artifacts(
                self.flavored(plan.module, flavor),
                shader,
                Target::Wgsl,
                &usage_of,
                more,
            );
        }
    }
}

pub fn artifacts_name(target: Target) -> String {
    target.name().replace('-', "_").to_uppercase()
}

/// `more` has further arguments for the macro that includes each.
fn write_artifacts(
    code: &mut Code,
    shader: &Shader,
    target: Target,
    usage_of: &[usize],
    more: &str,
) {
    let own = (0..shader.artifacts.len()).filter(|&index| shader.artifacts[index].target == target);
    let own: Vec<_> = own.collect();
    if own.is_empty() {
        return;
    }
    let all = rows(own.iter().map(|&index| {
        let path = literal(&shader.artifacts[index].path);
        format!("rt::__artifact!(INTERFACE.usages[{}], {path}{more})", usage_of[index])
    }));
    let by_variant = rows(shader.variants.iter().map(|variant| {
        let places = variant.artifacts.iter().filter_map(|index| own.binary_search(index).ok());
        format!("&{:?}", places.collect::<Vec<_>>())
    }));
    code.gap();
    code.doc(format!("The shader as `{target}`. A binary holds it only if it is used."));
    code.line(format!(
        "pub static {}: rt::Artifacts<Shader> = rt::Artifacts::new(&[{all}], &[{by_variant}]);",
        artifacts_name(target)
    ));
}

fn write_interface(code: &mut Code, all: &Plan, plan: &ShaderPlan, usages: &[String]) {
    let (shader, interface) = (plan.whole, &plan.shader.interface);
    let entry_points = shader.interface.entry_points.iter().map(|point| {
        let own = interface.entry_points.iter().find(|it| is_namesake(it, point));
        entry_point(shader, own.unwrap_or(point))
    });
    let immediates = interface.immediates.iter().map(|it| {
        let (name, size) = (literal(&it.declaration.name), min_binding_size(interface, &it.ty));
        format!("rt::ImmediatesInfo::new({name}, {size}, {})", stages(it.visibility))
    });
    let overrides = shader.interface.overrides.iter().map(|it| {
        let (name, id, key) = (literal(&it.declaration.name), option(it.id), literal(&it.key));
        format!("rt::OverrideInfo::new({name}, {id}, {key}, rt::Scalar::{:?})", it.scalar)
    });
    let fields = [
        ("entry_points", rows(entry_points)),
        ("groups", rows(plan.groups.iter().map(|(_, name)| format!("{name}::LAYOUT")))),
        ("immediates", rows(immediates)),
        ("overrides", rows(overrides)),
        (
            "wgpu_features",
            rows(plan.wgpu.requirements.features.iter().map(|it| literal(it.name()))),
        ),
    ];
    let whole = our_path(all, plan.module, plan.home, "INTERFACE");
    let (source, usages, variants) = match plan.is_whole() {
        true => ("ORIGIN".to_owned(), format!("&[{}]", rows(usages)), variants_value(all, plan)),
        false => (
            format!("{whole}.origin"),
            format!("{whole}.usages"),
            Some(format!("{whole}.variants")),
        ),
    };
    let first = [format!("name: {}", literal(&shader.name)), format!("origin: {source}")];
    let fields = first.into_iter().chain(fields.map(|(name, it)| format!("{name}: &[{it}]")));
    let fields = rows(fields.chain([format!("usages: {usages}")]));
    let variants = variants.map_or(String::new(), |it| format!(".with_variants({it})"));
    code.gap();
    code.doc("What the shader declares, and where each target expects it.");
    code.line(format!(
        "pub static INTERFACE: rt::Interface = rt::Interface::new(rt::InterfaceParts {{{fields}}}){variants};"
    ));
    if plan.is_whole() {
        code.gap();
        code.line(format!("const ORIGIN: rt::reload::Origin = {};", origin(shader)));
    }
}

/// One size for each variant, or one for all of them, or none in a stage that has no workgroups.
pub fn workgroup_sizes(shader: &Shader, point: &EntryPoint) -> Vec<[u32; 3]> {
    if !matches!(point.stage, Stage::Compute | Stage::Task | Stage::Mesh) {
        return Vec::new();
    }
    let sizes = shader.variants.iter().map(|variant| {
        // Where targets differ, wgpu's comes first, since its pipelines work dispatches out by this.
        let mut artifacts =
            Vec::from_iter(variant.artifacts.iter().map(|&it| &shader.artifacts[it]));
        artifacts.order_by_key(|it| !matches!(it.target, Target::Wgsl | Target::SpirvWgpu));
        let usages = artifacts.iter().map(|artifact| &artifact.usage);
        let built =
            usages.flat_map(|usage| &usage.entry_points).find(|built| is_same(built, point));
        built.map_or(point.workgroup_size, |built| built.workgroup_size)
    });
    let mut sizes: Vec<_> = sizes.collect();
    if sizes.iter().all(|size| *size == sizes[0]) {
        sizes.truncate(1);
    }
    sizes
}

pub fn is_namesake(a: &EntryPoint, b: &EntryPoint) -> bool {
    a.stage == b.stage && a.declaration.name == b.declaration.name
}

fn is_same(built: &ArtifactEntryPoint, point: &EntryPoint) -> bool {
    built.stage == point.stage && built.source_name == point.declaration.name
}

fn entry_point(shader: &Shader, point: &EntryPoint) -> String {
    let inputs = rows(point.inputs.iter().flat_map(|inputs| &inputs.varyings).flat_map(varyings));
    let outputs = rows(point.outputs.iter().flat_map(varyings));
    let overrides = point.workgroup_size_overrides.iter().enumerate();
    let overrides = overrides.filter_map(|(axis, name)| Some((axis, name.as_ref()?)));
    let arguments = rows([
        literal(&point.declaration.name),
        format!("rt::Stage::{:?}", point.stage),
        format!("&[{inputs}]"),
        format!("&[{outputs}]"),
        format!("&{:?}", workgroup_sizes(shader, point)),
        format!("&{:?}", overrides.collect::<Vec<_>>()),
        format!("&{:?}", used_groups(shader, point)),
    ]);
    format!("rt::EntryPointInfo::new({arguments})")
}

fn varyings(varying: &Varying) -> impl Iterator<Item = String> {
    let Varying { declaration, scalar, components, .. } = varying;
    locations(varying).map(move |location| {
        let name = literal(&declaration.name);
        format!("rt::Varying::new({name}, {location}, rt::Scalar::{scalar:?}, {components})")
    })
}

fn usage(interface: &Interface, target: Target, usage: &Usage) -> String {
    let symbols = usage.entry_points.iter().filter_map(|built| {
        let index = interface.entry_points.iter().position(|point| is_same(built, point))?;
        let (name, profile) = (literal(&built.name), option(built.profile.as_deref().map(literal)));
        Some(format!("rt::Symbol::new({index}, c{name}, {profile})"))
    });
    let arguments = rows([
        format!("rt::Target::{target:?}"),
        option(usage.version.as_deref().map(literal)),
        format!("&{:?}", usage.features),
        format!("&[{}]", rows(symbols)),
        format!("&[{}]", rows(usage.slots.iter().map(slot))),
    ]);
    format!("rt::Usage::new({arguments})")
}

fn slot(Slot { name, role, resource, class, space, index, symbol }: &Slot) -> String {
    let place = format!("rt::SlotClass::{class:?}, {space}, {index}");
    match (role, resource, symbol) {
        (SlotRole::Resource, Some(at), None) => format!("rt::Slot::of({name:?}, {at:?}, {place})"),
        _ => format!(
            "rt::Slot::new({name:?}, rt::SlotRole::{role:?}, {resource:?}, {place}, {symbol:?})"
        ),
    }
}
