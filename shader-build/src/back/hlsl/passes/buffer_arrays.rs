//! Binding arrays of storage buffers, which naga's writer does not know.
//!
//! The writer is shown one buffer that holds an array with a stride of 1. Nothing in a buffer has
//! that stride, so the term `i*1` of each address is the buffer's index. The edit moves that term
//! into brackets after the name.

use naga::{
    AddressSpace, ArraySize, Expression, GlobalVariable, Handle, Literal, Module, Type, TypeInner,
};

use super::declarations::{brackets, buffers, calls};
use crate::back::patch::{Outcome, Patch, expect, operand_after};
use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

fn arrays(module: &Module) -> impl Iterator<Item = Handle<Type>> {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let buffers = globals.filter(|global| matches!(global.space, AddressSpace::Storage { .. }));
    let types = buffers.map(|global| global.ty);
    types.filter(|ty| matches!(module.types[*ty].inner, TypeInner::BindingArray { .. }))
}

/// What it leaves is fit for the writer alone, so no pass may follow it.
pub fn disguise(program: &mut Program) -> Result<(), Refusal> {
    let types: Vec<_> = arrays(program.module()).collect();
    if types.is_empty() {
        return Ok(());
    }
    let length = program.find_expression(|scope, expression| {
        let &Expression::ArrayLength(array) = expression else { return false };
        let global = scope.function.originating_global(array);
        global.is_some_and(|global| types.contains(&scope.module.global_variables[global].ty))
    });
    if let Some(span) = length {
        let reason = "`arrayLength` of a buffer in a binding array cannot be written as HLSL";
        return Err(Refusal::new(reason, span).help("keep the length in the buffer"));
    }
    // The writer would add a constant index to the address as a bare number.
    program.replace_expressions(|values, old| {
        let &Expression::AccessIndex { base, index } = old else { return None };
        let Expression::GlobalVariable(global) = values.arena[base] else { return None };
        types.contains(&values.module.global_variables[global].ty).then_some(
            move |b: &mut Builder| {
                let index = b.literal(Literal::U32(index));
                b.add(Expression::Access { base, index })
            },
        )
    })?;
    let arena = &mut program.module.to_mut().types;
    for ty in types {
        if let TypeInner::BindingArray { base, size } = arena[ty].inner {
            let inner = TypeInner::Array { base, size, stride: 1 };
            arena.replace(ty, Type { name: Some(format!("buffers {}", ty.index())), inner });
        }
    }
    Ok(())
}

/// The length of a disguised array.
pub fn length(module: &Module, global: &GlobalVariable) -> Option<ArraySize> {
    let TypeInner::Array { size, stride: 1, .. } = module.types[global.ty].inner else {
        return None;
    };
    global.binding.map(|_| size)
}

pub fn index(patch: &mut Patch) -> Outcome {
    let arrays = buffers(patch, |_, it| length(patch.module, it).is_some())?;
    if arrays.is_empty() {
        return Ok(());
    }
    for &(global, _, name) in &arrays {
        patch.append(name, length(patch.module, global).map(brackets).unwrap_or_default());
    }
    // Every load is a statement of its own, so no index holds another access.
    for method in ["Load", "Store", "Interlocked"] {
        for [_, name, _, _, arguments] in calls(patch, &arrays, method)? {
            let (mut address, mut terms) = (operand_after(arguments, &[',']), Vec::new());
            while !address.is_empty() {
                let term = operand_after(address, &['+']);
                terms.extend(term.strip_suffix("*1").map(|index| (term, index)));
                address = address[term.len()..].trim_start_matches('+');
            }
            expect("*1", terms.len(), 1)?;
            let (term, index) = terms[0];
            let index = match index.strip_suffix('u').filter(|it| it.parse::<u32>().is_ok()) {
                Some(constant) => format!("[{constant}]"),
                None => format!("[NonUniformResourceIndex({index})]"),
            };
            patch.append(name, index);
            patch.replace(term, "0");
        }
    }
    Ok(())
}

#[test]
fn the_index_moves_from_the_address_to_the_name() {
    let source = "enable wgpu_binding_array; struct S { a: u32, b: u32 }
        @group(0) @binding(0) var<storage, read_write> many: binding_array<S, 4>;
        fn f(i: u32) { many[2].b = 7; let whole = many[i]; }";
    (crate::back::testing::Writer::Hlsl.edit_after(&[disguise], index, source))
        .turns("many : register", "RWByteAddressBuffer many[4] : register")
        .turns("many.Store(4+2u*1,", "many[2].Store(4+0,")
        .turns("many.Load(i*1+4)", "many[NonUniformResourceIndex(i)].Load(0+4)");
}
