//! Binding arrays of storage buffers, which naga's writer does not know.
//!
//! The writer is shown one buffer that holds an array with a stride of 1, so the last term of each
//! address is the buffer's index. The text pass moves that term into brackets after the name.

use naga::{AddressSpace, Expression, Handle, Module, Type, TypeInner};

use super::Listing;
use super::text::{Edits, brackets, end_of, operand_end, word_starts};
use crate::ir::{Program, Refusal};

const DISGUISE: &str = "binding array of buffers";

fn arrays(module: &Module) -> impl Iterator<Item = Handle<Type>> {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let buffers = globals.filter(|global| matches!(global.space, AddressSpace::Storage { .. }));
    let types = buffers.map(|global| global.ty);
    types.filter(|ty| matches!(module.types[*ty].inner, TypeInner::BindingArray { .. }))
}

/// What it leaves is fit for the writer alone, so no pass may follow it.
pub fn disguise_buffer_arrays(program: &mut Program) -> Result<(), Refusal> {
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
    let arena = &mut program.module.to_mut().types;
    for ty in types {
        if let TypeInner::BindingArray { base, size } = arena[ty].inner {
            let inner = TypeInner::Array { base, size, stride: 1 };
            arena.replace(ty, Type { name: Some(DISGUISE.to_owned()), inner });
        }
    }
    Ok(())
}

pub fn index_buffer_arrays(listing: &mut Listing) {
    let types = &listing.module.types;
    if !types.iter().any(|(_, ty)| ty.name.as_deref() == Some(DISGUISE)) {
        return;
    }
    let (text, mut edits) = (&listing.text, Edits::new());
    for (global, line, name) in listing.byte_buffers() {
        let ty = &types[global.ty];
        let (Some(DISGUISE), &TypeInner::Array { size, .. }) = (ty.name.as_deref(), &ty.inner)
        else {
            continue;
        };
        let clause = end_of(text, line.start, " :") - 2;
        edits.push((clause..clause, brackets(size)));
        // Every load is a statement of its own, so no index holds another access.
        for start in word_starts(text, &format!("{name}.")).filter(|at| !text[..*at].ends_with('.'))
        {
            let address = end_of(text, start, "(");
            let (mut term, mut end) = (address, operand_end(text, address, b"+,"));
            while text[end..].starts_with('+') {
                (term, end) = (end + 1, operand_end(text, end + 1, b"+,"));
            }
            let index = match text[term..end].strip_suffix("*1") {
                Some(dynamic) => format!("[NonUniformResourceIndex({dynamic})]"),
                None => format!("[{}]", &text[term..end]),
            };
            let after_name = start + name.len();
            edits.extend([(after_name..after_name, index), (term..end, "0".to_owned())]);
        }
    }
    listing.apply(edits);
}
