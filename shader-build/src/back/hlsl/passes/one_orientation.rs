//! Keeps `row_major` to constant buffers, where it gives a matrix its layout.
//!
//! naga declares the matrices in all structs as `row_major`, and DXC miscompiles those: it copies
//! an array from one orientation to the other as plain memory, and behind an `inout` it takes a
//! component from the transposed place. So `row_major` stays only in structs that a constant buffer
//! alone has, and that are read one matrix at a time. Any other buffer is read as words.

use std::collections::HashSet;

use naga::{AddressSpace, Expression, GlobalVariable, Handle, Type, TypeInner, VectorSize};

use super::declarations::structs;
use crate::back::patch::{Outcome, Patch, find};
use crate::ir::Program;
use crate::ir::edit::{members, types_holding, types_within};

/// The globals whose matrices would be copied as part of a struct or an array, or that share a
/// struct that holds matrices with such a value.
pub fn mixed_globals(program: &Program) -> HashSet<Handle<GlobalVariable>> {
    let module = program.module();
    let has_matrix = types_holding(module, |_, ty| matches!(ty, TypeInner::Matrix { .. }));
    let (mut mixed, mut values) = (HashSet::new(), Vec::new());
    for scope in program.scopes().filter(|_| has_matrix.contains(&true)) {
        for (value, expression) in scope.function.expressions.iter() {
            let ty = match *scope.ty(value) {
                TypeInner::Pointer { space, .. } if is_buffer(space) => continue,
                TypeInner::Pointer { base, .. } => base,
                _ if let Some(ty) = scope.info[value].ty.handle() => ty,
                _ => continue,
            };
            values.push(ty);
            if let (&Expression::Load { pointer }, TypeInner::Array { .. }) =
                (expression, scope.ty(value))
                && has_matrix[ty.index()]
            {
                mixed.extend(scope.function.originating_global(pointer));
            }
        }
    }
    let is_value = types_within(module, values);
    let is_mixed = types_holding(module, |it, ty| {
        matches!(ty, TypeInner::Struct { .. }) && is_value[it.index()] && has_matrix[it.index()]
    });
    let globals = module.global_variables.iter().filter(|(_, it)| is_mixed[it.ty.index()]);
    mixed.extend(globals.map(|(handle, _)| handle));
    mixed
}

fn is_buffer(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage { .. })
}

pub fn run(patch: &mut Patch) -> Outcome {
    let (module, types) = (patch.module, &patch.module.types);
    let uniforms = module.global_variables.iter().filter(|it| it.1.space == AddressSpace::Uniform);
    let buffers = uniforms.map(|it| it.1.ty).chain(module.special_types.external_texture_params);
    let is_in_buffer = types_within(module, buffers);
    let is_qualified = |mut ty: Handle<Type>| loop {
        match types[ty].inner {
            TypeInner::Array { base, .. } => ty = base,
            ref ty => break matches!(ty, TypeInner::Matrix { rows, .. } if *rows != VectorSize::Bi),
        }
    };
    let qualified = |ty: Handle<Type>| {
        members(&types[ty].inner).iter().filter(|it| is_qualified(it.ty)).count()
    };
    if types.iter().all(|(ty, _)| is_in_buffer[ty.index()] || qualified(ty) == 0) {
        return Ok(());
    }
    for (ty, body) in structs(patch)?.into_iter().filter(|it| !is_in_buffer[it.0.index()]) {
        for [all, matrix] in find(body, "row_major $").exactly(qualified(ty))? {
            patch.replace(all, matrix);
        }
    }
    Ok(())
}

#[test]
fn only_what_a_constant_buffer_holds_stays_row_major() {
    let source = "struct Inner { m: mat4x4f } struct Outer { all: array<Inner, 2> } struct Own { m: array<mat3x4f, 2> }
        @group(0) @binding(0) var<uniform> u: Outer;";
    let edited = crate::back::testing::Writer::Hlsl.edit(run, source);
    edited.turns("row_major float3x4", "{ float3x4 m[2];").keeps("row_major float4x4");
}
