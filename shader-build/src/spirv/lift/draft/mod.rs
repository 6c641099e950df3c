//! A module taken apart for rewriting.
//!
//! [`load`] sorts a module's instructions into functions, blocks and tables, and [`write`] makes a
//! module of them again. Types and constants live in tables that only grow, and only those still in
//! use are written. Adding to the tables needs only `&self`, so a pass can nest the calls of
//! [`build`] as it would nest expressions.
//!
//! The methods of a [`Draft`] come in layers, each of which calls only those before it: the ones
//! here, [`types`], [`values`], [`build`] and [`rewrite`].

mod build;
mod flow;
pub mod load;
mod parts;
mod rewrite;
mod types;
mod values;
pub mod write;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use naga::FastHashMap;
use rspirv::spirv::{Decoration, Op};

pub use self::flow::{Block, Function};
pub use self::parts::*;
pub use self::rewrite::Edit;
pub use self::values::Chain;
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
}
