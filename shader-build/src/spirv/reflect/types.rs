//! Types with their layout in a buffer.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op};
use shader_runtime::Scalar;

use super::constants::{Constants, scalar};
use super::names;
use super::reflector::Reflector;
use crate::model::interface::{Interface, Member, Struct, Type};
use crate::sort::Sort;
use crate::spirv::module::{Defect, Id, Instruction, Module, Target, misplaced};

/// The size of a uniform buffer is a multiple of this.
const UNIFORM_ALIGNMENT: u32 = 16;

/// The components of a vector, or the columns of a matrix.
pub fn width(ty: &Instruction) -> Result<u32, Defect> {
    ty.args.get(1).copied().filter(|width| (2..=4).contains(width)).ok_or_else(|| misplaced(ty))
}

/// A scalar or a vector, as its scalar and the number of them.
pub fn components(module: &Module, ty: &Instruction) -> Result<(Scalar, u32), Defect> {
    match ty.op {
        Op::TypeVector => Ok((scalar(module.operand(ty, 0)?)?, width(ty)?)),
        _ => Ok((scalar(ty)?, 1)),
    }
}

impl Reflector<'_> {
    /// The contents of a buffer. A struct that only wraps them for SPIR-V's sake is left out.
    pub(super) fn block(&mut self, block: &Instruction, is_uniform: bool) -> Result<Type, Defect> {
        let (module, first) = (self.module, block.member(0));
        let alignment = if is_uniform { UNIFORM_ALIGNMENT } else { 1 };
        let is_wrapper = block.args.len() == 1
            && module.decoration(first, Decoration::Offset) == Some(0)
            && module.name(first).is_none_or(|name| name == "__member0");
        if is_wrapper {
            self.layout(module.operand(block, 0)?, first, alignment)
        } else {
            self.layout(block, first, alignment)
        }
    }

    /// `owner` is the member that says how a matrix in `ty` is laid out.
    fn layout(&mut self, ty: &Instruction, owner: Target, alignment: u32) -> Result<Type, Defect> {
        let module = self.module;
        let missing = |what| format!("a type in a buffer, %{}, has no {what}", ty.id);
        let layout = match ty.op {
            Op::TypeVector => {
                components(module, ty).map(|(scalar, size)| Type::Vector { scalar, size })?
            }
            Op::TypeMatrix => {
                let column = module.operand(ty, 0)?;
                let stride = module.decoration(owner, Decoration::MatrixStride);
                let (columns, rows) = (width(ty)?, width(column)?);
                // The bytes are the same either way, and the meaning is the source's.
                let (columns, rows) =
                    if self.is_transposed { (rows, columns) } else { (columns, rows) };
                Type::Matrix {
                    scalar: components(module, column)?.0,
                    columns,
                    rows,
                    stride: stride.ok_or_else(|| missing("MatrixStride"))?,
                    row_major: module.has(owner, Decoration::RowMajor) != self.is_transposed,
                }
            }
            op @ (Op::TypeArray | Op::TypeRuntimeArray) => {
                let length = (op == Op::TypeArray).then(|| self.constants.count(ty.args[1]));
                let stride = module.decoration(ty.whole(), Decoration::ArrayStride);
                Type::Array {
                    element: Box::new(self.layout(module.operand(ty, 0)?, owner, 1)?),
                    length: length.transpose()?,
                    stride: stride.ok_or_else(|| missing("ArrayStride"))?,
                }
            }
            Op::TypeStruct => match self.structs.get(&ty.id) {
                Some(known) => known.clone(),
                None => {
                    let layout = self.structure(ty, alignment)?;
                    self.structs.insert(ty.id, layout.clone());
                    layout
                }
            },
            Op::TypePointer => Type::Address,
            _ => Type::Scalar(scalar(ty)?),
        };
        if self.found.interface.size_of(&layout) > i32::MAX as u32 {
            return Err("a type in a buffer is larger than the limit of 2 GiB".into());
        }
        Ok(layout)
    }

    fn structure(&mut self, ty: &Instruction, least_alignment: u32) -> Result<Type, Defect> {
        let module = self.module;
        let mut members = Vec::new();
        for index in 0..ty.args.len() {
            let target = ty.member(index);
            let name = module.name(target).map_or(format!("member_{index}"), String::from);
            let offset = module.decoration(target, Decoration::Offset);
            members.push(Member {
                offset: offset
                    .ok_or_else(|| format!("`{name}` is in a buffer and has no Offset"))?,
                ty: self.layout(module.operand(ty, index)?, target, 1)?,
                declaration: self.found.declare(name),
            });
        }
        let name = module.name(ty.whole()).unwrap_or_default();
        if let Some(wrapped) = unwrap_slang(name, &members) {
            return Ok(wrapped);
        }
        members.order_by_key(|member| member.offset);
        let interface = &self.found.interface;
        let ends = members.iter().map(|it| it.offset.saturating_add(interface.size_of(&it.ty)));
        let end = ends.max().unwrap_or(0);
        let alignment = members.iter().map(|it| self.alignment(&it.ty)).max().unwrap_or(1);
        let size = match members.last() {
            Some(last) if is_runtime_sized(interface, &last.ty) => end,
            _ => end.checked_next_multiple_of(alignment.max(least_alignment)).unwrap_or(end),
        };
        let size = self.room.get(&ty.id).map_or(size, |room| size.min(*room));
        let name = match names::structure(name) {
            // Not by its id, which an edit to any function can change.
            "" => format!("Struct{}", interface.structs.len()),
            name => name.trim_start_matches('$').to_owned(),
        };
        let structure = Struct { declaration: self.found.declare(name), members, size };
        Ok(Type::Struct(self.found.add_struct(structure, alignment)))
    }

    fn alignment(&self, ty: &Type) -> u32 {
        let vector = |scalar: Scalar, size: u32| scalar.size() * size.next_power_of_two();
        match *ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => scalar.size(),
            Type::Vector { scalar, size } => vector(scalar, size),
            Type::Matrix { scalar, columns, rows, row_major, .. } => {
                vector(scalar, if row_major { columns } else { rows })
            }
            Type::Array { ref element, .. } => self.alignment(element),
            Type::Struct(index) => self.found.alignments[index],
            Type::Address => 8,
        }
    }
}

