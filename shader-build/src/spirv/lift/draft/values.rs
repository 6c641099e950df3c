//! Where values come from.

use rspirv::spirv::Op;

use super::{Draft, Global, Id, Instruction, Type};

/// The variable or parameter that a pointer, texture or sampler comes from, and the way down.
#[derive(Clone, Debug)]
pub struct Chain {
    pub root: Id,
    pub indices: Vec<Id>,
}

impl Draft {
    /// Records an instruction's result, so that passes can ask about it.
    pub fn register(&self, instruction: &Instruction) {
        if instruction.id == 0 {
            return;
        }
        let is_looked_through = match instruction.op {
            Op::AccessChain | Op::CopyObject | Op::SampledImage | Op::Image => true,
            Op::ImageTexelPointer | Op::ConvertSToF | Op::ConvertUToF => true,
            Op::Load | Op::CompositeExtract => self.holds_handle(instruction.ty),
            _ => false,
        };
        self.set_type_of(instruction.id, instruction.ty);
        let definitions = &mut self.tables.borrow_mut().definitions;
        match is_looked_through {
            true => definitions.insert(instruction.id, instruction.clone()),
            false => definitions.remove(&instruction.id),
        };
    }

    /// The instruction behind `id`, past any copies, if it is one that [`register`] keeps.
    ///
    /// [`register`]: Self::register
    pub fn definition(&self, mut id: Id) -> Option<Instruction> {
        let tables = self.tables.borrow();
        loop {
            match tables.definitions.get(&id)? {
                copy if copy.op == Op::CopyObject => id = copy.args[0],
                other => return Some(other.clone()),
            }
        }
    }

    pub fn chain(&self, mut id: Id) -> Chain {
        let mut reversed = Vec::new();
        loop {
            let step = self.tables.borrow().definitions.get(&id).cloned();
            let Some(step) = step else { break };
            let indices = step.args[1..].iter().rev();
            match step.op {
                Op::AccessChain => reversed.extend(indices),
                Op::CompositeExtract => reversed.extend(indices.map(|&index| self.uint(index))),
                Op::CopyObject | Op::Load => {}
                _ => break,
            }
            id = step.args[0];
        }
        reversed.reverse();
        Chain { root: id, indices: reversed }
    }

    /// The [`chain`](Self::chain) of an instruction's first operand, if that is a pointer.
    pub fn first_chain(&self, instruction: &Instruction) -> Option<Chain> {
        let first = instruction.ids().next().filter(|&id| self.pointee(self.type_of(id)).is_some());
        first.map(|pointer| self.chain(pointer))
    }

    pub fn set_global(&mut self, id: Id, global: Global) {
        self.set_type_of(id, self.intern(Type::Pointer(global.class, global.ty)));
        self.globals.insert(id, global);
    }
}
