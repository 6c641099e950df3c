//! Writing a struct, the assertions on its layout, and conversions between its copies.

use super::layout::{RustStruct, SERDE_ARRAY_LIMIT, Types};
use super::{DATA, derives};
use crate::bindings::ident::{Scope, field_type_lint, ident, snake_lint, type_lint};
use crate::bindings::text::{Code, quoted};
use crate::model::interface::{Member, Type};

/// A field of the Rust struct.
struct Field<'a> {
    name: String,
    ty: String,
    offset: u64,
    /// `None` for padding.
    member: Option<&'a Member>,
}

impl Types<'_> {
    /// Writes the struct at `index` as `name`. `extra_derives` are paths.
    pub fn write_struct(
        &self,
        code: &mut Code,
        index: usize,
        name: &str,
        extra_derives: &[String],
    ) {
        let layout = self.rust_struct(index);
        let fields = fields(&layout);
        let has_serde = derives::has_serde(extra_derives);

        code.gap();
        code.comment(&self.interface.structs[index].declaration.docs, summary(&layout));
        let field_lints =
            fields.iter().flat_map(|it| [snake_lint(&it.name), field_type_lint(&it.ty)]).flatten();
        code.allow(field_lints.chain(type_lint(name)));
        derives::write(code, extra_derives);
        code.line("#[repr(C)]");
        code.block(format!("pub struct {name}"), |code| {
            fields.iter().for_each(|field| write_field(code, field, has_serde));
        });

        code.gap();
        code.line("::shader_runtime::__struct_layout! {");
        let (size, count) = (layout.size, layout.fields.len());
        code.line(format!("    struct {name}, size {size}, fields {count};"));
        for Field { name, offset, .. } in &fields {
            code.line(format!("    {name} at {offset},"));
        }
        if let Some(tail) = &layout.tail {
            let (element, stride) =
                (self.tail_element(tail.element, tail.stride).name, tail.stride);
            let least = self.min_binding_size(&Type::Struct(index));
            code.line(format!("    [{element}], stride {stride}, binding at least {least}"));
        }
        code.line("}");
        code.gap();
    }
}

/// The struct's members, with padding wherever they leave a gap.
fn fields<'a>(layout: &RustStruct<'a>) -> Vec<Field<'a>> {
    let mut scope = Scope::default();
    let names = scope.claim_all(layout.fields.iter().map(|(it, _)| &it.declaration.name), ident);
    let mut fields = Vec::new();
    let mut paddings = 0..;
    let mut padding = |start: u64, end: u64| {
        (start < end).then(|| Field {
            name: scope.claim(format!("_padding{}", paddings.next().unwrap_or(0))),
            ty: format!("{DATA}::Padding<{}>", end - start),
            offset: start,
            member: None,
        })
    };
    let mut end = 0;
    for (name, &(member, ref ty)) in names.into_iter().zip(&layout.fields) {
        let offset = member.offset.into();
        fields.extend(padding(end, offset));
        fields.push(Field { name, ty: ty.name.clone(), offset, member: Some(member) });
        end = offset.saturating_add(ty.size);
    }
    fields.extend(padding(end, layout.size));
    fields
}

fn summary(layout: &RustStruct) -> String {
    let size = layout.size;
    match &layout.tail {
        Some(tail) => {
            let array = quoted(&tail.member.declaration.name);
            format!("The {size} bytes that come before the runtime-sized array {array}.")
        }
        None => format!("It takes {size} bytes. `shader_runtime::fields!` makes one."),
    }
}

fn write_field(code: &mut Code, field: &Field, has_serde: bool) {
    match field.member {
        Some(member) => {
            code.comment(&member.declaration.docs, format!("At byte {}.", field.offset));
            let is_long =
                matches!(member.ty, Type::Array { length: Some(n), .. } if n > SERDE_ARRAY_LIMIT);
            if has_serde && is_long && field.ty.starts_with('[') {
                code.line(format!("#[serde(with = \"{DATA}::serde_array\")]"));
            }
        }
        None => {
            code.line("#[doc(hidden)]");
            if has_serde {
                code.line("#[serde(skip)]");
            }
        }
    }
    code.line(format!("pub {}: {},", field.name, field.ty));
}
