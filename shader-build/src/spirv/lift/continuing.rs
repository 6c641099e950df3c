//! Passes values between blocks in the ways that naga's writers get right.
//!
//! They write a loop's continue construct ahead of its body, and the `break if` after both. There
//! they compute a value of the body again, from variables that have changed since. So such a value
//! travels in a variable of its own. A pointer cannot: it is made again in the block that uses it.

use std::mem;

use naga::FastHashMap;
use rspirv::spirv::Op;

use super::draft::{Draft, Function, Id, Result};

pub fn isolate(module: &mut Draft) -> Result {
    module.each_function(|module, function| {
        if function.blocks.len() > 1 {
            isolate_in(module, function);
        }
        Ok(())
    })
}

fn isolate_in(module: &Draft, function: &mut Function) {
    let nesting = function.nesting();
    let mut homes = FastHashMap::<Id, usize>::default();
    let mut variables = FastHashMap::<Id, Id>::default();
    let mut stores = vec![Vec::new(); function.blocks.len()];
    let labels: Vec<Id> = function.blocks.iter().map(|block| block.label).collect();
    for (index, block) in function.blocks.iter_mut().enumerate() {
        let continuing = nesting[&block.label].continuing;
        let ends_loop = continuing != 0 && block.merge().is_none();
        let mut carry = |id: Id, homes: &FastHashMap<Id, usize>| match homes.get(&id) {
            Some(&home) if continuing != 0 && nesting[&labels[home]].continuing != continuing => {
                module.load(*variables.entry(id).or_insert_with(|| {
                    let variable = module.local(module.type_of(id));
                    stores[home].push((variable, id));
                    variable
                }))
            }
            _ => id,
        };
        let mut merge = None;
        for mut instruction in mem::take(&mut block.instructions) {
            module.line.set(instruction.line);
            for id in instruction.ids_mut() {
                if homes.get(id).is_none_or(|&home| home == index) {
                    continue;
                }
                *id = if module.pointee(module.type_of(*id)).is_some() {
                    let chain = module.chain(*id);
                    let indices: Vec<Id> =
                        chain.indices.iter().map(|&at| carry(at, &homes)).collect();
                    module.access(chain.root, &indices)
                } else {
                    carry(*id, &homes)
                };
            }
            if ends_loop && instruction.op == Op::BranchConditional {
                let condition = module.local(module.type_of(instruction.args[0]));
                module.store(condition, instruction.args[0]);
                instruction.args[0] = module.load(condition);
            }
            if instruction.id != 0 {
                homes.insert(instruction.id, index);
            }
            // A merge must stay next to its terminator.
            if matches!(instruction.op, Op::SelectionMerge | Op::LoopMerge) {
                merge = Some(instruction);
            } else {
                merge
                    .take()
                    .into_iter()
                    .chain([instruction])
                    .for_each(|kept| module.put_back(kept));
            }
        }
        block.instructions = module.take_emitted();
    }
    for (block, stores) in function.blocks.iter_mut().zip(stores) {
        module.line.set(block.terminator().line);
        stores.into_iter().for_each(|(variable, value)| module.store(variable, value));
        block.append(module.take_emitted());
    }
}

#[test]
#[ignore = "needs glslang"]
fn the_condition_is_taken_before_its_operands_change() {
    let source = "void main() { do { o += v; } while (o.x++ < 9); }";
    super::testing::check(isolate as _, "frag", source, ["break if !((", "break if !(_e"]);
}
