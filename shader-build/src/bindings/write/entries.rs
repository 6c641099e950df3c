//! Entry points: a function that gives each, and a type that tells the compiler what it needs.

use shader_runtime::{Scalar, Stage, Target};

use super::constants::{open_overrides, write_overrides};
use super::interface::{artifacts_name, is_namesake, workgroup_sizes};
use super::shapes::unsure_inputs;
use super::{Flavor, Writer, our_path, short, struct_path, write_requirements};
use crate::bindings::data::{Types, scalar_name};
use crate::bindings::ident::{snake_lint, type_lint};
use crate::bindings::plan::{EntryPlan, Plan, ShaderPlan, locations, unsupported};
use crate::bindings::text::{Code, list, option, quoted, rows, tuple};
use crate::model::interface::{EntryPoint, Interface, Interpolation, Sampling, Varying};
use crate::model::shapes::Shapes;
use crate::sort::Sort;

/// An entry point, with all that its code is written from.
struct Entry<'a> {
    plan: &'a Plan<'a>,
    shader: &'a ShaderPlan<'a>,
    index: usize,
    point: &'a EntryPoint,
    names: &'a EntryPlan,
}

impl Writer<'_> {
    pub(super) fn entries(&mut self, shader: &ShaderPlan) {
        let plan = self.plan;
        for (index, point) in shader.interface.entry_points.iter().enumerate() {
            let entry = Entry { plan, shader, index, point, names: &shader.entries[index] };
            entry.write_function(&mut self.parts[shader.module].common);
            entry.write_marker(&mut self.parts[shader.module].common);
            if shader.wgpu.obstacles[index].is_none() {
                entry.write_for_wgpu(self.flavored(shader.module, Flavor::Wgpu));
            } else if shader.is_whole() {
                entry.write_runnable(self.flavored(shader.module, Flavor::Wgpu));
            }
        }
        if shader.is_whole() {
            write_overrides(&mut self.parts[shader.module].common, open_overrides(shader.whole));
        }
        let code = self.flavored(shader.module, Flavor::Wgpu);
        write_other_readings(code, plan, shader);
        write_requirements(code, "What this shader needs of a device.", &shader.wgpu.requirements);
    }
}

