//! Functions, and the structure of their control flow.

use std::mem;

use naga::{FastHashMap, FastHashSet};
use rspirv::spirv::Op;

use crate::spirv::module::{Id, Instruction, Line};

#[derive(Clone, Default)]
pub struct Function {
    pub id: Id,
    pub result: Id,
    pub parameters: Vec<Id>,
    pub locals: Vec<Instruction>,
    pub blocks: Vec<Block>,
}

/// Never empty: its last instruction is its terminator.
#[derive(Clone)]
pub struct Block {
    pub label: Id,
    pub instructions: Vec<Instruction>,
}

/// The constructs around a block.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub depth: u32,
    /// The merge block of the innermost loop.
    pub loop_exit: Id,
    /// The continue target of the innermost continue construct.
    pub continuing: Id,
    /// Within that loop: the header of the innermost switch, and the case's first block.
    pub case: Option<(Id, Id)>,
}

impl Block {
    pub fn terminator(&self) -> &Instruction {
        &self.instructions[self.instructions.len() - 1]
    }

    pub fn terminator_mut(&mut self) -> &mut Instruction {
        let last = self.instructions.len() - 1;
        &mut self.instructions[last]
    }

    pub fn merge(&self) -> Option<&Instruction> {
        let before_last = self.instructions.iter().rev().nth(1)?;
        matches!(before_last.op, Op::SelectionMerge | Op::LoopMerge).then_some(before_last)
    }

    /// Puts instructions at the end, ahead of the merge and the terminator.
    pub fn append(&mut self, instructions: Vec<Instruction>) {
        let end = self.instructions.len() - 1 - usize::from(self.merge().is_some());
        self.instructions.splice(end..end, instructions);
    }
}

impl Function {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.locals.iter().chain(self.blocks.iter().flat_map(|block| &block.instructions))
    }

    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        let bodies = self.blocks.iter_mut().flat_map(|block| &mut block.instructions);
        self.locals.iter_mut().chain(bodies)
    }

    pub fn line(&self) -> Line {
        self.instructions().find_map(|instruction| instruction.line)
    }

    /// Puts each construct's blocks between its header and its merge, and drops stray ones.
    pub fn sort_blocks(&mut self) {
        let mut pending = vec![(self.blocks[0].label, false)];
        let mut blocks: FastHashMap<Id, Block> =
            mem::take(&mut self.blocks).into_iter().map(|block| (block.label, block)).collect();
        let mut seen = FastHashSet::default();
        while let Some((label, is_finished)) = pending.pop() {
            if is_finished {
                self.blocks.extend(blocks.remove(&label));
            } else if let Some(block) = blocks.get(&label).filter(|_| seen.insert(label)) {
                pending.push((label, true));
                let merges: Vec<Id> = block.merge().into_iter().flat_map(|m| m.ids()).collect();
                let next = block.terminator().targets().chain(merges.into_iter().rev());
                pending.extend(next.map(|label| (label, false)));
            }
        }
        self.blocks.reverse();
    }

    /// By label. The blocks must be sorted.
    pub fn nesting(&self) -> FastHashMap<Id, Nesting> {
        let mut all = FastHashMap::<Id, Nesting>::default();
        for block in &self.blocks {
            let outer = *all.entry(block.label).or_default();
            let mut inner = outer;
            if let Some(merge) = block.merge() {
                all.entry(merge.args[0]).or_insert(outer);
                inner.depth += 1;
                if merge.op == Op::LoopMerge {
                    inner = Nesting { loop_exit: merge.args[0], case: None, ..inner };
                    all.entry(merge.args[1])
                        .or_insert(Nesting { continuing: merge.args[1], ..inner });
                }
            }
            for target in block.terminator().targets() {
                if block.terminator().op == Op::Switch {
                    inner.case = Some((block.label, target));
                }
                all.entry(target).or_insert(inner);
            }
        }
        all
    }
}
