//! Negates the Y of the position wherever a stage hands a vertex on.

use std::collections::HashMap;

use shader_runtime::Stage;

use super::{DECORATION_BUILT_IN, Edits, Instruction, instructions, op};

const POSITION: u32 = 0;
const OUTPUT: u32 = 3;

/// Flips the entry points of `stage`: vertex, tessellation evaluation or geometry.
pub fn flip_y(words: &mut Vec<u32>, stage: Stage) {
    let model = match stage {
        Stage::Vertex => 0,
        Stage::TessellationEvaluation => 2,
        _ => 3,
    };
    let all: Vec<_> = instructions(words).collect();
    let Some(first_function) = all.iter().find(|it| it.op == op::FUNCTION) else { return };
    let positions = positions(&all);
    let mut by_function = HashMap::new();
    for entry in all.iter().filter(|it| it.op == op::ENTRY_POINT) {
        let [found, function, rest @ ..] = entry.operands else { continue };
        let mut interface = rest.iter().skip_while(|word| *word >> 24 != 0).skip(1);
        if let Some(position) = interface.find_map(|id| positions.get_key_value(id))
            && *found == model
        {
            by_function.insert(*function, position);
        }
    }
    let find_type = |op, shape: &[u32]| {
        let found = all.iter().find(|it| it.op == op && it.operands.get(1..) == Some(shape));
        found.map(|it| it.operands[0])
    };
    let Some(float) = find_type(op::TYPE_FLOAT, &[32]) else { return };
    // A geometry shader emits from any function, and a module holds one in practice.
    let Some(&any_position) = by_function.keys().min().map(|first| &by_function[first]) else {
        return;
    };

    let mut edits = Edits::new(words);
    let int = find_type(op::TYPE_INT, &[32, 1])
        .unwrap_or_else(|| edits.ty(first_function, op::TYPE_INT, &[32, 1]));
    let pointer = edits.ty(first_function, op::TYPE_POINTER, &[OUTPUT, float]);
    let mut current = None;
    for it in &all {
        let position = match (it.op, it.operands, stage) {
            (op::FUNCTION, [_, id, ..], _) => {
                current = by_function.get(id).copied();
                None
            }
            (op::EMIT_VERTEX | op::EMIT_STREAM_VERTEX, ..) if stage == Stage::Geometry => {
                current.or(Some(any_position))
            }
            (op::RETURN, ..) if stage != Stage::Geometry => current,
            _ => None,
        };
        let Some((&variable, member)) = position else { continue };
        let mut chain = vec![variable];
        for &index in member.iter().chain(&[1]) {
            chain.push(edits.value(first_function, op::CONSTANT, int, &[index]));
        }
        let y_pointer = edits.value(it, op::ACCESS_CHAIN, pointer, &chain);
        let y = edits.value(it, op::LOAD, float, &[y_pointer]);
        let flipped = edits.value(it, op::F_NEGATE, float, &[y]);
        edits.before(it, op::STORE, &[y_pointer, flipped]);
    }
    edits.apply(words);
}

/// The output variables that hold a position, each with its member if it is a block.
fn positions(all: &[Instruction]) -> HashMap<u32, Option<u32>> {
    let (mut marked, mut outputs) = (HashMap::new(), HashMap::new());
    for it in all {
        match (it.op, it.operands) {
            (op::DECORATE, &[id, DECORATION_BUILT_IN, POSITION]) => _ = marked.insert(id, None),
            (op::MEMBER_DECORATE, &[id, member, DECORATION_BUILT_IN, POSITION]) => {
                marked.insert(id, Some(member));
            }
            (op::TYPE_POINTER, &[id, OUTPUT, to]) => {
                marked.extend(marked.get(&to).map(|&member| (id, member)));
            }
            (op::VARIABLE, &[ty, id, OUTPUT, ..]) => {
                outputs.extend(marked.get(&id).or(marked.get(&ty)).map(|&member| (id, member)));
            }
            _ => {}
        }
    }
    outputs
}

#[test]
fn each_return_of_the_stage_is_flipped() {
    let mut words = super::assemble(
        "@vertex fn v(@location(0) p: vec4f) -> @builtin(position) vec4f {
             if p.x > 0 { return p; }
             return p.wzyx;
         }
         @fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return p; }",
    );
    flip_y(&mut words, Stage::Vertex);
    assert_eq!(super::count(&words, op::F_NEGATE), 2);
}
