//! Makes a branch out of a switch and its loop two breaks, joined by a flag.
//!
//! DXC makes such a branch of a `return` in a switch in a loop, and naga's reader takes it for a
//! break out of the switch alone.

use naga::FastHashMap;
use rspirv::spirv::{Op, SelectionControl};

use super::draft::{Block, Draft, Function, Id, Result};

/// The blocks that a switch gains.
struct Detour {
    loop_exit: Id,
    old_merge: Id,
    /// Sets the flag.
    leave: Id,
    /// Tests it.
    new_merge: Id,
}

pub fn split(module: &mut Draft) -> Result {
    module.each_function(|module, function| {
        // The second break may stand in another switch. Each round moves it one outwards.
        for _ in 0..function.blocks.iter().filter(|it| it.terminator().op == Op::Switch).count() {
            if !split_innermost(module, function) {
                break;
            }
        }
        Ok(())
    })
}

fn split_innermost(module: &Draft, function: &mut Function) -> bool {
    let nesting = function.nesting();
    let switch_of = |block: &Block| match block.terminator().op {
        Op::Switch => Some(block.label),
        _ => nesting[&block.label].case.map(|(header, _)| header),
    };
    let leaves = |block: &&Block| {
        block.terminator().targets().any(|to| to == nesting[&block.label].loop_exit)
    };
    let mut detours: FastHashMap<Id, Option<Detour>> = function
        .blocks
        .iter()
        .filter(leaves)
        .filter_map(switch_of)
        .map(|header| (header, None))
        .collect();
    if detours.is_empty() {
        return false;
    }
    let mut added = Vec::new();
    for block in &mut function.blocks {
        // A header comes before its cases.
        if let Some(detour) = detours.get_mut(&block.label) {
            *detour = add_detour(module, block, nesting[&block.label].loop_exit, &mut added);
        }
        let Some(Some(detour)) = switch_of(block).and_then(|header| detours.get(&header)) else {
            continue;
        };
        for id in block.terminator_mut().ids_mut() {
            if *id == detour.loop_exit {
                *id = detour.leave;
            } else if *id == detour.old_merge {
                *id = detour.new_merge;
            }
        }
    }
    function.blocks.extend(added);
    function.sort_blocks();
    true
}

fn add_detour(
    module: &Draft,
    header: &mut Block,
    loop_exit: Id,
    added: &mut Vec<Block>,
) -> Option<Detour> {
    let old_merge = header.merge()?.args[0];
    let detour =
        Detour { loop_exit, old_merge, leave: module.new_id(), new_merge: module.new_id() };
    module.line.set(header.terminator().line);
    let boolean = module.numeric(naga::Scalar::BOOL, 1);
    let flag = module.local(boolean);
    let merge = header.instructions.len() - 2;
    header.instructions[merge].args[0] = detour.new_merge;
    module.store(flag, module.literal(boolean, 0));
    header.append(module.take_emitted());

    module.store(flag, module.literal(boolean, 1));
    module.statement(Op::Branch, &[detour.new_merge]);
    added.push(Block { label: detour.leave, instructions: module.take_emitted() });

    let has_left = module.load(flag);
    module.statement(Op::SelectionMerge, &[old_merge, SelectionControl::NONE.bits()]);
    module.statement(Op::BranchConditional, &[has_left, loop_exit, old_merge]);
    added.push(Block { label: detour.new_merge, instructions: module.take_emitted() });
    Some(detour)
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn the_second_break_is_not_lost() {
    let source = "OpBranch %loop
        %loop = OpLabel  OpLoopMerge %end %next None  OpBranch %body
        %body = OpLabel  OpSelectionMerge %merge None  OpSwitch %zero %merge 1 %case
        %case = OpLabel  OpBranch %end
        %merge = OpLabel  OpBranch %next
        %next = OpLabel  OpBranch %loop
        %end = OpLabel  OpReturn  OpFunctionEnd";
    super::testing::check(
        split as _,
        "spvasm",
        source,
        ["case 1: { break; }", "case 1: { local = true; break; }"],
    );
}
