//! Writes each resource's register and binding into its declaration.

use std::fmt::Write;

use super::edits::Edits;

use super::globals::{Global, Globals, LETTERS, registers};
use super::hoist::Hoisted;
use super::numbering::Numbering;
use crate::front::compiled::Variable;
use crate::model::settings::Defines;

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Spirv {
        direct3d_layout: bool,
    },
    /// The defines give its specialization constants their values.
    Dxil(&'a Defines),
}

pub fn rewrite<'a>(
    edits: Edits<'a>,
    globals: &Globals<'a>,
    numbering: &Numbering,
    form: Form,
) -> Edits<'a> {
    let mut writer = Writer { edits, numbering, form };
    if let Form::Dxil(_) = form {
        writer.remove_vulkan_attributes();
    }
    // Backwards, because the first variable of a statement changes the type that the others copy.
    for global in globals.list.iter().rev() {
        match global {
            Global::Resource(variable) => writer.resource(variable),
            Global::PushConstants(variable) => writer.push_constants(variable),
            Global::SpecializationConstant(variable) => writer.constant(variable, globals),
            Global::Hoisted(hoisted) => writer.hoisted(hoisted),
            Global::Loose(name, variables) => writer.loose(name, variables),
        }
    }
    writer.edits
}

struct Writer<'a, 'b> {
    edits: Edits<'a>,
    numbering: &'b Numbering,
    form: Form<'b>,
}

impl Writer<'_, '_> {
    fn remove_vulkan_attributes(&mut self) {
        let source = self.edits.source;
        for at in 0..source.flat.tokens.len() {
            if source.text(at) == "["
                && [1, 2, 3].map(|step| source.text(at + step)) == ["[", "vk", "::"]
            {
                self.edits.replace(at..source.inside(at).end + 1, "");
                if source.text(at + 4) == "offset" {
                    self.edits.refuse(
                        Some(at),
                        "Direct3D cannot follow vk::offset: use packoffset, or add padding",
                    );
                }
            }
        }
    }

    /// What goes before the declaration of `name`.
    fn binding(&self, name: &str) -> String {
        match (self.form, self.numbering.get(name)) {
            (Form::Spirv { .. }, Some(it)) => {
                format!("[[vk::binding({}, {})]] ", it.binding, it.group)
            }
            _ => String::new(),
        }
    }

    /// What goes after it.
    fn register(&self, name: &str) -> String {
        let register = self.numbering.get(name).map(|numbers| numbers.register);
        let text = register.and_then(|register| {
            let (_, letter) = LETTERS.iter().find(|(class, _)| *class == register.class)?;
            Some(format!(" : register({letter}{}, space{})", register.index, register.space))
        });
        text.unwrap_or_default()
    }

    /// Gives `variable` a statement of its own, with `prefix` before its type.
    fn start_statement(&mut self, variable: &Variable, prefix: &str) {
        if variable.name != variable.lead.end {
            let lead = self.edits.spell(variable.lead.clone());
            self.edits.replace(variable.name - 1..variable.name, &format!("; {prefix}{lead} "));
        } else if !prefix.is_empty() {
            self.edits.before(variable.lead.start, prefix.trim_end());
        }
    }

    fn remove_registers(&mut self, variable: &Variable) {
        let source = self.edits.source;
        for at in source.outer(variable.tail.clone()).filter(|at| source.text(*at) == "register") {
            self.edits.replace(at - 1..source.inside(at + 1).end + 1, "");
        }
    }

    /// A register that the user stated stays as it is, for DXC to judge.
    fn add_register(&mut self, variable: &Variable) {
        let source = self.edits.source;
        if registers(source.tokens(&variable.tail)).all(|stated| stated.slot.is_none()) {
            self.remove_registers(variable);
            let register = self.register(source.text(variable.name));
            self.edits.after(variable.dimensions.end - 1, register.trim_start());
        }
    }

    fn resource(&mut self, variable: &Variable) {
        let source = self.edits.source;
        let has_binding = source.attribute(&variable.lead, "binding").is_some();
        let binding =
            if has_binding { String::new() } else { self.binding(source.text(variable.name)) };
        self.start_statement(variable, &binding);
        self.add_register(variable);
        if source.is_buffer(variable)
            && let Some(record) = variable.record
        {
            self.sort_by_packoffset(&source.records[record].members);
        }
    }

    /// For SPIR-V, DXC takes members only in the order of their offsets.
    fn sort_by_packoffset(&mut self, members: &[Variable]) {
        let source = self.edits.source;
        let offset = |member: &Variable| {
            let at =
                source.outer(member.tail.clone()).find(|at| source.text(*at) == "packoffset")?;
            let text: String = source.inside(at + 1).map(|at| source.text(at)).collect();
            let (row, lane) = text.get(1..)?.split_once('.').unwrap_or((&text[1..], "x"));
            let lane = "xyzw".find(lane).or("rgba".find(lane))?;
            (member.name == member.lead.end).then_some((row.parse::<u32>().ok()?, lane))
        };
        let Some(offsets) = members.iter().map(offset).collect::<Option<Vec<_>>>() else { return };
        if !offsets.is_sorted() {
            let statements = || members.iter().map(|it| it.lead.start..it.tail.end);
            let mut sorted: Vec<_> =
                offsets.into_iter().zip(statements().map(|it| self.edits.spell(it))).collect();
            sorted.sort();
            statements().zip(sorted).for_each(|(old, (_, new))| self.edits.replace(old, &new));
        }
    }

