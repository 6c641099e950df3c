//! Leaves only switches whose cases stand apart.
//!
//! WGSL has no fall-through, and naga's reader moves the default to the end whatever falls into or
//! out of it. A switch that falls through becomes a row of tests inside a switch with one case, so
//! that `break` still works:
//!
//! ```text
//! let first = the position of the chosen case;
//! switch 0 { default: { if first <= 0 { … } if first <= 1 { … } } }
//! ```

use naga::{FastHashMap, FastHashSet, Statement};
use rspirv::spirv::{Op, SelectionControl};

use super::draft::{Block, Draft, Function, Id, Result};
use super::read::Read;
use crate::ir::edit::visit_statements_mut;

pub fn remove_fall_through(module: &mut Draft) -> Result {
    module.each_function(|module, function| {
        if function.blocks.iter().all(|block| block.terminator().op != Op::Switch) {
            return Ok(());
        }
        let falls = fall_throughs(function);
        let nesting = function.nesting();
        let mut tests = FastHashMap::default();
        let mut added = Vec::new();
        for block in function.blocks.iter_mut().filter(|block| block.terminator().op == Op::Switch)
        {
            let Some(exit) = block.merge().map(|merge| merge.args[0]) else {
                return module.refuse("the SPIR-V is malformed: a switch has no merge block");
            };
            let header = block.label;
            let switch = block.terminator_mut();
            let default = switch.args[1];
            let cases = switch.args[2..].chunks(2).filter(|case| case[1] != default);
            switch.args = switch.args[..2].iter().chain(cases.flatten()).copied().collect();
            // The reader also misses a default that is a `continue`.
            let continues = nesting[&default].case != Some((header, default)) && default != exit;
            if continues || switch.targets().any(|case| falls.contains_key(&(header, case))) {
                added.extend(lower(module, block, exit, &falls, &mut tests));
            }
        }
        for block in &mut function.blocks {
            let Some((header, case)) = nesting[&block.label].case else { continue };
            for target in block.terminator_mut().ids_mut().filter(|target| **target != case) {
                *target = *tests.get(&(header, *target)).unwrap_or(target);
            }
        }
        function.blocks.extend(added);
        function.sort_blocks();
        Ok(())
    })
}

/// The case that each case falls into, by its switch's header and its own first block.
type Falls = FastHashMap<(Id, Id), Id>;

fn fall_throughs(function: &Function) -> Falls {
    let nesting = function.nesting();
    let mut falls = Falls::default();
    for block in &function.blocks {
        for target in block.terminator().targets() {
            if let Some((header, case)) = nesting[&block.label].case
                && target != case
                && nesting[&target].case == Some((header, target))
            {
                falls.insert((header, case), target);
            }
        }
    }
    falls
}

/// Rewrites the header, notes the test before each case, and returns the tests' blocks.
fn lower(
    module: &Draft,
    header: &mut Block,
    exit: Id,
    falls: &Falls,
    tests: &mut FastHashMap<(Id, Id), Id>,
) -> Vec<Block> {
    let switch = header.terminator().clone();
    module.line.set(switch.line);
    let next = |case| falls.get(&(header.label, case)).copied();
    let fallen_into: FastHashSet<Id> = switch.targets().filter_map(next).collect();
    let (mut order, mut positions) = (Vec::new(), FastHashMap::default());
    for start in switch.targets().filter(|case| *case != exit && !fallen_into.contains(case)) {
        for case in std::iter::successors(Some(start), |&case| next(case)) {
            if positions.contains_key(&case) {
                break;
            }
            positions.insert(case, order.len());
            order.push(case);
        }
    }
    let position = |case| module.uint(*positions.get(&case).unwrap_or(&order.len()) as u32);
    let labels: Vec<Id> = (0..=order.len()).map(|_| module.new_id()).collect();

    // A variable keeps a long switch from becoming one deeply nested expression.
    let (selector, chosen) = (switch.args[0], module.local(module.type_of(module.uint(0))));
    module.store(chosen, position(switch.args[1]));
    for &[value, case] in switch.args[2..].as_chunks().0 {
        let value = module.literal(module.type_of(selector), value.into());
        let matches = module.compare(Op::IEqual, selector, value);
        module.store(chosen, module.select(matches, position(case), module.load(chosen)));
    }
    let first = module.load(chosen);
    header.append(module.take_emitted());
    header.terminator_mut().args = vec![module.int(0), labels[0]];

    let mut blocks = Vec::new();
    for (at, &label) in labels.iter().enumerate() {
        if let Some(&case) = order.get(at) {
            let runs = module.compare(Op::ULessThanEqual, first, position(case));
            module.statement(Op::SelectionMerge, &[labels[at + 1], SelectionControl::NONE.bits()]);
            module.statement(Op::BranchConditional, &[runs, case, labels[at + 1]]);
            if fallen_into.contains(&case) {
                tests.insert((header.label, case), label);
            }
        } else {
            module.statement(Op::Branch, &[exit]);
        }
        blocks.push(Block { label, instructions: module.take_emitted() });
    }
    blocks
}

/// The reader takes a case that ends in an `if` to fall through, even when neither arm can.
pub fn clear_false_fall_through(read: &mut Read) {
    for (_, function) in read.ir.functions.iter_mut() {
        visit_statements_mut(&mut function.body, &mut |statement, _| {
            if let Statement::Switch { cases, .. } = statement {
                cases.iter_mut().for_each(|case| case.fall_through &= case.body.is_empty());
            }
        });
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_default_falls_into_the_case_after_it() {
    let source = "void main() { switch (i.x) { default: o = v; case 1: o += v; } }";
    super::testing::check(
        remove_fall_through as _,
        "frag",
        source,
        ["{ case 1: {", "switch 0i { default: { if"],
    );
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn a_case_that_ends_in_an_if_does_not_fall_through() {
    let source = "OpBranch %loop
        %loop = OpLabel  OpLoopMerge %end %next None  OpBranch %body
        %body = OpLabel  OpSelectionMerge %merge None  OpSwitch %zero %merge 1 %case
        %case = OpLabel  OpBranchConditional %yes %merge %next
        %merge = OpLabel  OpBranch %next
        %next = OpLabel  OpBranch %loop
        %end = OpLabel  OpReturn  OpFunctionEnd";
    super::testing::check(
        clear_false_fall_through as _,
        "spvasm",
        source,
        ["fall-through", "case 1: {"],
    );
}
