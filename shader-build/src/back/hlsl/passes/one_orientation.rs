//! Keeps `row_major` to constant buffers, where it gives a matrix its layout.
//!
//! naga declares the matrices in all structs as `row_major`, and DXC miscompiles those: it copies
//! an array from one orientation to the other as plain memory, and behind an `inout` it takes a
//! component from the transposed place. So `row_major` stays only in structs that a constant buffer
//! alone has, and that are read one matrix at a time. Any other buffer is read as words.

use std::collections::HashSet;

use naga::{AddressSpace, Expression, GlobalVariable, Handle, Type, TypeInner};

use super::Listing;
use super::text::{Edits, end_of, line_at, word_at, word_starts};
use crate::ir::Program;

const QUALIFIER: &str = "row_major ";

/// The globals whose matrices would be copied as part of a struct or an array, or that share a
/// struct that holds matrices with such a value.
pub fn mixed_globals(program: &Program) -> HashSet<Handle<GlobalVariable>> {
    let module = program.module();
    let parts = |ty: &Type| match &ty.inner {
        TypeInner::Array { base, .. } => vec![*base],
        TypeInner::Struct { members, .. } => members.iter().map(|it| it.ty).collect(),
        _ => Vec::new(),
    };
    // A type comes after its parts.
    let mut has_matrix = Vec::<bool>::new();
    for (_, ty) in module.types.iter() {
        let is_inside = parts(ty).iter().any(|it| has_matrix[it.index()]);
        has_matrix.push(is_inside || matches!(ty.inner, TypeInner::Matrix { .. }));
    }
    let (mut mixed, mut is_value) = (HashSet::new(), vec![false; has_matrix.len()]);
    for scope in program.scopes().filter(|_| has_matrix.contains(&true)) {
        for (value, expression) in scope.function.expressions.iter() {
            let ty = match *scope.ty(value) {
                TypeInner::Pointer { space, .. } if is_buffer(space) => continue,
                TypeInner::Pointer { base, .. } => base,
                _ if let Some(ty) = scope.info[value].ty.handle() => ty,
                _ => continue,
            };
            is_value[ty.index()] = true;
            if let (&Expression::Load { pointer }, TypeInner::Array { .. }) =
                (expression, scope.ty(value))
                && has_matrix[ty.index()]
            {
                mixed.extend(scope.function.originating_global(pointer));
            }
        }
    }
    for (handle, ty) in module.types.iter().collect::<Vec<_>>().into_iter().rev() {
        if is_value[handle.index()] {
            parts(ty).iter().for_each(|it| is_value[it.index()] = true);
        }
    }
    let mut is_mixed = Vec::<bool>::new();
    for (index, (_, ty)) in module.types.iter().enumerate() {
        let is_own = matches!(ty.inner, TypeInner::Struct { .. }) && is_value[index];
        is_mixed
            .push(is_own && has_matrix[index] || parts(ty).iter().any(|it| is_mixed[it.index()]));
    }
    let globals = module.global_variables.iter().filter(|(_, it)| is_mixed[it.ty.index()]);
    mixed.extend(globals.map(|(handle, _)| handle));
    mixed
}

fn is_buffer(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage { .. })
}

pub fn one_orientation(listing: &mut Listing) {
    let text = &listing.text;
    if !text.contains(QUALIFIER) {
        return;
    }
    let starts_line = |at: &usize| line_at(text, *at).start == *at;
    let buffers =
        word_starts(text, "cbuffer ").filter(starts_line).map(|at| end_of(text, at, "{ "));
    let mut in_buffers: HashSet<_> = buffers.map(|at| word_at(text, at)).collect();
    let structs: Vec<_> = word_starts(text, "struct ").filter(starts_line).collect();
    let mut edits = Edits::new();
    for start in structs.into_iter().rev() {
        let body = &text[start..end_of(text, start, "\n};")];
        if in_buffers.contains(word_at(body, "struct ".len())) {
            in_buffers.extend(body.lines().map(|member| word_at(member.trim_start(), 0)));
        } else {
            let found = word_starts(body, QUALIFIER).map(|at| start + at);
            edits.extend(found.map(|at| (at..at + QUALIFIER.len(), String::new())));
        }
    }
    listing.apply(edits);
}

#[test]
fn only_what_a_constant_buffer_holds_stays_row_major() {
    let structure = |name, member| format!("struct {name} {{\n    {member} m;\n}};\n");
    let text = |own| {
        let structs = [("Inner", "row_major float4x4"), ("Outer", "Inner"), ("Own", own)];
        let structs = structs.map(|(name, member)| structure(name, member)).concat();
        format!("{structs}cbuffer u : register(b0) {{ Outer u; }}\n")
    };
    assert_eq!(super::text::edit(one_orientation, &text("row_major float3x4")), text("float3x4"));
}
