//! The types of buffers, with their layouts.

use std::collections::HashMap;

use naga::{Handle, Module, ScalarKind, TypeInner};
use shader_runtime::Scalar;

use super::{Declarations, values};
use crate::model::interface::{Declaration, Member, Struct, Type};

pub fn scalar(scalar: naga::Scalar) -> Scalar {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Scalar::Bool,
        (ScalarKind::Sint, 2) => Scalar::I16,
        (ScalarKind::Sint, 8) => Scalar::I64,
        (ScalarKind::Sint | ScalarKind::AbstractInt, _) => Scalar::I32,
        (ScalarKind::Uint, 2) => Scalar::U16,
        (ScalarKind::Uint, 8) => Scalar::U64,
        (ScalarKind::Uint, _) => Scalar::U32,
        (ScalarKind::Float, 2) => Scalar::F16,
        (ScalarKind::Float, 8) => Scalar::F64,
        (ScalarKind::Float | ScalarKind::AbstractFloat, _) => Scalar::F32,
    }
}

/// The declarations of a struct's members. The language's own structs have no text.
pub fn members(
    names: &dyn Declarations,
    name: &str,
    members: &[naga::StructMember],
) -> Vec<Declaration> {
    let mut fields = names.fields(name);
    fields.extend(members.iter().skip(fields.len()).map(|member| Declaration {
        name: member.name.clone().unwrap_or_default(),
        ..names.declaration(name)
    }));
    fields
}

/// Collects the structs that types reach, each after the structs in it.
pub struct Structs<'a> {
    module: &'a Module,
    names: &'a dyn Declarations,
    indices: HashMap<Handle<naga::Type>, usize>,
    pub list: Vec<Struct>,
}

impl<'a> Structs<'a> {
    pub fn new(module: &'a Module, names: &'a dyn Declarations) -> Self {
        Self { module, names, indices: HashMap::new(), list: Vec::new() }
    }

    /// `None` for a type that cannot be in a buffer.
    pub fn reflect(&mut self, ty: Handle<naga::Type>) -> Option<Type> {
        Some(match self.module.types[ty].inner {
            TypeInner::Scalar(component) => Type::Scalar(scalar(component)),
            TypeInner::Atomic(component) => Type::Atomic(scalar(component)),
            TypeInner::Vector { size, scalar: component } => {
                Type::Vector { scalar: scalar(component), size: size.into() }
            }
            TypeInner::Matrix { columns, rows, scalar: component } => Type::Matrix {
                scalar: scalar(component),
                columns: columns.into(),
                rows: rows.into(),
                stride: u32::from(rows).next_power_of_two() * u32::from(component.width),
                row_major: false,
            },
            TypeInner::Array { base, size, stride } => Type::Array {
                element: Box::new(self.reflect(base)?),
                length: values::length(self.module, size),
                stride,
            },
            TypeInner::Struct { ref members, span } => {
                Type::Struct(self.structure(ty, members, span)?)
            }
            _ => return None,
        })
    }

    fn structure(
        &mut self,
        ty: Handle<naga::Type>,
        fields: &[naga::StructMember],
        span: u32,
    ) -> Option<usize> {
        if let Some(index) = self.indices.get(&ty) {
            return Some(*index);
        }
        let name = self.module.types[ty].name.as_deref().unwrap_or_default();
        let members = fields.iter().zip(members(self.names, name, fields));
        let members = members.map(|(field, declaration)| {
            Some(Member { declaration, offset: field.offset, ty: self.reflect(field.ty)? })
        });
        let members = members.collect::<Option<Vec<_>>>()?;
        self.indices.insert(ty, self.list.len());
        self.list.push(Struct { declaration: self.names.declaration(name), members, size: span });
        Some(self.list.len() - 1)
    }
}
