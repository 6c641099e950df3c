//! Structs, their vertex layouts, their re-exports, and the conversions between their copies.

use super::{Writer, struct_path, write_reexport};
use crate::bindings::data::Types;
use crate::bindings::plan::{Attribute, conversions};
use crate::bindings::text::rows;

impl Writer<'_> {
    pub(super) fn structs(&mut self) {
        let plan = self.plan;
        let path = |from, id: usize| {
            plan.modules.path(from, plan.structs[id].module, &plan.structs[id].ident)
        };
        for shader in &plan.shaders {
            for (id, name) in &shader.imported_structs {
                write_reexport(
                    &mut self.parts[shader.module].user,
                    &path(shader.module, *id),
                    name,
                );
            }
        }
        for (id, item) in plan.structs.iter().enumerate() {
            let (shader, parts) = (&plan.shaders[item.source.0], &mut self.parts[item.module]);
            if let Some(foreign) = item.foreign {
                write_reexport(&mut parts.user, &foreign.path(), &item.ident);
                continue;
            }
            let inner = |index: usize| path(item.module, shader.structs[index]);
            let types = Types::new(&shader.types, &inner);
            types.write_struct(&mut parts.user, item.source.1, &item.ident, self.request.derives);

            let Some(attributes) = &item.attributes else { continue };
            let attributes =
                rows(attributes.iter().map(|Attribute { location, offset, format }| {
                    format!(
                        "rt::Attribute::new({location}, {offset}, rt::VertexFormat::{format:?})"
                    )
                }));
            let head = format!("impl rt::Vertex for {}", struct_path(plan, item.module, id));
            parts.common.gap();
            parts.common.block(head, |code| {
                code.line(format!("const ATTRIBUTES: &[rt::Attribute] = &[{attributes}];"));
            });
        }
        for (to, from) in conversions(plan.structs.iter().map(|item| &item.signature)) {
            let item = &plan.structs[to];
            if item.foreign.is_some() && plan.structs[from].foreign.is_some() {
                continue;
            }
            let (code, from) = (&mut self.parts[item.module].user, path(item.module, from));
            code.gap();
            code.block(format!("impl ::core::convert::From<{from}> for {}", item.ident), |code| {
                code.block(format!("fn from(copy: {from}) -> Self"), |code| {
                    code.line("::shader_runtime::data::bytemuck::cast(copy)");
                });
            });
        }
    }
}
