//! `GroupN` and `GroupNResources`.

use shader_runtime::{Count, ResourceKind};

use super::fields::stages;
use super::libraries::write_choice;
use super::{FLAVORS, Flavor, Writer, fields, our_path, struct_path, write_reexport};
use crate::bindings::data::{Types, min_binding_size};
use crate::bindings::ident::{Scope, field_type_lint, ident, snake, snake_lint, type_lint};
use crate::bindings::plan::{GroupItem, Modules, conversions};
use crate::bindings::text::{Code, list, literal, rows};
use crate::model::interface::{Interface, Resource};

/// A group, with all that its code is written from.
struct Group<'a> {
    item: &'a GroupItem<'a>,
    types: Types<'a>,
    /// The resources, each with its field's name.
    fields: Vec<(&'a Resource, String)>,
    layout: String,
}

impl Writer<'_> {
    pub(super) fn groups(&mut self) {
        let plan = self.plan;
        let has_resources =
            |item: &GroupItem, flavor| flavor == Flavor::Engine || item.obstacle().is_none();
        let path = |from, item: &GroupItem| our_path(plan, from, item.module, &item.ident);

        for shader in &plan.shaders {
            let groups = shader.groups.iter().map(|(id, name)| (&plan.groups[*id], name));
            for (item, name) in groups.filter(|(item, _)| item.module != shader.module) {
                let path = path(shader.module, item);
                for flavor in FLAVORS {
                    let code = self.flavored(shader.module, flavor);
                    write_reexport(code, &path, name);
                    if has_resources(item, flavor) {
                        write_reexport(
                            code,
                            &format!("{path}Resources"),
                            &format!("{name}Resources"),
                        );
                    }
                }
            }
        }
        for item in &plan.groups {
            let shader = &plan.shaders[item.shader];
            let struct_path = |index: usize| struct_path(plan, item.module, shader.structs[index]);
            let names = item.resources.iter().map(|resource| &resource.declaration.name);
            let fields = item.resources.iter().zip(Scope::default().claim_all(names, ident));
            let label = plan.modules.path(Modules::ROOT, item.module, &item.ident);
            let group = Group {
                item,
                types: Types::new(shader.interface, &struct_path),
                fields: fields.collect(),
                layout: layout(item, shader.interface, &label),
            };
            for flavor in FLAVORS {
                let code = self.flavored(item.module, flavor);
                let own = |code: &mut Code| match flavor {
                    Flavor::Engine => group.write_for_engine(code),
                    Flavor::Wgpu => group.write_for_wgpu(code),
                };
                let Some(foreign) = item.foreign else {
                    own(code);
                    continue;
                };
                let shared = |code: &mut Code| {
                    let (path, name) = (foreign.path(), &item.ident);
                    write_reexport(code, &path, name);
                    if has_resources(item, flavor) {
                        write_reexport(
                            code,
                            &format!("{path}Resources"),
                            &format!("{name}Resources"),
                        );
                    }
                };
                write_choice(code, (plan, item.module), foreign, shared, own);
            }
        }
        for (to, from) in conversions(plan.groups.iter().map(|item| &item.signature)) {
            let (item, name) = (&plan.groups[to], &plan.groups[to].ident);
            let make = match (item.foreign, plan.groups[from].foreign) {
                (Some(_), Some(_)) => continue,
                (Some(_), None) => "Self::new_unchecked",
                (None, _) => "Self",
            };
            let from = path(item.module, &plan.groups[from]);
            for flavor in FLAVORS.into_iter().filter(|it| has_resources(item, *it)) {
                let (bound, of) =
                    if flavor == Flavor::Engine { ("<E: rt::Engine>", "<E>") } else { ("", "") };
                let code = self.flavored(item.module, flavor);
                code.gap();
                code.block(format!("impl{bound} From<{from}{of}> for {name}{of}"), |code| {
                    code.block(format!("fn from(copy: {from}{of}) -> Self"), |code| {
                        code.line(format!("{make}(copy.into_raw())"));
                    });
                });
            }
        }
    }
}

