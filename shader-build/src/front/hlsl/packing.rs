//! Makes each constant buffer of the DXIL lie as it does in the SPIR-V.
//!
//! DXC's two outputs pack nearly alike. In DXIL an empty struct that is right in a `cbuffer` starts
//! no row, a minimum-precision type starts one, and matrices of 16 or 64 bits are larger. The first
//! two are mended in the text for DXIL. What is left gets an `#error`, which refuses only Direct3D.

use std::collections::{BTreeSet, HashMap};

use shader_runtime::ResourceKind;

use super::edits::Edits;
use super::globals::{Global, Globals};
use crate::front::compiled::Variable;
use crate::model::interface::{Interface, Member, Type};

const ROW: u32 = 16;
const WIDE_TYPES: [(&str, &str); 5] = [
    ("min16float", "float"),
    ("min10float", "float"),
    ("min16int", "int"),
    ("min12int", "int"),
    ("min16uint", "uint"),
];

/// `interface` still has the compiler's names.
pub fn align<'a>(
    interface: &Interface,
    globals: &Globals<'a>,
    has_16_bit_types: bool,
) -> Edits<'a> {
    let source = globals.source;
    let buffers = interface.resources.iter().filter(|it| it.kind == ResourceKind::UniformBuffer);
    let contents = buffers.filter_map(|it| it.ty.as_ref());
    let uniform = reached(interface, contents.chain(interface.immediates.iter().map(|it| &it.ty)));

    let mut packer = Packer { edits: Edits::new(source), sizes: vec![0; interface.structs.len()] };
    for index in uniform {
        let structure = &interface.structs[index];
        let name = &structure.declaration.name;
        let variables =
            source.record(name).map_or_else(|| uniforms_in(name, globals), |it| source.members(it));
        if !has_16_bit_types {
            variables.iter().for_each(|variable| packer.widen(variable));
        }
        let is_struct = source.record(name).is_some_and(|it| !source.has(&it.lead, "cbuffer"));
        packer.sizes[index] = packer.pad(&structure.members, &variables, is_struct);
    }
    for global in globals.list.iter().filter(|_| !has_16_bit_types) {
        if let Global::Hoisted(hoisted) = global {
            hoisted
                .leaves
                .iter()
                .filter(|it| !it.is_resource)
                .for_each(|it| packer.widen(it.member));
        }
    }
    packer.edits
}

/// The structs in `roots`, each after those in it.
fn reached<'a>(interface: &'a Interface, roots: impl Iterator<Item = &'a Type>) -> BTreeSet<usize> {
    let (mut pending, mut reached): (Vec<_>, _) = (roots.collect(), BTreeSet::new());
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Array { element, .. } => pending.push(element),
            Type::Struct(index) if reached.insert(*index) => {
                pending.extend(interface.structs[*index].members.iter().map(|it| &it.ty));
            }
            _ => {}
        }
    }
    reached
}

/// The loose uniforms that went into the `cbuffer` of this name.
fn uniforms_in<'a>(name: &str, globals: &Globals<'a>) -> Vec<&'a Variable> {
    let found = globals.list.iter().find_map(|global| match global {
        Global::Loose(own, variables) if own == name => Some(variables.clone()),
        _ => None,
    });
    found.unwrap_or_default()
}

/// SPIR-V has a matrix of one row or column as a vector.
fn is_matrix(type_name: &str) -> bool {
    type_name == "matrix" || matches!(type_name.as_bytes(), [.., b'1'..=b'4', b'x', _])
}

struct Packer<'a> {
    edits: Edits<'a>,
    /// Of each struct of the interface in DXIL, up to the end of its last value.
    sizes: Vec<u32>,
}

impl Packer<'_> {
    /// In a buffer these types are 32 bits wide anyway.
    fn widen(&mut self, variable: &Variable) {
        let source = self.edits.source;
        for at in variable.lead.clone() {
            let name = source.type_token(&(at..at + 1)).map_or("", |ty| source.text(ty));
            let shaped = |(narrow, wide): &(&str, &str)| {
                Some(format!("{wide}{}", name.strip_prefix(narrow)?))
            };
            if let Some(wide) = WIDE_TYPES.iter().find_map(shaped) {
                self.edits.rename(at, &wide);
            }
        }
    }

    /// Gives the size. Only a `cbuffer` is padded: a struct has other uses.
    fn pad(&mut self, members: &[Member], variables: &[&Variable], is_struct: bool) -> u32 {
        let source = self.edits.source;
        let by_name: HashMap<_, _> =
            variables.iter().map(|it| (source.text(it.name), *it)).collect();
        let mut end = 0_u32;
        for member in members {
            let (name, size) = (&member.declaration.name, self.size(&member.ty));
            let variable = by_name.get(&**name);
            let is_placed = variable.is_some_and(|it| {
                source.has(&it.tail, "packoffset") || source.has(&it.tail, "register")
            });
            let natural = match (&member.ty, size) {
                (_, Some(0)) if !is_struct => continue,
                (Type::Array { .. }, Some(0)) => None,
                (Type::Scalar(scalar) | Type::Vector { scalar, .. }, _)
                    if scalar.size() == 2
                        && variable.is_some_and(|it| is_matrix(source.type_name(it))) =>
                {
                    None
                }
                (_, Some(_)) if is_placed => Some(member.offset),
                (Type::Scalar(scalar) | Type::Vector { scalar, .. }, Some(size)) => {
                    let aligned = end.next_multiple_of(scalar.size());
                    Some(if aligned % ROW + size > ROW {
                        end.next_multiple_of(ROW)
                    } else {
                        aligned
                    })
                }
                (_, size) => size.map(|_| end.next_multiple_of(ROW)),
            };
            let own_statement = variable.filter(|it| it.name == it.lead.end && !is_struct);
            match (natural, own_statement) {
                (Some(natural), _) if natural == member.offset => {}
                (Some(natural), Some(variable)) if natural < member.offset && member.offset - end < 64 * ROW => {
                    let words = (end.next_multiple_of(4)..member.offset).step_by(4);
                    let padding: Vec<_> = words.map(|at| format!("uint {name}_padding_{at};")).collect();
                    self.edits.before(variable.lead.start, &padding.join(" "));
                }
                _ => self.edits.refuse(
                    variable.map(|it| it.name),
                    &format!("DXC lays `{name}` out differently for Direct3D and for Vulkan: give it a row of its own, and use 32-bit matrices and no empty struct"),
                ),
            }
            end = member.offset.saturating_add(size.unwrap_or(0)).min(i32::MAX as u32);
        }
        end
    }

    /// `None` where the strides in it are not DXIL's.
    fn size(&self, ty: &Type) -> Option<u32> {
        let repeated = |size: u32, count: u32, stride: u32| {
            (stride == size.next_multiple_of(ROW))
                .then(|| stride.saturating_mul(count - 1).saturating_add(size))
        };
        match *ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => Some(scalar.size()),
            Type::Vector { scalar, size } => Some(scalar.size() * size),
            Type::Matrix { scalar, columns, rows, stride, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                repeated(scalar.size().max(4) * length, count, stride)
            }
            Type::Array { ref element, length, stride } => match self.size(element)? {
                0 => Some(0),
                size => repeated(size, length?, stride),
            },
            Type::Struct(index) => Some(self.sizes[index]),
            Type::Address => Some(8),
        }
    }
}
