//! Makes each constant buffer of the SPIR-V lie as it does in the DXIL.
//!
//! With Direct3D's layout, DXC's two outputs pack nearly alike. But in DXIL an empty struct that is
//! right in a `cbuffer` starts no row, a minimum-precision type starts one, and matrices of 16 or 64
//! bits are larger. So the offsets and strides are set to those that Direct3D's rules give.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op};

use crate::front::hlsl::file::File;
use crate::front::hlsl::layout::{Field, Number, Packing, ROW, Shape};
use crate::spirv::module::{Edits, Instruction, Module, Target};

/// The members of each constant buffer whose declaration can be read, by the buffer's name.
#[derive(Default)]
pub struct Layouts(HashMap<String, Vec<Field>>);

type Decorations = HashMap<(Target, Decoration), u32>;

impl Layouts {
    pub fn of(file: &File) -> Self {
        let (source, reader) = (file.source(), file.fields());
        // The user has asked for another layout in Vulkan, which is then reported as one.
        let has_offsets =
            source.flat.tokens.windows(3).any(|it| it[0].is("vk") && it[2].is("offset"));
        let requests = file.globals.requests.iter().filter(|_| !has_offsets);
        let buffers = requests.filter_map(|request| match reader.contents(&request.name)? {
            (Packing::Rows, Field { name, shape: Shape::Struct(_, members), .. }) => {
                Some((name, members))
            }
            _ => None,
        });
        Self(buffers.collect())
    }

    /// Whether a member lies in the last row of a row-major matrix, after its last column.
    pub fn has_short_rows(&self) -> bool {
        self.0.values().any(|members| has_short_row(members))
    }

    pub fn impose(&self, module: &Module, edits: &mut Edits) {
        let mut wanted = Decorations::new();
        for variable in module.globals() {
            let members = module.name(variable.whole()).and_then(|name| self.0.get(name));
            let mut block = module.pointee(variable).ok();
            while let Some(array) =
                block.filter(|it| matches!(it.op, Op::TypeArray | Op::TypeRuntimeArray))
            {
                block = module.operand(array, 0).ok();
            }
            wanted.extend(
                members
                    .zip(block)
                    .and_then(|(members, it)| decorations(module, it, members))
                    .unwrap_or_default(),
            );
        }
        for it in module.declarations() {
            if let Some((target, kind, value)) = it.decoration()
                && let Some(&new) = wanted.get(&(target, kind)).filter(|new| **new != value)
            {
                edits.change(it).args.pop();
                edits.change(it).args.push(new);
            }
        }
    }
}

/// `None` where the struct does not have just these members.
fn decorations(module: &Module, structure: &Instruction, members: &[Field]) -> Option<Decorations> {
    let mut wanted = Decorations::new();
    (structure.op == Op::TypeStruct && structure.args.len() == members.len()).then_some(())?;
    for index in 0..members.len() {
        let member = structure.member(index);
        let field = members.iter().find(|it| it.name == module.name(member).unwrap_or_default())?;
        wanted.insert((member, Decoration::Offset), field.offset?);
        let mut ty = module.operand(structure, index).ok()?;
        for stride in Packing::Rows.strides(field) {
            wanted.extend((stride > 0).then_some(((ty.whole(), Decoration::ArrayStride), stride)));
            ty = module.operand(ty, 0).ok()?;
        }
        match &field.shape {
            Shape::Struct(_, inner) => wanted.extend(decorations(module, ty, inner)?),
            Shape::Number(it) => {
                _ = wanted
                    .insert((member, Decoration::MatrixStride), Packing::Rows.matrix_stride(*it))
            }
        }
    }
    Some(wanted)
}

fn has_short_row(members: &[Field]) -> bool {
    members.iter().any(|field| {
        let end = field.offset.unwrap_or(0).saturating_add(Packing::Rows.size(field));
        let is_next = |it: &Field| {
            it.offset.is_some_and(|at| at >= end && at / ROW == end / ROW && end % ROW != 0)
        };
        (ends_in_rows(field) && members.iter().any(is_next))
            || matches!(&field.shape, Shape::Struct(_, inner) if has_short_row(inner))
    })
}

fn ends_in_rows(field: &Field) -> bool {
    match &field.shape {
        Shape::Number(Number { rows, row_major, .. }) => *row_major && rows.is_some(),
        Shape::Struct(_, members) => members.last().is_some_and(ends_in_rows),
    }
}