/// As a constant expression. `sampler` is the binding of a combined sampler's second half.
pub fn resource_value(resource: &Resource, sampler: Option<u32>, interface: &Interface) -> String {
    let Resource { declaration, binding, kind, count, visibility, .. } = resource;
    let (name, kind_value) = (literal(&declaration.name), fields::kind_value(*kind));
    let count = format!("rt::Count::{count:?}");
    let common = [name, binding.to_string(), kind_value, count, stages(*visibility)];
    let (function, more) = match (kind, sampler) {
        (ResourceKind::UniformBuffer | ResourceKind::StorageBuffer(_), _) => {
            let size = resource.ty.as_ref().map_or(0, |ty| min_binding_size(interface, ty));
            ("buffer", vec![size.to_string(), resource.dynamic_offset.to_string()])
        }
        (_, Some(sampler)) => ("combined", vec![sampler.to_string()]),
        _ => ("new", Vec::new()),
    };
    format!("rt::Resource::{function}({})", rows(common.into_iter().chain(more)))
}

fn layout(item: &GroupItem, interface: &Interface, label: &str) -> String {
    let resources = item.resources.iter().zip(&item.sampler_bindings);
    let resources = resources.map(|(it, sampler)| resource_value(it, *sampler, interface));
    format!("&rt::GroupLayout::new({}, {}, &[{}])", literal(label), item.index, rows(resources))
}

fn write_method(code: &mut Code, doc: &str, head: impl AsRef<str>, body: impl AsRef<str>) {
    code.gap();
    code.doc(doc);
    code.block(format!("pub fn {}", head.as_ref()), |code| code.line(body));
}

