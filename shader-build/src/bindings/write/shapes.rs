//! What leads from a variant to its own types and layouts.

use shader_cache::Hash;
use shader_runtime::Stage;

use super::groups::resource_value;
use super::variants::{DERIVE, SHARED_PREFIX};
use super::{Flavor, Writer, fields, our_path, struct_path};
use crate::bindings::data::Types;
use crate::bindings::ident::{Scope, camel, ident, snake, snake_lint, type_lint};
use crate::bindings::plan::{
    Part, Plan, ShaderPlan, locations, name_of, unsupported, vertex_format,
};
use crate::bindings::text::{Code, list, literal, quoted, rows};
use crate::model::condition::Condition;
use crate::model::interface::{EntryPoint, Resource};
use crate::model::shapes::{Declared, Form};
use crate::model::space::Space;

fn condition(when: &Condition) -> String {
    format!("&[{}]", list(when.0.iter().map(|it| format!("({:#x}, {:#x})", it.mask, it.value))))
}

/// Never zero, which the runtime takes for a resource that has none.
fn id(form: &Form) -> String {
    format!("0x1{:.15}", Hash::of(form.words.as_bytes()).to_string())
}

fn forms<'a>(shader: &ShaderPlan<'a>) -> impl Iterator<Item = &'a Form> + use<'a> {
    shader.whole.shapes.iter().flat_map(|shapes| &shapes.forms)
}

/// A bit for each location of `point` that not all its variants read alike.
pub fn unsure_inputs(shader: &ShaderPlan, point: &EntryPoint) -> u128 {
    let partial = forms(shader).filter(|form| shader.is_whole() && form.when.mask() != 0);
    let inputs = partial.filter_map(|form| match &form.what {
        Declared::Input { entry_point: (Stage::Vertex, name), varying, .. } => {
            (*name == point.declaration.name).then_some(&**varying)
        }
        _ => None,
    });
    inputs.flat_map(locations).fold(0, |bits, location| bits | 1_u128.unbounded_shl(location))
}

/// The runtime's `Variants` of a shader that has axes.
pub fn variants_value(plan: &Plan, shader: &ShaderPlan) -> Option<String> {
    let space = Some(Space::new(&shader.whole.settings)).filter(|it| !it.axes.is_empty())?;
    let axes = space.axes.iter().map(|axis| {
        let values = list(axis.values.iter().map(|value| literal(&value.to_string())));
        format!("({}, {}, &[{values}])", literal(axis.name), axis.shift)
    });
    let built = shader.whole.variants.iter().map(|it| format!("{:#x}", space.key(&it.values)));
    let (mut resources, mut inputs, mut immediates) = (Vec::new(), Vec::new(), Vec::new());
    let all = plan.parts_of(shader).next();
    for (form, all) in forms(shader).filter_map(|form| Some((form, all?))) {
        let when = condition(&form.when);
        match &form.what {
            Declared::Resource(index, sampler) => {
                let resource = &all.interface.resources[*index];
                let parts = rows([
                    format!("when: {when}"),
                    format!("group: {}", resource.group),
                    format!("id: {}", id(form)),
                    format!("resource: {}", resource_value(resource, *sampler, all.interface)),
                ]);
                resources.push(format!("rt::variants::VariantResource {{{parts}}}"));
            }
            Declared::Immediates(index) => {
                let size = all.immediate_size(&all.interface.immediates[*index].ty);
                immediates.push(format!("({when}, {size})"));
            }
            Declared::Input {
                entry_point: (Stage::Vertex, name),
                buffer,
                per_instance,
                varying,
            } => {
                let mut points = shader.whole.interface.entry_points.iter();
                let point =
                    points.position(|it| it.stage == Stage::Vertex && it.declaration.name == *name);
                let Some((point, format)) = point.zip(vertex_format(varying)) else { continue };
                inputs.extend(locations(varying).map(|location| format!(
                    "rt::variants::VariantInput {{ when: {when}, entry_point: {point}, buffer: {buffer}, \
                     per_instance: {per_instance}, location: {location}, format: rt::VertexFormat::{format:?} }}"
                )));
            }
            _ => {}
        }
    }
    let fields = rows([
        format!("axes: &[{}]", rows(axes)),
        format!("built: &[{}]", list(built)),
        format!("run_time: {:#x}", space.run_time),
        format!("skipped: {}", condition(&space.skipped)),
        format!("resources: &[{}]", rows(resources)),
        format!("inputs: &[{}]", rows(inputs)),
        format!("immediates: &[{}]", rows(immediates)),
    ]);
    Some(format!("&rt::variants::Variants {{{fields}}}"))
}

