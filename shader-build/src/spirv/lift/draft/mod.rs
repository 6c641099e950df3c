//! A module taken apart for rewriting.
//!
//! [`load`] sorts a module's instructions into functions, blocks and tables, and [`write`] makes a
//! module of them again. Types and constants live in tables that only grow, and only those still in
//! use are written. Adding to the tables needs only `&self`, so a pass can nest the calls of
//! [`build`] as it would nest expressions.

mod build;
mod flow;
pub mod load;
mod parts;
mod types;
pub mod write;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem;

use naga::FastHashMap;
use rspirv::spirv::{Decoration, Op};

pub use self::flow::{Block, Function};
pub use self::parts::*;
use crate::ir::marks::Mark;
use crate::model::interface::Interface;
pub use crate::spirv::module::{Id, Instruction, Line};

/// Why a module cannot be translated.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub line: Line,
    pub help: Option<&'static str>,
}

pub type Result<T = ()> = std::result::Result<T, Refusal>;

#[derive(Default)]
pub struct Draft {
    pub entry_points: Vec<EntryPoint>,
    pub globals: BTreeMap<Id, Global>,
    pub functions: Vec<Function>,
    pub helpers: RefCell<Vec<Helper>>,
    /// What textures are that naga's IR cannot say.
    pub marks: Vec<(Id, Mark)>,
    pub names: FastHashMap<Id, String>,
    pub decorations: BTreeMap<Id, Decorations>,
    pub files: FastHashMap<Id, String>,
    /// Of the whole shader, as reflection found it.
    pub interface: Interface,
    /// Whether the source has that keyword.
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

impl Draft {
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
}