impl Group<'_> {
    fn write_resources(&self, code: &mut Code, flavor: Flavor) {
        let name = &self.item.ident;
        let engine = if flavor == Flavor::Engine { ", E: rt::Engine" } else { "" };
        let is_complex = self.fields.iter().any(|(resource, _)| {
            resource.count != Count::One
                || matches!(resource.kind, ResourceKind::CombinedSampler(..))
                || field_type_lint(&fields::field_type(resource, &self.types, flavor)).is_some()
        });
        code.gap();
        code.doc(format!("What a [`{name}`] is made of."));
        let lints = self.fields.iter().filter_map(|(_, field)| snake_lint(field));
        code.allow(
            lints.chain(type_lint(name)).chain(is_complex.then_some("clippy::type_complexity")),
        );
        code.block(format!("pub struct {name}Resources<'a{engine}>"), |code| {
            for (resource, field) in &self.fields {
                code.comment(&resource.declaration.docs, format!("Binding {}.", resource.binding));
                let ty = fields::field_type(resource, &self.types, flavor);
                code.line(format!("pub {field}: {ty},"));
            }
        });
    }

    fn write_declaration(&self, code: &mut Code, derive: &str, rest: &str) {
        code.allow(type_lint(&self.item.ident));
        if !derive.is_empty() {
            code.line(format!("#[derive({derive})]"));
        }
        code.line(format!("pub struct {}{rest};", self.item.ident));
    }

    fn write_constants(&self, code: &mut Code) {
        code.doc("Its index in a pipeline.");
        code.line(format!("pub const INDEX: u32 = {};", self.item.index));
        code.gap();
        code.doc("Its resources.");
        code.line(format!("pub const LAYOUT: &rt::GroupLayout = {};", self.layout));
    }

    fn write_raw_methods(&self, code: &mut Code, raw: &str) {
        let unchecked = "Takes your word that `raw` has this group's layout.";
        write_method(code, unchecked, format!("new_unchecked(raw: {raw}) -> Self"), "Self(raw)");
        write_method(code, "The group that it wraps.", format!("raw(&self) -> &{raw}"), "&self.0");
        write_method(code, "The same, by value.", format!("into_raw(self) -> {raw}"), "self.0");
    }

    fn write_for_engine(&self, code: &mut Code) {
        let name = &self.item.ident;
        self.write_resources(code, Flavor::Engine);
        code.gap();
        code.doc(format!("Group {}, as the engine `E` makes it.", self.item.index));
        self.write_declaration(code, "", "<E: rt::Engine = ()>(E::Group)");
        code.gap();
        code.block(format!("impl {name}"), |code| self.write_constants(code));
        code.gap();
        code.block(format!("impl<E: rt::Engine> {name}<E>"), |code| {
            code.doc("Has `engine` make the group.");
            let head =
                format!("pub fn new(engine: &mut E, resources: {name}Resources<'_, E>) -> Self");
            code.block(head, |code| {
                code.line(format!("let mut group = rt::GroupWriter::new({name}::LAYOUT);"));
                for (resource, field) in &self.fields {
                    fields::write_for_engine(code, resource, field);
                }
                code.line("Self(group.finish(engine))");
            });
            self.write_raw_methods(code, "E::Group");
        });
    }

    fn write_for_wgpu(&self, code: &mut Code) {
        let GroupItem { ident: name, index, .. } = self.item;
        if let Some((resource, reason)) = self.item.obstacle() {
            let cause = &resource.declaration.name;
            code.gap();
            code.comment(&format!("Group {index}. wgpu cannot bind `{cause}`: {reason}."), "");
            self.write_declaration(code, "Debug", "(())");
            code.gap();
            return code.block(format!("impl {name}"), |code| self.write_constants(code));
        }
        self.write_resources(code, Flavor::Wgpu);
        code.gap();
        code.doc(format!("Group {index}. It is cheap to clone."));
        self.write_declaration(code, "Clone, Debug", "(wgpu::BindGroup)");
        code.gap();
        code.block(format!("impl {name}"), |code| self.write_wgpu_items(code));
        code.gap();
        code.block(format!("impl wg::Group for {name}"), |code| {
            code.line(format!("const LAYOUT: &rt::GroupLayout = {name}::LAYOUT;"));
        });
        if self.fields.iter().all(|(resource, _)| !resource.dynamic_offset) {
            code.gap();
            code.block(format!("impl glue::SetsGroup<{name}> for {name}"), |code| {
                code.block("fn set_group(&self, pass: &mut impl wg::Pass)", |code| {
                    code.line("self.set(pass);");
                });
            });
        }
    }

    fn write_wgpu_items(&self, code: &mut Code) {
        let name = &self.item.ident;
        self.write_constants(code);
        code.gap();
        code.doc("Makes the group.");
        let head =
            format!("pub fn new(device: &wgpu::Device, resources: {name}Resources<'_>) -> Self");
        code.block(head, |code| {
            code.line("let mut group = glue::GroupWriter::new(Self::LAYOUT);");
            for ((resource, field), sampler) in self.fields.iter().zip(&self.item.sampler_bindings)
            {
                fields::write_for_wgpu(code, resource, *sampler, &format!("resources.{field}"));
            }
            code.line("Self(group.finish(device))");
        });
        self.write_set(code);
        write_method(
            code,
            "wgpu's layout for it.",
            "layout(device: &wgpu::Device) -> wgpu::BindGroupLayout",
            "glue::group_layout(device, Self::LAYOUT)",
        );
        self.write_raw_methods(code, "wgpu::BindGroup");
    }

    /// A group with dynamic offsets is set through `at`, so that none can be forgotten.
    fn write_set(&self, code: &mut Code) {
        let dynamic: Vec<_> = self.fields.iter().filter(|(it, _)| it.dynamic_offset).collect();
        if dynamic.is_empty() {
            let head = "set(&self, pass: &mut impl wg::Pass)";
            let body = "wg::GroupAt::<Self, 0>::new(&self.0, []).set(pass);";
            return write_method(code, "Sets it at its own index.", head, body);
        }
        let mut scope = Scope::default();
        let names = dynamic.iter().map(|(it, _)| format!("{}_offset", snake(&it.declaration.name)));
        let names: Vec<_> = names.map(|name| scope.claim(ident(&name.replace("r#", "")))).collect();
        let arguments = list(dynamic.iter().zip(&names).map(|((resource, _), name)| {
            format!("{name}: wg::Offset<{}>", fields::contents(resource, &self.types))
        }));
        let offsets = list(names.iter().map(|name| format!("{name}.get()")));
        code.gap();
        code.doc("The group with its dynamic offsets, to be set or given to a pipeline's `bind`.");
        let lints = names.iter().filter_map(|name| snake_lint(name));
        code.allow(lints.chain((names.len() > 6).then_some("clippy::too_many_arguments")));
        let head =
            format!("pub fn at(&self, {arguments}) -> wg::GroupAt<'_, Self, {}>", names.len());
        code.block(head, |code| code.line(format!("wg::GroupAt::new(&self.0, [{offsets}])")));
    }
}
