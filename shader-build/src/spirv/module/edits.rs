//! Changes to a module, collected while a pass still reads it.

use std::collections::BTreeMap;

use rspirv::spirv::Op;

use super::instruction::{Id, Instruction};

/// By position: what comes before that instruction, and what becomes of it.
pub(super) type Changes = BTreeMap<usize, (Vec<Instruction>, Option<Instruction>)>;

/// A place is an instruction of the module itself, and no copy. What is added at one place keeps
/// the order that it was added in.
pub struct Edits<'a> {
    pub(super) instructions: &'a [Instruction],
    pub(super) changes: Changes,
    pub(super) bound: Id,
}

impl Edits<'_> {
    pub fn id(&mut self) -> Id {
        // A file may claim that all ids are taken.
        let next = self.bound.saturating_add(1);
        std::mem::replace(&mut self.bound, next)
    }

    fn at(&mut self, place: &Instruction) -> &mut (Vec<Instruction>, Option<Instruction>) {
        let position = self.instructions.element_offset(place).expect("a place in the module");
        self.changes.entry(position).or_insert_with(|| (Vec::new(), Some(place.clone())))
    }

    pub fn insert(&mut self, before: &Instruction, new: Instruction) {
        self.at(before).0.push(new);
    }

    /// Adds an instruction with no result.
    pub fn add(&mut self, before: &Instruction, op: Op, args: &[u32]) {
        self.insert(before, Instruction::new(op, 0, 0, args));
    }

    pub fn ty(&mut self, before: &Instruction, op: Op, args: &[u32]) -> Id {
        self.value(before, op, 0, args)
    }

    pub fn value(&mut self, before: &Instruction, op: Op, ty: Id, args: &[u32]) -> Id {
        let id = self.id();
        self.insert(before, Instruction::new(op, ty, id, args));
        id
    }

    pub fn change(&mut self, place: &Instruction) -> &mut Instruction {
        self.at(place).1.get_or_insert_with(|| place.clone())
    }

    /// It keeps its type and its id.
    pub fn replace(&mut self, place: &Instruction, op: Op, args: &[u32]) {
        *self.change(place) = Instruction::new(op, place.ty, place.id, args);
    }

    pub fn remove(&mut self, place: &Instruction) {
        self.at(place).1 = None;
    }
}
