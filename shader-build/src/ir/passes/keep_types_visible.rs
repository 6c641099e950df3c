//! Renames a member that has the name of a later member's struct. In C++ and in HLSL it would hide
//! that struct.

use std::collections::HashSet;

use naga::{Handle, Module, StructMember, Type, TypeInner};

use crate::ir::{Program, Refusal};

pub fn keep_types_visible(program: &mut Program) -> Result<(), Refusal> {
    program.change_types(with_types_visible)
}

fn with_types_visible(module: &Module, ty: Handle<Type>) -> Option<Type> {
    let ty = &module.types[ty];
    let TypeInner::Struct { members, span } = &ty.inner else { return None };
    let mut later_types = HashSet::new();
    let mut members: Vec<StructMember> = members.clone();
    let mut hides = false;
    for member in members.iter_mut().rev() {
        if let Some(name) = &mut member.name
            && later_types.contains(name.trim_end_matches('_'))
        {
            name.insert_str(0, "user_");
            hides = true;
        }
        later_types
            .extend(module.types[member.ty].name.as_deref().map(|it| it.trim_end_matches('_')));
    }
    hides.then(|| Type { name: ty.name.clone(), inner: TypeInner::Struct { members, span: *span } })
}

#[test]
fn only_a_member_before_a_use_of_the_type_is_renamed() {
    let source = "struct A { x: f32 } struct B { A: A, next: A } struct C { first: A, A: A }";
    let text = crate::ir::edit::apply(&[keep_types_visible], source).unwrap();
    assert!(text.contains("user_A: A, next: A,") && text.contains("first: A, A: A,"), "{text}");
}
