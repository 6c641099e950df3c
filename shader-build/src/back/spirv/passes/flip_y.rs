//! Negates the Y of the position wherever a stage hands a vertex on.

use std::collections::BTreeMap;

use rspirv::spirv::{BuiltIn, ExecutionModel, Op, StorageClass};
use shader_runtime::Stage;

use crate::back::spirv::case::Case;
use crate::sort;
use crate::spirv::module::{Defect, Edits, Id, Module};

pub fn run(module: &Module, edits: &mut Edits, case: &Case) -> Result<(), Defect> {
    let model = match case.flipped {
        Some(Stage::Geometry) => ExecutionModel::Geometry,
        Some(Stage::TessellationEvaluation) => ExecutionModel::TessellationEvaluation,
        _ => ExecutionModel::Vertex,
    };
    let (positions, mut by_function) = (positions(module), BTreeMap::new());
    for entry in module.all(Op::EntryPoint).filter(|it| it.args[0] == model as u32) {
        let position = entry.text(2).1.iter().find_map(|id| positions.get_key_value(id));
        by_function.extend(position.map(|position| (entry.args[1], position)));
    }
    let find = |op, shape: &[u32]| module.all(op).find(|it| it.args == shape).map(|it| it.id);
    // A geometry shader emits from any function, and a module holds one in practice.
    let (Some(float), Some(&any_position), [first, ..]) =
        (find(Op::TypeFloat, &[32]), by_function.values().next(), module.code())
    else {
        return Ok(());
    };
    let int = find(Op::TypeInt, &[32, 1]).unwrap_or_else(|| edits.ty(first, Op::TypeInt, &[32, 1]));
    let pointer = edits.ty(first, Op::TypePointer, &[StorageClass::Output as u32, float]);
    let mut current = None;
    for it in module.code() {
        if it.op == Op::Function {
            current = by_function.get(&it.id).copied();
        }
        let position = match (it.op, model == ExecutionModel::Geometry) {
            (Op::EmitVertex | Op::EmitStreamVertex, true) => current.or(Some(any_position)),
            (Op::Return, false) => current,
            _ => None,
        };
        let Some((&variable, member)) = position else { continue };
        let mut chain = vec![variable];
        chain.extend(
            member.iter().chain(&[1]).map(|&at| edits.value(first, Op::Constant, int, &[at])),
        );
        let y_pointer = edits.value(it, Op::AccessChain, pointer, &chain);
        let y = edits.value(it, Op::Load, float, &[y_pointer]);
        let flipped = edits.value(it, Op::FNegate, float, &[y]);
        edits.add(it, Op::Store, &[y_pointer, flipped]);
    }
    Ok(())
}

/// The output variables that hold a position, each with its member if it is a block.
fn positions(module: &Module) -> BTreeMap<Id, Option<u32>> {
    let built_ins = module.declarations().iter().filter_map(|it| it.built_in());
    let marked: BTreeMap<_, _> =
        sort::tree(built_ins.filter(|it| it.1 == BuiltIn::Position).map(|it| it.0));
    let outputs = module.globals().filter(|it| it.class() == Some(StorageClass::Output));
    let member = |id, ty| marked.get(&id).or(marked.get(&ty)).map(|member| (id, *member));
    outputs.filter_map(|it| member(it.id, module.pointee(it).ok()?.id)).collect()
}

#[test]
fn each_return_of_the_stage_is_flipped() {
    use super::testing::{count, facts_for};
    let source = "@vertex fn v(@location(0) p: vec4f) -> @builtin(position) vec4f {
            if p.x > 0 { return p; }
            return p.wzyx;
        }
        @fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return p; }";
    let case = Case { flipped: Some(Stage::Vertex), ..Case::default() };
    assert_eq!(facts_for(&case, run, source, count(Op::FNegate)), [0, 2]);
}
