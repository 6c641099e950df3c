//! Emitting instructions, in front of the one that is being rewritten.

use naga::{Scalar, ScalarKind};
use rspirv::spirv::{GlslStd450Op, Op, StorageClass};

use super::{Draft, Id, Instruction, Type};

impl Draft {
    pub fn emit(&self, instruction: Instruction) {
        self.register(&instruction);
        self.put_back(instruction);
    }

    /// Emits an instruction, and leaves what is recorded about its result as it was.
    pub fn put_back(&self, instruction: Instruction) {
        self.emitted.borrow_mut().push(instruction);
    }

    /// An instruction at the current line.
    fn here(&self, op: Op, ty: Id, id: Id, args: &[u32]) -> Instruction {
        Instruction { line: self.line.get(), ..Instruction::new(op, ty, id, args) }
    }

    pub fn op(&self, op: Op, ty: Id, args: &[u32]) -> Id {
        let id = self.new_id();
        self.emit(self.here(op, ty, id, args));
        id
    }

    /// An instruction with no result.
    pub fn statement(&self, op: Op, args: &[u32]) {
        self.emit(self.here(op, 0, 0, args));
    }

    /// Makes `id` another name for `value`.
    pub fn define(&self, id: Id, value: Id) {
        self.emit(self.here(Op::CopyObject, self.type_of(value), id, &[value]));
    }

    pub fn unary(&self, op: Op, operand: Id) -> Id {
        self.op(op, self.type_of(operand), &[operand])
    }

    pub fn binary(&self, op: Op, left: Id, right: Id) -> Id {
        self.op(op, self.type_of(left), &[left, right])
    }

    /// `left` with `bits` in each component of the right operand.
    pub fn with_literal(&self, op: Op, left: Id, bits: u64) -> Id {
        self.binary(op, left, self.literal(self.type_of(left), bits))
    }

    pub fn compare(&self, op: Op, left: Id, right: Id) -> Id {
        self.op(op, self.shaped_like(self.type_of(left), Scalar::BOOL), &[left, right])
    }

    pub fn select(&self, condition: Id, accept: Id, reject: Id) -> Id {
        self.op(Op::Select, self.type_of(accept), &[condition, accept, reject])
    }

    pub fn extended(&self, op: GlslStd450Op, ty: Id, args: &[Id]) -> Id {
        self.op(Op::ExtInst, ty, &[&[op as u32], args].concat())
    }

    pub fn bitcast(&self, value: Id, ty: Id) -> Id {
        match self.bits(value) {
            _ if self.type_of(value) == ty => value,
            Some(bits) if self.components(ty) == 1 => self.literal(ty, bits),
            _ => self.op(Op::Bitcast, ty, &[value]),
        }
    }

    /// The same bits as another kind of number.
    pub fn as_kind(&self, value: Id, kind: ScalarKind) -> Id {
        self.bitcast(value, self.with_kind(self.type_of(value), kind))
    }

    /// An integer of any width and sign as a 32-bit one.
    pub fn as_32_bits(&self, value: Id, kind: ScalarKind) -> Id {
        let value = self.as_kind(value, kind);
        let ty = self.shaped_like(self.type_of(value), Scalar { kind, width: 4 });
        let op = if kind == ScalarKind::Sint { Op::SConvert } else { Op::UConvert };
        if self.type_of(value) == ty { value } else { self.op(op, ty, &[value]) }
    }

    pub fn extract(&self, composite: Id, index: u32) -> Id {
        let ty = self.part_type(self.type_of(composite), index);
        self.op(Op::CompositeExtract, ty, &[composite, index])
    }

    /// The first `count` components of a vector.
    pub fn head(&self, vector: Id, count: u32) -> Id {
        let ty = self.type_of(vector);
        if self.components(ty) == count {
            return vector;
        }
        if count == 1 {
            return self.extract(vector, 0);
        }
        let args: Vec<u32> = [vector, vector].into_iter().chain(0..count).collect();
        self.op(Op::VectorShuffle, self.numeric(self.scalar(ty), count), &args)
    }

    pub fn construct(&self, ty: Id, parts: &[Id]) -> Id {
        self.op(Op::CompositeConstruct, ty, parts)
    }

    /// A scalar or vector of type `ty`, made one component at a time.
    pub fn by_component(&self, ty: Id, value: Id, make: impl Fn(Id) -> Id) -> Id {
        match self.components(ty) {
            1 => make(value),
            count => {
                let parts: Vec<Id> = (0..count).map(|at| make(self.extract(value, at))).collect();
                self.construct(ty, &parts)
            }
        }
    }

    /// A new variable of the function that is being edited.
    pub fn local(&self, ty: Id) -> Id {
        let class = StorageClass::Function;
        let (ty, id) = (self.intern(Type::Pointer(class, ty)), self.new_id());
        self.set_type_of(id, ty);
        self.new_locals.borrow_mut().push(self.here(Op::Variable, ty, id, &[class as u32]));
        id
    }

    pub fn access(&self, root: Id, indices: &[Id]) -> Id {
        let Type::Pointer(class, pointee) = self.ty(self.type_of(root)) else { return root };
        if indices.is_empty() {
            return root;
        }
        let part = |ty, &index| self.part_type(ty, self.bits(index).unwrap_or(0) as u32);
        let ty = self.intern(Type::Pointer(class, indices.iter().fold(pointee, part)));
        self.op(Op::AccessChain, ty, &[&[root], indices].concat())
    }

    pub fn load(&self, pointer: Id) -> Id {
        self.op(Op::Load, self.pointee(self.type_of(pointer)).unwrap_or(0), &[pointer])
    }

    pub fn store(&self, pointer: Id, value: Id) {
        self.statement(Op::Store, &[pointer, value]);
    }

    pub fn take_emitted(&self) -> Vec<Instruction> {
        self.emitted.take()
    }
}
