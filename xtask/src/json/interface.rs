//! A shader's interface.

use serde::{Serialize, Serializer};
use shader_build::model::{EntryPoint, Interface, Kind, Resource, Struct, Type, Varying};
use shader_runtime::Count;

use super::{list, object, value};

pub fn interface(interface: &Interface) -> impl Serialize {
    object! {
        "entry_points": list(&interface.entry_points, entry_point),
        "resources": list(&interface.resources, |it| resource(it, interface)),
        "immediates": list(&interface.immediates, |it| object! {
            "name": &it.declaration.name,
            "type": TypeJson(&it.ty),
            "size": interface.size_of(&it.ty),
            "visibility": it.visibility,
            "entry_points": &it.only_for,
        }),
        "overrides": list(&interface.overrides, |it| object! {
            "name": &it.declaration.name,
            "id": it.id,
            "key": &it.key,
            "scalar": it.scalar,
            "required": it.required,
            "default": it.default.as_ref().map(value),
        }),
        "constants": list(&interface.constants, |it| object! {
            "name": &it.declaration.name,
            "scalar": it.scalar,
            "components": list(&it.components, value),
        }),
        "structs": list(&interface.structs, structure),
        "features": &interface.wgpu_features,
        "workgroup_memory": interface.workgroup_memory,
    }
}

pub fn workgroup_size(size: [u32; 3]) -> Option<[u32; 3]> {
    (size != [0; 3]).then_some(size)
}

fn entry_point(entry_point: &EntryPoint) -> impl Serialize {
    let inputs = entry_point
        .inputs
        .iter()
        .flat_map(|inputs| inputs.varyings.iter().map(|input| varying(input, inputs.per_instance)));
    object! {
        "name": &entry_point.declaration.name,
        "stage": entry_point.stage,
        "workgroup_size": workgroup_size(entry_point.workgroup_size),
        "inputs": inputs.collect::<Vec<_>>(),
        "outputs": list(&entry_point.outputs, |output| varying(output, false)),
        "writes_depth": entry_point.writes_depth,
    }
}

fn varying(varying: &Varying, per_instance: bool) -> impl Serialize {
    object! {
        "name": &varying.declaration.name,
        "location": varying.location,
        "locations": varying.locations,
        "scalar": varying.scalar,
        "components": varying.components,
        "interpolation": varying.interpolation,
        "blend_source": varying.blend_source,
        "semantic": varying.semantic.clone(),
        "format": &varying.format,
        "per_instance": per_instance,
    }
}

fn resource<'a>(resource: &'a Resource, interface: &Interface) -> impl Serialize + use<'a> {
    object! {
        "name": &resource.declaration.name,
        "group": resource.group,
        "binding": resource.binding,
        "kind": Kind::from(resource.kind),
        "array": resource.count != Count::One,
        "count": match resource.count {
            Count::One => Some(1),
            Count::Array(length) => Some(length),
            _ => None,
        },
        "visibility": resource.visibility,
        "dynamic_offset": resource.dynamic_offset,
        "type": resource.ty.as_ref().map(TypeJson),
        "size": resource.ty.as_ref().map(|ty| interface.size_of(ty)),
        "entry_points": &resource.only_for,
    }
}

fn structure(structure: &Struct) -> impl Serialize {
    object! {
        "name": &structure.declaration.name,
        "size": structure.size,
        "members": list(&structure.members, |member| object! {
            "name": &member.declaration.name,
            "offset": member.offset,
            "type": TypeJson(&member.ty),
        }),
    }
}

/// `kind` says which other fields it has.
struct TypeJson<'a>(&'a Type);

impl Serialize for TypeJson<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Type::Scalar(scalar) => object! { "kind": "scalar", "scalar": scalar }.serialize(to),
            Type::Atomic(scalar) => object! { "kind": "atomic", "scalar": scalar }.serialize(to),
            Type::Vector { scalar, size } => object! { "kind": "vector", "scalar": scalar, "components": size }.serialize(to),
            Type::Matrix { scalar, columns, rows, stride, row_major } => object! {
                "kind": "matrix",
                "scalar": scalar,
                "columns": columns,
                "rows": rows,
                "stride": stride,
                "row_major": row_major,
            }
            .serialize(to),
            Type::Array { element, length, stride } => {
                object! { "kind": "array", "element": TypeJson(element), "length": length, "stride": stride }.serialize(to)
            }
            Type::Struct(index) => object! { "kind": "struct", "index": index }.serialize(to),
            Type::Address => object! { "kind": "address" }.serialize(to),
            other => Err(serde::ser::Error::custom(format!("{other:?} has no JSON form"))),
        }
    }
}