    fn push_constants(&mut self, variable: &Variable) {
        let source = self.edits.source;
        let Some(ty) = source
            .type_token(&variable.lead)
            .filter(|_| !matches!(self.form, Form::Spirv { direct3d_layout: false }))
        else {
            return;
        };
        let name = source.text(variable.name);
        let declaration = match source.text(ty) {
            "ConstantBuffer" => self.edits.spell(ty..variable.lead.end),
            _ if variable.record.is_none() => format!("ConstantBuffer<{}>", source.text(ty)),
            // The struct is declared right here, perhaps with no name.
            _ => {
                let keyword =
                    source.outer(variable.lead.clone()).find(|at| source.text(*at) == "struct");
                let open = source.outer(variable.lead.clone()).find(|at| source.text(*at) == "{");
                let (Some(keyword), Some(open)) = (keyword, open) else { return };
                let own = if keyword + 1 < open {
                    source.text(keyword + 1)
                } else {
                    &format!("{name}_t")
                };
                self.edits.replace(variable.lead.start..open, &format!("struct {own} "));
                self.edits.before(
                    variable.name,
                    &format!("; {}ConstantBuffer<{own}>", self.binding(name)),
                );
                return self.add_register(variable);
            }
        };
        self.edits.replace(variable.lead.clone(), &format!("{}{declaration}", self.binding(name)));
        self.add_register(variable);
    }

    /// Direct3D has no specialization, and would take the constant for a uniform.
    fn constant(&mut self, variable: &Variable, globals: &Globals) {
        let (source, Form::Dxil(defines)) = (self.edits.source, self.form) else { return };
        self.start_statement(variable, "static ");
        let id = source
            .attribute(&variable.lead, "constant_id")
            .and_then(|(_, id)| globals.evaluate(&id));
        if let Some(value) =
            defines.get(source.text(variable.name)).or_else(|| defines.get(&id?.to_string()))
        {
            self.edits.replace(variable.tail.clone(), &format!("= {value}"));
        }
    }

    fn hoisted(&mut self, hoisted: &Hoisted) {
        let Hoisted { variable, leaves, buffer, buffer_end } = hoisted;
        let source = self.edits.source;
        let (mut resources, mut data) = (String::new(), String::new());
        for leaf in leaves {
            let (ty, name) = (self.edits.spell(leaf.member.lead.clone()), &leaf.name);
            let dimensions = self.edits.spell(leaf.member.dimensions.clone());
            let list = if leaf.is_resource { &mut resources } else { &mut data };
            _ = write!(
                list,
                "{}{ty} {name}{dimensions}{}; ",
                self.binding(name),
                self.register(name)
            );
        }
        if let Some(name) = buffer {
            data =
                format!("{}cbuffer {name}{} {{ {data}}} ", self.binding(name), self.register(name));
        }
        // Its attributes and registers were for its resources.
        let is_type = |at: &usize| !matches!(source.text(*at), "[" | "uniform" | "extern");
        let start = source.outer(variable.lead.clone()).find(is_type).unwrap_or(variable.lead.end);
        let ty = self.edits.spell(start..variable.lead.end);
        let declarator = self.edits.spell(variable.name..variable.dimensions.end);
        let elements: Vec<_> =
            leaves.iter().flat_map(|leaf| leaf.elements.iter().map(String::as_str)).collect();
        let filled =
            format!("{resources}static {ty} {declarator} = {{ {} }};", elements.join(", "));

        let start =
            if variable.name == variable.lead.end { variable.lead.start } else { variable.name };
        self.edits.replace(start..variable.tail.end + 1, &data);
        // DXC would take a `static` inside a `cbuffer` for a member.
        self.edits.after(buffer_end.unwrap_or(start), &filled);
    }

    fn loose(&mut self, name: &str, variables: &[&Variable]) {
        let source = self.edits.source;
        for variable in variables {
            for at in
                source.outer(variable.tail.clone()).filter(|at| source.text(*at) == "register")
            {
                self.edits.replace(at..at + 1, "packoffset");
            }
        }
        let mut statements = Vec::new();
        for statement in variables.chunk_by(|a, b| a.lead == b.lead) {
            statements.push(statement[0].lead.start..statement[statement.len() - 1].tail.end + 1);
        }
        let [first, later @ ..] = &statements[..] else { return };
        let mut moved = String::new();
        for statement in later {
            moved += &format!("{} ", self.edits.spell(statement.clone()));
            self.edits.replace(statement.clone(), "");
        }
        self.edits.before(
            first.start,
            &format!("{}cbuffer {name}{} {{", self.binding(name), self.register(name)),
        );
        self.edits.after(first.end - 1, &format!("{moved}}}"));
    }
}
