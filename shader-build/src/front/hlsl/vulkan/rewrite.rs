//! Writes each resource's binding into its declaration, and mends what DXC takes only for DXIL.

use std::fmt::Write;

use crate::front::compiled::Variable;
use crate::front::hlsl::edits::Edits;
use crate::front::hlsl::file::File;
use crate::front::hlsl::globals::{Global, Hoisted, packoffset};
use crate::front::hlsl::numbering::Numbering;
use crate::sort::Sort;

pub fn rewrite<'a>(file: &File<'a>, direct3d_layout: bool) -> Edits<'a> {
    let mut writer = Writer { edits: Edits::new(file.source()), numbering: &file.numbering };
    let is_numbered = file.setup.shifts.is_none();
    // Backwards, because the first variable of a statement changes the type that the others copy.
    for global in file.globals.list.iter().rev() {
        match global {
            Global::Resource(variable) => writer.resource(variable, is_numbered),
            Global::PushConstants(variable) if direct3d_layout => writer.push_constants(variable),
            Global::Hoisted(hoisted) if is_numbered => writer.hoisted(hoisted),
            Global::Subobject(it) => writer.edits.replace(it.lead.start..it.tail.end + 1, ""),
            _ => {}
        }
    }
    writer.edits
}

struct Writer<'a, 'b> {
    edits: Edits<'a>,
    numbering: &'b Numbering,
}

impl Writer<'_, '_> {
    /// What goes before the declaration of `name`.
    fn binding(&self, name: &str) -> String {
        let numbers = self.numbering.get(name);
        numbers
            .map(|it| format!("[[vk::binding({}, {})]] ", it.binding, it.group))
            .unwrap_or_default()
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

    fn resource(&mut self, variable: &Variable, is_numbered: bool) {
        let source = self.edits.source;
        if is_numbered && source.attribute(&variable.lead, "binding").is_none() {
            self.start_statement(variable, &self.binding(source.text(variable.name)));
        }
        if source.is_buffer(variable)
            && let Some(record) = variable.record
        {
            self.sort_by_packoffset(&source.records[record].members);
        }
    }

    /// For SPIR-V, DXC takes members only in the order of their offsets.
    fn sort_by_packoffset(&mut self, members: &[Variable]) {
        let source = self.edits.source;
        let offset = |it: &Variable| packoffset(source, it).filter(|_| it.name == it.lead.end);
        let Some(offsets) = members.iter().map(offset).collect::<Option<Vec<_>>>() else { return };
        if !offsets.is_sorted() {
            let statements = || members.iter().map(|it| it.lead.start..it.tail.end);
            let mut sorted: Vec<_> =
                offsets.into_iter().zip(statements().map(|it| self.edits.spell(it))).collect();
            sorted.order();
            statements().zip(sorted).for_each(|(old, (_, new))| self.edits.replace(old, &new));
        }
    }

    fn push_constants(&mut self, variable: &Variable) {
        let source = self.edits.source;
        let Some(ty) = source.type_token(&variable.lead) else { return };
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
                return;
            }
        };
        self.edits.replace(variable.lead.clone(), &format!("{}{declaration}", self.binding(name)));
    }

    fn hoisted(&mut self, hoisted: &Hoisted) {
        let Hoisted { variable, leaves, buffer, buffer_end } = hoisted;
        let source = self.edits.source;
        let (mut resources, mut data) = (String::new(), String::new());
        for leaf in leaves {
            let (ty, name) = (self.edits.spell(leaf.member.lead.clone()), &leaf.name);
            let dimensions = self.edits.spell(leaf.member.dimensions.clone());
            let list = if leaf.is_resource { &mut resources } else { &mut data };
            _ = write!(list, "{}{ty} {name}{dimensions}; ", self.binding(name));
        }
        if let Some(name) = buffer {
            data = format!("{}cbuffer {name} {{ {data}}} ", self.binding(name));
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
}