fn is_runtime_sized(interface: &Interface, ty: &Type) -> bool {
    match ty {
        Type::Array { length, .. } => length.is_none(),
        Type::Struct(index) => {
            let last = interface.structs[*index].members.last();
            last.is_some_and(|member| is_runtime_sized(interface, &member.ty))
        }
        _ => false,
    }
}

/// Slang lays an array or a matrix out as a struct around one array.
fn unwrap_slang(name: &str, members: &[Member]) -> Option<Type> {
    let [Member { offset: 0, ty: array @ Type::Array { element, length, stride }, .. }] = members
    else {
        return None;
    };
    match (&**element, *length) {
        _ if name.starts_with("_Array_") => Some(array.clone()),
        (&Type::Vector { scalar, size }, Some(count @ 2..=4))
            if name.starts_with("_MatrixStorage_") =>
        {
            let row_major = !name.contains("ColMajor");
            let (columns, rows) = if row_major { (size, count) } else { (count, size) };
            Some(Type::Matrix { scalar, columns, rows, stride: *stride, row_major })
        }
        _ => None,
    }
}

/// The size and alignment of each type that has no stated layout, by the rules of `std430`.
pub fn natural_sizes(module: &Module, constants: &Constants) -> HashMap<Id, (u64, u64)> {
    let mut sizes = HashMap::new();
    let round = |size: u64, alignment| size.min(u32::MAX.into()).next_multiple_of(alignment);
    for ty in module.instructions().iter().filter(|it| it.op.is_type()) {
        let part = |id: &Id| sizes.get(id).copied();
        let repeated = |count: u32| {
            let (size, alignment) = part(ty.args.first()?)?;
            Some((
                round(size, alignment).saturating_mul(count.into()).min(u32::MAX.into()),
                alignment,
            ))
        };
        let size = match ty.op {
            Op::TypeMatrix => width(ty).ok().and_then(repeated),
            Op::TypeArray => constants.count(ty.args[1]).ok().and_then(repeated),
            Op::TypeStruct => {
                let place = |(end, most): (u64, u64), (size, alignment)| {
                    (round(end, alignment) + size, most.max(alignment))
                };
                let (end, alignment) = ty.args.iter().filter_map(part).fold((0, 1), place);
                Some((round(end, alignment), alignment))
            }
            _ => components(module, ty).ok().map(|(scalar, count)| {
                ((scalar.size() * count).into(), (scalar.size() * count.next_power_of_two()).into())
            }),
        };
        sizes.extend(size.map(|size| (ty.id, size)));
    }
    sizes
}
