//! Telling whether two structs are copies of each other.

use std::collections::HashMap;

use shader_cache::{Hash, Hasher};

use crate::model::interface::{Interface, Type};

/// Equal for structs with the same name, members and layout, whatever their files and comments.
pub fn signature(interface: &Interface, index: usize) -> String {
    of_struct(interface, index, &mut HashMap::new()).to_string()
}

fn of_struct(interface: &Interface, index: usize, known: &mut HashMap<usize, Hash>) -> Hash {
    if let Some(&hash) = known.get(&index) {
        return hash;
    }
    let declared = &interface.structs[index];
    let mut hasher = Hasher::new(&declared.declaration.name);
    hasher.field(declared.size.to_le_bytes());
    for member in &declared.members {
        hasher.field(&member.declaration.name).field(member.offset.to_le_bytes());
        let mut ty = &member.ty;
        while let Type::Array { element, length, stride } = ty {
            hasher.field(format!("{length:?} {stride}"));
            ty = element;
        }
        match *ty {
            Type::Struct(inner) => hasher.field(of_struct(interface, inner, known)),
            // One shader counts with an atomic, and another reads the same bytes plainly.
            Type::Atomic(scalar) => hasher.field(format!("{:?}", Type::Scalar(scalar))),
            _ => hasher.field(format!("{ty:?}")),
        };
    }
    *known.entry(index).or_insert(hasher.finish())
}