impl Entry<'_> {
    fn write_function(&self, code: &mut Code) {
        let EntryPlan { function, marker, .. } = self.names;
        let has_variants = !self.shader.shader.settings.variants.is_empty();
        let needs_overrides = open_overrides(self.shader.whole).iter().any(|it| it.required);
        let arguments =
            [("variant: Variant", has_variants), ("overrides: Overrides", needs_overrides)];
        let arguments =
            list(arguments.into_iter().filter_map(|(text, is_on)| is_on.then_some(text)));
        let variant = if self.shader.is_whole() { "variant" } else { "variant.0" };
        let (keyword, body) = match (has_variants, needs_overrides) {
            (true, true) => ("fn", format!("{variant}.__entry::<{marker}>().overrides(overrides)")),
            (true, false) => ("const fn", format!("{variant}.__entry()")),
            (false, true) => ("fn", "rt::Entry::with(0, overrides)".to_owned()),
            (false, false) => ("const fn", "rt::Entry::new(0)".to_owned()),
        };
        code.gap();
        code.comment(&self.point.declaration.docs, format!("A {} entry point.", self.point.stage));
        code.allow(snake_lint(function));
        code.block(
            format!("pub {keyword} {function}({arguments}) -> rt::Entry<{marker}>"),
            |code| {
                code.line(body);
            },
        );
    }

    fn write_marker(&self, code: &mut Code) {
        let EntryPlan { function, marker, .. } = self.names;
        code.gap();
        code.doc(format!("Stands for {} in types.", quoted(function)));
        if let Some(obstacle) = &self.shader.wgpu.obstacles[self.index] {
            code.line("///");
            code.comment(&format!("wgpu cannot run it: {obstacle}."), "");
        }
        code.allow(type_lint(marker));
        code.line("#[derive(Clone, Copy, Debug)]");
        code.line(format!("pub enum {marker} {{}}"));
        if let [size] = workgroup_sizes(self.shader.whole, self.point)[..]
            && self.names.size_warning.is_none()
            && self.point.workgroup_size_overrides.iter().all(Option::is_none)
        {
            code.gap();
            code.block(format!("impl {marker}"), |code| {
                code.doc("The size of its workgroups.");
                code.line(format!("pub const WORKGROUP_SIZE: [u32; 3] = {size:?};"));
            });
        }
        code.gap();
        code.block(format!("impl rt::EntryPoint for {marker}"), |code| {
            code.line("type Shader = Shader;");
            code.line("const INTERFACE: &rt::Interface = &INTERFACE;");
            // A shape's interface lists the entry points of the whole shader.
            let mut all = self.shader.whole.interface.entry_points.iter();
            let index = all.position(|it| is_namesake(it, self.point)).unwrap_or(self.index);
            code.line(format!("const INDEX: usize = {index};"));
            let unsure = unsure_inputs(self.shader, self.point);
            if unsure != 0 {
                code.line(format!("const UNSURE_INPUTS: u128 = {unsure:#b};"));
            }
        });
    }

    fn sources(&self) -> String {
        let Self { shader, .. } = *self;
        // Our SPIR-V numbers a binding by its rank, so it fits only the layout that it was built for.
        let slots =
            |it: &Interface| Vec::from_iter(it.resources.iter().map(|it| (it.group, it.binding)));
        let (own, all) = (slots(shader.interface), slots(shader.numbering()));
        let fits = all.iter().all(|slot| own.contains(slot) || own.iter().all(|it| it.0 != slot.0));
        let sources = [(Target::Wgsl, true), (Target::SpirvWgpu, fits)].map(|(target, fits)| {
            let is_built = shader.shader.artifacts.iter().any(|it| it.target == target);
            let path = our_path(self.plan, shader.module, shader.home, &artifacts_name(target));
            option((is_built && fits).then(|| format!("&{path}")))
        });
        let shader = if sources.iter().all(|it| it == "None") { "::<Shader>" } else { "" };
        format!("glue::Sources::new{shader}({})", list(sources))
    }

    /// Where no one type serves all its variants, `for_variant` still takes it.
    fn write_runnable(&self, code: &mut Code) {
        let (whole, stage) = (self.shader.whole, self.point.stage);
        let can_bind =
            |it: &Shapes| it.all.resources.iter().all(|it| unsupported(it.kind).is_none());
        if whole.shapes.as_ref().is_some_and(can_bind)
            && whole.artifacts.iter().any(|it| it.target == Target::Wgsl)
            && matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute)
        {
            code.gap();
            let head = format!("impl wg::Runnable<glue::{stage:?}Stage> for {}", self.names.marker);
            code.block(head, |code| {
                code.line(format!("const CODE: glue::Sources = {};", self.sources()))
            });
        }
    }

    /// Whether its code uses the group at each index, as far as the last one that it does use.
    fn used_groups(&self) -> String {
        let used = self.shader.interface.groups_used_by(self.point);
        let indices = 0..u8::BITS - used.leading_zeros();
        let each =
            indices.map(|index| if used >> index & 1 == 1 { "glue::Used" } else { "glue::Unused" });
        tuple(&each.map(str::to_owned).collect::<Vec<_>>())
    }

    fn write_for_wgpu(&self, code: &mut Code) {
        let marker = &self.names.marker;
        code.gap();
        code.block(format!("impl wg::Loadable for {marker}"), |code| {
            code.line(format!("type Groups = {};", self.groups()));
            code.line(format!("type Used = {};", self.used_groups()));
            code.line(format!("type Immediates = {};", self.immediates()));
            code.line(format!("const SOURCES: glue::Sources = {};", self.sources()));
        });
        code.gap();
        match self.point.stage {
            Stage::Vertex => self.write_vertex(code),
            Stage::Fragment => self.write_fragment(code),
            Stage::Compute => code.block(format!("impl wg::ComputeShader for {marker}"), |_| {}),
            Stage::Task => code.block(format!("impl wg::TaskShader for {marker}"), |_| {}),
            Stage::Mesh => self.write_mesh(code),
            _ => {}
        }
    }

    fn groups(&self) -> String {
        let mut types = Vec::new();
        for &(id, is_free) in &self.names.groups {
            let name = group_name(self.shader, id);
            types.resize(self.plan.groups[id].index as usize, "glue::Gap".to_owned());
            types.push(if is_free { format!("glue::AnyOf<{name}>") } else { name.to_owned() });
        }
        tuple(&types)
    }

    fn immediates(&self) -> String {
        let Self { plan, shader, .. } = *self;
        let path = |index: usize| struct_path(plan, shader.module, shader.structs[index]);
        let types = Types::new(shader.interface, &path);
        self.names.immediates.as_ref().map_or("glue::Gap".to_owned(), |ty| {
            format!("glue::Immediates<{}, {}>", short(types.name(ty)), shader.immediate_size(ty))
        })
    }

    fn write_vertex(&self, code: &mut Code) {
        let marker = &self.names.marker;
        let buffers = self.names.vertex_buffers.iter().map(|&(id, per_instance)| {
            let step = if per_instance { "PerInstance" } else { "PerVertex" };
            format!("wg::{step}<{}>", struct_path(self.plan, self.shader.module, id))
        });
        code.block(format!("impl wg::VertexShader for {marker}"), |code| {
            code.line(format!("type Buffers = {};", tuple(&buffers.collect::<Vec<_>>())));
            code.line("type Outputs = Self;");
        });
        self.write_outputs(code);
    }

    fn write_mesh(&self, code: &mut Code) {
        let topologies = &self.shader.interface.meshes.topologies;
        let topology = topologies.get(&self.point.declaration.name).copied().unwrap_or_default();
        code.block(format!("impl wg::MeshShader for {}", self.names.marker), |code| {
            let ty = "wgpu::PrimitiveTopology";
            code.line(format!("const TOPOLOGY: {ty} = {ty}::{topology:?};"));
        });
        self.write_outputs(code);
    }

    fn write_outputs(&self, code: &mut Code) {
        code.gap();
        for bound in self.point.outputs.iter().flat_map(writes) {
            code.block(format!("impl {bound} for {}", self.names.marker), |_| {});
        }
    }

    fn write_fragment(&self, code: &mut Code) {
        let marker = &self.names.marker;
        let outputs = self.point.outputs.iter().filter(|it| it.blend_source.unwrap_or(0) == 0);
        let outputs = outputs.flat_map(|it| locations(it).map(|at| (at, sample_kind(it.scalar))));
        let mut outputs: Vec<_> = outputs.collect();
        outputs.order();
        outputs.dedup_by_key(|(location, _)| *location);
        let kinds: Vec<_> = outputs.iter().map(|(_, kind)| format!("tex::{kind}")).collect();
        code.block(format!("impl wg::FragmentShader for {marker}"), |code| {
            code.line(format!("type Outputs = {};", tuple(&kinds)));
        });

        let inputs = self.point.inputs.iter().flat_map(|inputs| &inputs.varyings);
        let bounds = rows(inputs.flat_map(writes).map(|bound| format!("E: {bound}")));
        let keyword = if bounds.is_empty() { "" } else { "where" };
        code.gap();
        code.line(format!("impl<E> glue::Reads<E> for {marker} {keyword}{bounds}{{}}"));
    }
}

