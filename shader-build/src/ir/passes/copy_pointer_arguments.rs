//! Passes a function a pointer to a copy, where it was given a pointer to part of a variable.
//! SPIR-V takes only whole variables, and naga's writer panics on the rest. Metal takes no
//! reference to a packed vector or to a component.
//!
//! WGSL forbids the aliases that could tell the two apart.

use naga::{
    AddressSpace, Expression, GlobalVariable, MemoryDecorations, Span, Statement, TypeInner,
};

use crate::ir::edit::{Value, Values};
use crate::ir::{Program, Refusal};

pub fn copy_pointer_arguments(program: &mut Program) -> Result<(), Refusal> {
    let is_part = |values: Values, it: Value| {
        matches!(values.arena[it], Expression::Access { .. } | Expression::AccessIndex { .. })
            && values.ty(it).pointer_space().is_some()
    };
    let passes_part = |values: Values, it: &Statement| matches!(it, Statement::Call { arguments, .. } if arguments.iter().any(|it| is_part(values, *it)));
    program.replace_statements(passes_part, |b, mut statement| {
        let mut copies = Vec::new();
        if let Statement::Call { arguments, .. } = &mut statement {
            for argument in arguments {
                let (ty, space) = match *b.ty(*argument) {
                    _ if !is_part(b.values(), *argument) => continue,
                    TypeInner::Pointer { base, space } => (base, space),
                    TypeInner::ValuePointer { size: None, scalar, space } => {
                        (b.add_type(TypeInner::Scalar(scalar)), space)
                    }
                    TypeInner::ValuePointer { size: Some(size), scalar, space } => {
                        (b.add_type(TypeInner::Vector { size, scalar }), space)
                    }
                    _ => continue,
                };
                let copy = if space == AddressSpace::Function {
                    b.local(ty)
                } else {
                    let memory_decorations = MemoryDecorations::empty();
                    let global = GlobalVariable {
                        name: None,
                        space,
                        binding: None,
                        ty,
                        init: None,
                        memory_decorations,
                    };
                    let global = b.module.global_variables.append(global, Span::UNDEFINED);
                    b.add(Expression::GlobalVariable(global))
                };
                let value = b.add(Expression::Load { pointer: *argument });
                b.push(Statement::Store { pointer: copy, value });
                copies.push((std::mem::replace(argument, copy), copy));
            }
        }
        b.push(statement);
        for (pointer, copy) in copies {
            let value = b.add(Expression::Load { pointer: copy });
            b.push(Statement::Store { pointer, value });
        }
    })
}

#[test]
fn a_part_is_copied_in_and_out() {
    let source =
        "fn bump(p: ptr<function, f32>) { *p += 1; } fn f() { var a: array<f32, 2>; bump(&a[1]); }";
    let text = crate::ir::edit::apply(&[copy_pointer_arguments], source).unwrap();
    let (before, after) = text.split_once("bump((&local));").expect(&text);
    assert!(before.contains("local = ") && after.contains("a[1] = "), "{text}");
}