impl Writer<'_> {
    /// `method` is free among those of `Variant`, and `types` are those of the shader's module.
    pub(super) fn shapes(&mut self, shader: &ShaderPlan, method: &str, types: &mut Scope) {
        let (plan, space) = (self.plan, Space::new(&shader.whole.settings));
        let (mut cases, mut names) = (Vec::new(), Scope::default());
        for part in plan.parts_of(shader) {
            let Part::Shape(shape) = part.part else {
                self.options(part, types);
                continue;
            };
            let name = names.claim(camel(&plan.modules.all[part.module].ident.replace("r#", "")));
            let (path, which) =
                (our_path(plan, part.home, part.module, "Variant"), space.describe(&shape.when));
            write_narrow_variant(
                &mut self.parts[part.module].common,
                plan,
                part,
                &shape.when,
                &which,
            );
            cases.push((name, path, which));
        }
        let Some(((last, last_path, _), others)) = cases.split_last() else { return };
        let (code, name) = (&mut self.parts[shader.module].common, types.claim("Shape".to_owned()));
        code.gap();
        code.doc(
            "A variant, sorted by what it declares. Each case leads to a module with its types.",
        );
        code.allow(cases.iter().filter_map(|case| type_lint(&case.0)).chain([SHARED_PREFIX]));
        code.line(DERIVE);
        code.block(format!("pub enum {name}"), |code| {
            for (case, path, which) in &cases {
                code.doc(format!("Those with {}.", quoted(which)));
                code.line(format!("{case}({path}),"));
            }
        });
        code.gap();
        code.block("impl Variant", |code| {
            code.doc("The same variant, as the entry points of its shape take it.");
            code.block(format!("pub const fn {method}(self) -> {name}"), |code| {
                for (case, path, _) in others {
                    code.block(format!("if let Some(variant) = {path}::new(self)"), |code| {
                        code.line(format!("return {name}::{case}(variant);"));
                    });
                }
                code.line(format!("{name}::{last}({last_path}::new(self).unwrap())"));
            });
        });
    }

    /// A `GroupNOptions` for each group, from the plan for all of a shader's forms.
    fn options(&mut self, all: &ShaderPlan, types: &mut Scope) {
        let (plan, space) = (self.plan, Space::new(&all.whole.settings));
        let resources = forms(all).filter_map(|form| match form.what {
            Declared::Resource(index, sampler) => {
                Some((form, &all.interface.resources[index], sampler))
            }
            _ => None,
        });
        let resources: Vec<_> = resources.filter(|it| unsupported(it.1.kind).is_none()).collect();
        let path = |index: usize| struct_path(plan, all.home, all.structs[index]);
        let rust = Types::new(all.interface, &path);
        let code = self.flavored(all.home, Flavor::Wgpu);
        for group in resources.chunk_by(|a, b| a.1.group == b.1.group) {
            let (index, mut scope) = (group[0].1.group, Scope::default());
            let name = types.claim(format!("Group{index}Options"));
            let mut field = |form: &Form, Resource { declaration, .. }: &Resource| {
                let namesakes = group.iter().filter(|it| it.1.declaration.name == declaration.name);
                let which = snake(&name_of(all.whole, &form.when)).replace("r#", "");
                let suffix =
                    if namesakes.count() > 1 { format!("_{which}") } else { String::new() };
                scope.claim(ident(&format!("{}{suffix}", declaration.name)))
            };
            let names: Vec<_> =
                group.iter().map(|(form, resource, _)| field(form, resource)).collect();
            code.gap();
            code.doc(format!(
                "All that any variant has in group {index}. `pipeline.group` takes what it needs."
            ));
            code.allow(
                names.iter().filter_map(|it| snake_lint(it)).chain(["clippy::type_complexity"]),
            );
            code.line("#[derive(Clone, Copy, Default)]");
            code.block(format!("pub struct {name}<'a>"), |code| {
                for ((form, resource, _), field) in group.iter().zip(&names) {
                    let which = quoted(&space.describe(&form.when));
                    code.comment(
                        &resource.declaration.docs,
                        format!("Binding {}, with {which}.", resource.binding),
                    );
                    code.line(format!(
                        "pub {field}: Option<{}>,",
                        fields::field_type(resource, &rust, Flavor::Wgpu)
                    ));
                }
            });
            code.gap();
            code.block(format!("impl<'a> wg::GroupOptions<'a> for {name}<'a>"), |code| {
                code.line(format!("const INDEX: u32 = {index};"));
                code.gap();
                code.block("fn offer(self, group: &mut glue::GroupWriter<'a>)", |code| {
                    for ((form, resource, sampler), field) in group.iter().zip(&names) {
                        let head = format!(
                            "if let Some(given) = group.wanted({}, self.{field})",
                            id(form)
                        );
                        code.block(head, |code| {
                            fields::write_for_wgpu(code, resource, *sampler, "given")
                        });
                    }
                });
            });
        }
    }
}

/// The `Variant` of a shape's module, and what that module takes from the whole shader's.
fn write_narrow_variant(
    code: &mut Code,
    plan: &Plan,
    part: &ShaderPlan,
    when: &Condition,
    which: &str,
) {
    let path = |name| our_path(plan, part.module, part.home, name);
    let has_overrides = !super::constants::open_overrides(part.whole).is_empty();
    for name in ["Shader"].into_iter().chain(has_overrides.then_some("Overrides")) {
        code.line(format!("pub use {};", path(name)));
    }
    let whole = path("Variant");
    code.gap();
    code.doc(format!("A variant that is known to have {}.", quoted(which)));
    code.line(DERIVE);
    code.line(format!("pub struct Variant({whole});"));
    code.gap();
    code.block("impl Variant", |code| {
        code.doc("`variant`, if it has this shape.");
        code.block(format!("pub const fn new(variant: {whole}) -> Option<Self>"), |code| {
            code.line(format!(
                "let fits = rt::variants::holds({}, variant.__bits());",
                condition(when)
            ));
            code.line("if fits { Some(Self(variant)) } else { None }");
        });
        code.gap();
        code.doc("The same variant, as the whole shader has it.");
        code.block(format!("pub const fn get(self) -> {whole}"), |code| code.line("self.0"));
    });
}