fn group_name<'a>(shader: &'a ShaderPlan, id: usize) -> &'a str {
    shader.groups.iter().find(|(own, _)| *own == id).map_or("", |(_, name)| name)
}

/// Lets a vertex shader that uses no shared binding join any reading of the group.
fn write_other_readings(code: &mut Code, plan: &Plan, shader: &ShaderPlan) {
    let same_index =
        |a: &(usize, _), b: &(usize, _)| plan.groups[a.0].index == plan.groups[b.0].index;
    for readings in shader.groups.chunk_by(same_index) {
        let (first, first_name) = &readings[0];
        // An imported group's readings are joined by the first shader that has them.
        let is_ours = |id: usize| plan.shaders[plan.groups[id].shader].module == shader.module;
        for (id, _) in readings[1..].iter().filter(|(id, _)| is_ours(*first) || is_ours(*id)) {
            let name =
                our_path(plan, shader.module, plan.groups[*id].module, &plan.groups[*id].ident);
            code.gap();
            code.block(format!("impl glue::Joins<{name}> for glue::AnyOf<{first_name}>"), |code| {
                code.line(format!("type Joined = glue::Uses<{name}>;"));
            });
        }
    }
}

fn sample_kind(scalar: Scalar) -> &'static str {
    match scalar.name().as_bytes()[0] {
        b'f' => "Float",
        b'i' => "Sint",
        _ => "Uint",
    }
}

/// The trait of a vertex shader that writes `varying`, for each of its locations.
fn writes(varying: &Varying) -> impl Iterator<Item = String> {
    let ty = match (short(scalar_name(varying.scalar)), varying.components) {
        (scalar, 1) => scalar,
        (scalar, components) => format!("[{scalar}; {components}]"),
    };
    let interpolation = match varying.interpolation {
        Interpolation::Perspective if sample_kind(varying.scalar) == "Float" => "Perspective",
        Interpolation::Linear => "Linear",
        _ => "Flat",
    };
    let manner = match (interpolation, varying.sampling) {
        ("Perspective", Sampling::Center) => String::new(),
        (_, Sampling::Center | Sampling::First) => format!(", glue::{interpolation}"),
        (_, sampling) => format!(", glue::{interpolation}, glue::{sampling:?}"),
    };
    locations(varying).map(move |location| format!("glue::Writes<{location}, {ty}{manner}>"))
}
