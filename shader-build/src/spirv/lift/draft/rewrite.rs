//! Going through the code, to change it.

use std::mem;

use rspirv::spirv::Op;

use super::{Draft, Function, Id, Instruction, Result};

/// What becomes of an instruction, after those that were emitted for it.
pub enum Edit {
    Keep,
    Remove,
    /// Its result is this value.
    Replace(Id),
}

impl Draft {
    /// Visits every instruction of every block. What `edit` emits is not visited.
    pub fn rewrite(&mut self, mut edit: impl FnMut(&Self, &Instruction) -> Result<Edit>) -> Result {
        self.each_function(|module, function| module.rewrite_function(function, &mut edit))
    }

    pub fn rewrite_function(
        &self,
        function: &mut Function,
        edit: &mut dyn FnMut(&Self, &Instruction) -> Result<Edit>,
    ) -> Result {
        for block in &mut function.blocks {
            for instruction in mem::take(&mut block.instructions) {
                self.line.set(instruction.line);
                match edit(self, &instruction)? {
                    Edit::Keep => self.put_back(instruction),
                    Edit::Remove => {}
                    Edit::Replace(value) => self.define(instruction.id, value),
                }
            }
            block.instructions = self.take_emitted();
        }
        function.locals.append(&mut self.new_locals.borrow_mut());
        Ok(())
    }

    /// Lends out each function in turn. It gets the locals that `edit` asks for.
    pub fn each_function(
        &mut self,
        mut edit: impl FnMut(&Self, &mut Function) -> Result,
    ) -> Result {
        let mut functions = mem::take(&mut self.functions);
        for function in &mut functions {
            edit(self, function)?;
            function.locals.append(self.new_locals.get_mut());
        }
        self.functions = functions;
        Ok(())
    }

    /// Turns the constants for which `is_moved` holds into instructions at the start of each
    /// function that uses them. `compute` emits one, given operands that are already moved.
    pub fn move_constants(
        &mut self,
        is_moved: impl Fn(Id) -> bool,
        compute: impl Fn(&Self, &Instruction) -> Id,
    ) -> Result {
        self.each_function(|module, function| {
            let mut mover =
                Mover { module, is_moved: &is_moved, compute: &compute, moved: <_>::default() };
            for instruction in function.instructions_mut() {
                module.line.set(instruction.line);
                if instruction.op != Op::Variable {
                    instruction.ids_mut().for_each(|id| *id = mover.value(*id));
                } else if let Some(initial) =
                    instruction.args.get(1).copied().filter(|&id| is_moved(id))
                {
                    module.store(instruction.id, mover.value(initial));
                    instruction.args.truncate(1);
                }
            }
            function.blocks[0].instructions.splice(0..0, module.take_emitted());
            if !mover.moved.is_empty() {
                function.instructions().for_each(|instruction| module.register(instruction));
            }
            Ok(())
        })
    }
}

struct Mover<'a> {
    module: &'a Draft,
    is_moved: &'a dyn Fn(Id) -> bool,
    compute: &'a dyn Fn(&Draft, &Instruction) -> Id,
    moved: naga::FastHashMap<Id, Id>,
}

impl Mover<'_> {
    fn value(&mut self, id: Id) -> Id {
        if let Some(&moved) = self.moved.get(&id) {
            return moved;
        }
        let constant = (self.is_moved)(id).then(|| self.module.constant(id)).flatten();
        let Some(mut constant) = constant else { return id };
        constant.ids_mut().for_each(|operand| *operand = self.value(*operand));
        let moved = match constant.op {
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.module.construct(constant.ty, &constant.args)
            }
            _ => (self.compute)(self.module, &constant),
        };
        self.moved.insert(id, moved);
        moved
    }
}
