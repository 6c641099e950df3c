//! Removes structs with no members, at any depth, with every value and variable of such a type.
//!
//! The members that remain keep their `Offset`s, and arrays their strides.

use naga::{FastHashMap, FastHashSet};
use rspirv::spirv::Op;

use super::draft::{Draft, Edit, Id, Instruction, Result, Type};

pub fn remove(module: &mut Draft) -> Result {
    let mut known = FastHashMap::default();
    let mut empty: FastHashSet<Id> = module.type_ids().into_iter().collect();
    empty.retain(|&ty| is_empty(module, ty, &mut known));
    if empty.is_empty() {
        return Ok(());
    }
    let void = module.intern(Type::Void);
    let gone: FastHashSet<Id> = (module.instructions().flat_map(Instruction::ids))
        .chain(module.functions.iter().flat_map(|function| function.parameters.clone()))
        .chain(module.constants().iter().map(|constant| constant.id))
        .filter(|&id| empty.contains(&module.type_of(id)))
        .collect();
    let without_gone = |args: &[Id]| args.iter().copied().filter(|id| !gone.contains(id)).collect();

    module.rewrite(|module, instruction| {
        let mut edited = instruction.clone();
        let args = &instruction.args;
        let renumber = |ty: Id, indices: &mut [u32]| renumber(module, &empty, ty, indices);
        let pointee = |pointer| module.pointee(module.type_of(pointer)).unwrap_or(0);
        match instruction.op {
            Op::FunctionCall => {
                edited.args = without_gone(args);
                edited.ty = if empty.contains(&edited.ty) { void } else { edited.ty };
            }
            _ if empty.contains(&instruction.ty) => return Ok(Edit::Remove),
            Op::Store if gone.contains(&args[1]) => return Ok(Edit::Remove),
            Op::ReturnValue if gone.contains(&args[0]) => {
                (edited.op, edited.args) = (Op::Return, Vec::new())
            }
            Op::CompositeInsert if gone.contains(&args[0]) => return Ok(Edit::Replace(args[1])),
            Op::CompositeConstruct => edited.args = without_gone(args),
            Op::CompositeInsert => renumber(instruction.ty, &mut edited.args[2..]),
            Op::CompositeExtract => renumber(module.type_of(args[0]), &mut edited.args[1..]),
            Op::ArrayLength => renumber(pointee(args[0]), &mut edited.args[1..]),
            Op::AccessChain => {
                let old: Vec<u32> =
                    args[1..].iter().map(|&id| module.bits(id).unwrap_or(0) as u32).collect();
                let mut new = old.clone();
                renumber(pointee(args[0]), &mut new);
                for at in (0..old.len()).filter(|&at| new[at] != old[at]) {
                    edited.args[at + 1] = module.uint(new[at]);
                }
            }
            _ => return Ok(Edit::Keep),
        }
        module.emit(edited);
        Ok(Edit::Remove)
    })?;

    for function in &mut module.functions {
        function.parameters.retain(|parameter| !gone.contains(parameter));
        function.locals.retain(|local| !empty.contains(&local.ty));
        function.result = if empty.contains(&function.result) { void } else { function.result };
    }
    module.globals.retain(|_, global| !empty.contains(&global.ty));
    for constant in module.constants().into_iter().filter(|c| c.op == Op::ConstantComposite) {
        module.set_constant(Instruction { args: without_gone(&constant.args), ..constant });
    }
    for id in module.type_ids() {
        if let Type::Struct(members) = module.ty(id) {
            let kept = members.iter().filter(|member| !empty.contains(&member.ty));
            module.set_type(id, Type::Struct(kept.cloned().collect()));
        }
    }
    Ok(())
}

fn is_empty(module: &Draft, ty: Id, known: &mut FastHashMap<Id, bool>) -> bool {
    if let Some(&answer) = known.get(&ty) {
        return answer;
    }
    let answer = match module.ty(ty) {
        Type::Struct(members) => members.iter().all(|member| is_empty(module, member.ty, known)),
        Type::Array(inner, _) | Type::Pointer(_, inner) => is_empty(module, inner, known),
        _ => false,
    };
    known.insert(ty, answer);
    answer
}

/// Changes the indices of a way into `ty` to skip the empty members.
fn renumber(module: &Draft, empty: &FastHashSet<Id>, mut ty: Id, indices: &mut [u32]) {
    for index in indices {
        let part = module.part_type(ty, *index);
        if let Type::Struct(members) = module.ty(ty) {
            let earlier = members.iter().take(*index as usize);
            *index = earlier.filter(|member| !empty.contains(&member.ty)).count() as u32;
        }
        ty = part;
    }
}

#[test]
#[ignore = "needs DXC"]
fn an_empty_member_is_gone() {
    let source = "struct E {}; cbuffer C { E e; float4 c; };
        float4 main(): SV_Target { return c; }";
    super::testing::check(
        remove as _,
        "frag.hlsl",
        source,
        ["at least one member", "struct C { c: vec4<f32>, }"],
    );
}
