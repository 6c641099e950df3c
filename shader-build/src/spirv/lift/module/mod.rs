//! A SPIR-V module in a form that is easy to edit.
//!
//! Every instruction carries its line, and types and constants live in tables that only grow:
//! [`write`] declares the ones that are still used. Adding to the tables needs only `&self`, so a
//! pass can nest the calls of [`build`] as it would nest expressions.

mod build;
pub mod flow;
mod instruction;
pub mod load;
mod types;
pub mod write;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use naga::FastHashMap;
use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

pub use instruction::Instruction;
pub use types::{Image, Member, Type};

use crate::ir::marks::{Mark, Sample};

/// Zero stands for none.
pub type Id = u32;

/// An `OpString` and a line in that file.
pub type Line = Option<(Id, u32)>;

/// Why a module cannot be translated.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub line: Line,
    pub help: Option<&'static str>,
}

pub type Result<T = ()> = std::result::Result<T, Refusal>;

#[derive(Default)]
pub struct Module {
    pub entry_points: Vec<EntryPoint>,
    pub globals: BTreeMap<Id, Global>,
    pub functions: Vec<Function>,
    /// Functions that get their bodies once the module is naga's IR.
    pub samplings: Vec<(Id, Sample)>,
    /// Functions whose calls become operations on a texel, once the module is naga's IR.
    pub texel_accesses: Vec<super::texels::Helper>,
    /// What textures are that naga's IR cannot say.
    pub marks: Vec<(Id, Mark)>,
    pub names: FastHashMap<Id, String>,
    pub decorations: BTreeMap<Id, Decorations>,
    pub files: FastHashMap<Id, String>,
    /// See [`super::Origin::says_precise`].
    pub says_precise: bool,
    /// Where new instructions and refusals are placed.
    pub line: Cell<Line>,
    last_id: Cell<Id>,
    tables: RefCell<Tables>,
    emitted: RefCell<Vec<Instruction>>,
    new_locals: RefCell<Vec<Instruction>>,
}

#[derive(Default)]
struct Tables {
    types: FastHashMap<Id, Type>,
    type_ids: FastHashMap<Type, Id>,
    constants: BTreeMap<Id, Instruction>,
    constant_ids: FastHashMap<(Op, Id, Vec<u32>), Id>,
    value_types: FastHashMap<Id, Id>,
    /// The instructions that passes look back through.
    definitions: FastHashMap<Id, Instruction>,
}

pub struct EntryPoint {
    pub name: String,
    pub model: ExecutionModel,
    pub function: Id,
    pub variables: Vec<Id>,
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    pub workgroup_size: [u32; 3],
    pub varyings: Vec<super::varyings::Varying>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub class: StorageClass,
    /// What it holds, not the pointer to that.
    pub ty: Id,
    pub initializer: Option<Id>,
    /// Its first use.
    pub line: Line,
    pub access: naga::StorageAccess,
    pub compares: bool,
}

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

/// Each with its first operand, or zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decorations(pub Vec<(Decoration, u32)>);

impl Decorations {
    pub fn get(&self, wanted: Decoration) -> Option<u32> {
        self.0.iter().find(|(decoration, _)| *decoration == wanted).map(|&(_, value)| value)
    }

    pub fn has(&self, wanted: Decoration) -> bool {
        self.get(wanted).is_some()
    }
}

/// What becomes of an instruction, after those that were emitted for it.
pub enum Edit {
    Keep,
    Remove,
    /// Its result is this value.
    Replace(Id),
}

/// The variable or parameter that a pointer, texture or sampler comes from, and the way down.
#[derive(Clone, Debug)]
pub struct Chain {
    pub root: Id,
    pub indices: Vec<Id>,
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
}

impl Module {
    pub fn refuse<T>(&self, reason: impl Into<String>) -> Result<T> {
        Err(Refusal { reason: reason.into(), line: self.line.get(), help: None })
    }

    pub fn refuse_with<T>(&self, reason: impl Into<String>, help: &'static str) -> Result<T> {
        self.refuse(reason).map_err(|refusal| Refusal { help: Some(help), ..refusal })
    }

    pub fn new_id(&self) -> Id {
        self.last_id.set(self.last_id.get() + 1);
        self.last_id.get()
    }

    pub fn name(&self, id: Id) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&id)?.get(decoration)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.functions.iter().flat_map(Function::instructions)
    }

    /// Visits every instruction of every block. What `edit` emits is not visited.
    pub fn rewrite(&mut self, mut edit: impl FnMut(&Self, &Instruction) -> Result<Edit>) -> Result {
        self.each_function(|module, function| module.rewrite_function(function, &mut edit))
    }

    pub fn rewrite_function(
        &self,
        function: &mut Function,
        mut edit: impl FnMut(&Self, &Instruction) -> Result<Edit>,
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

    /// Adds a function that does nothing. `types` are the result's, then the parameters'.
    pub fn declare_helper(&mut self, id: Id, types: &[Id]) {
        self.statement(Op::ReturnValue, &[self.zero(types[0])]);
        let blocks = vec![Block { label: self.new_id(), instructions: self.take_emitted() }];
        let parameters: Vec<Id> = types[1..].iter().map(|_| self.new_id()).collect();
        parameters.iter().zip(&types[1..]).for_each(|(&id, &ty)| self.set_type_of(id, ty));
        let result = types[0];
        self.functions.push(Function { id, result, parameters, locals: Vec::new(), blocks });
    }

    pub fn take_emitted(&self) -> Vec<Instruction> {
        self.emitted.take()
    }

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

    pub fn set_global(&mut self, id: Id, global: Global) {
        self.set_type_of(id, self.intern(Type::Pointer(global.class, global.ty)));
        self.globals.insert(id, global);
    }

    /// Drops the functions that no entry point calls, and the globals that the rest do not use.
    pub fn prune(&mut self) {
        let by_id: FastHashMap<Id, &Function> =
            self.functions.iter().map(|function| (function.id, function)).collect();
        let mut pending: Vec<Id> = self.entry_points.iter().map(|entry| entry.function).collect();
        let mut used: BTreeSet<Id> = pending.iter().copied().collect();
        while let Some(function) = pending.pop() {
            for instruction in by_id.get(&function).into_iter().flat_map(|f| f.instructions()) {
                for id in instruction.ids() {
                    if let Some(global) = self.globals.get_mut(&id) {
                        global.line = global.line.or(instruction.line);
                        used.insert(id);
                    } else if by_id.contains_key(&id) && used.insert(id) {
                        pending.push(id);
                    }
                }
            }
        }
        for entry in &self.entry_points {
            used.extend(entry.varyings.iter().map(|varying| varying.global));
        }
        drop(by_id);
        self.functions.retain(|function| used.contains(&function.id));
        self.globals.retain(|id, global| {
            used.contains(id) || matches!(global.class, StorageClass::Input | StorageClass::Output)
        });
    }
}

impl Global {
    pub fn new(class: StorageClass, ty: Id) -> Self {
        let access = naga::StorageAccess::LOAD | naga::StorageAccess::STORE;
        Self { class, ty, initializer: None, line: None, access, compares: false }
    }
}
