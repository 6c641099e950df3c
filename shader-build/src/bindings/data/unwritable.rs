//! Layouts that Rust has no type for. Only an unusual SPIR-V file states one.

use shader_runtime::Scalar;

use super::layout::tail;
use crate::model::interface::{Interface, Type};
use crate::model::problem::Problem;
use crate::reflect::merge;

/// If the interface has such structs: the same with plain words in their buffers, and the warnings.
pub fn without_unwritable_structs(interface: &Interface) -> Option<(Interface, Vec<Problem>)> {
    let (mut are_lost, mut warnings) = (Vec::new(), Vec::new());
    // A struct comes after the structs in it.
    for declared in &interface.structs {
        let mut is_lost = false;
        for (position, member) in declared.members.iter().enumerate() {
            let reason = obstacle(interface, &member.ty, position + 1 == declared.members.len());
            is_lost |= reason.is_some() || holds(&member.ty, &are_lost);
            warnings.extend(reason.map(|reason| {
                let (owner, name) = (&declared.declaration.name, &member.declaration.name);
                Problem::new(format!("`{owner}.{name}` has no Rust type: {reason}"))
                    .at(member.declaration.place.clone())
                    .note("in the bindings, a buffer that has it holds plain `u32`s")
            }));
        }
        are_lost.push(is_lost);
    }
    let mut plain = (!warnings.is_empty()).then(|| interface.clone())?;
    plain.resources.iter_mut().for_each(|it| _ = it.ty.take_if(|ty| holds(ty, &are_lost)));
    for block in plain.immediates.iter_mut().filter(|it| holds(&it.ty, &are_lost)) {
        let length = Some(interface.size_of(&block.ty).div_ceil(4));
        block.ty = Type::Array { element: Box::new(Type::Scalar(Scalar::U32)), length, stride: 4 };
    }
    merge::tidy(&mut plain, |_, _| false);
    Some((plain, warnings))
}

fn holds(ty: &Type, are_lost: &[bool]) -> bool {
    match ty {
        Type::Array { element, .. } => holds(element, are_lost),
        Type::Struct(index) => are_lost[*index],
        _ => false,
    }
}

fn obstacle(interface: &Interface, ty: &Type, is_last: bool) -> Option<&'static str> {
    const MISPLACED: &str = "a runtime-sized array must be the last member of a whole buffer";
    match *ty {
        Type::Array { length: None, .. } if !is_last => Some(MISPLACED),
        Type::Array { length: None, stride: 0, .. } => Some("its elements take no room"),
        Type::Array { ref element, .. } => obstacle(interface, element, false),
        Type::Struct(inner) => tail(&interface.structs[inner]).map(|_| MISPLACED),
        Type::Matrix { scalar, columns, rows, stride, row_major } => {
            let least = scalar.size() * if row_major { columns } else { rows };
            (stride < least || !stride.is_multiple_of(scalar.size()))
                .then_some("the matrix's stride does not hold its scalars")
        }
        _ => None,
    }
}
