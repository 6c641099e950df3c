//! Types and constants.

use naga::{Scalar, ScalarKind};
use rspirv::spirv::Op;

use super::{Draft, Id, Instruction, Type};
use crate::sort::Sort;

impl Draft {
    pub fn ty(&self, id: Id) -> Type {
        self.tables.borrow().types.get(&id).cloned().unwrap_or(Type::Other(Op::Nop))
    }

    pub fn type_ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.tables.borrow().types.keys().copied().collect();
        ids.order();
        ids
    }

    pub fn set_type(&self, id: Id, ty: Type) {
        let mut tables = self.tables.borrow_mut();
        // Structs and arrays that look alike can differ in name or stride.
        if !matches!(ty, Type::Struct(_) | Type::Array(..)) {
            tables.type_ids.entry(ty.clone()).or_insert(id);
        }
        tables.types.insert(id, ty);
    }

    pub fn intern(&self, ty: Type) -> Id {
        let known = self.tables.borrow().type_ids.get(&ty).copied();
        known.unwrap_or_else(|| {
            let id = self.new_id();
            self.set_type(id, ty);
            id
        })
    }

    /// A scalar or, with more than one component, a vector.
    pub fn numeric(&self, scalar: Scalar, components: u32) -> Id {
        self.intern(match components {
            1 => Type::Scalar(scalar),
            _ => Type::Vector(scalar, components),
        })
    }

    /// As many components as `ty` has, of another scalar.
    pub fn shaped_like(&self, ty: Id, scalar: Scalar) -> Id {
        self.numeric(scalar, self.components(ty))
    }

    pub fn with_kind(&self, ty: Id, kind: ScalarKind) -> Id {
        self.shaped_like(ty, Scalar { kind, ..self.scalar(ty) })
    }

    /// The component of a scalar or vector. Anything else counts as `bool`.
    pub fn scalar(&self, ty: Id) -> Scalar {
        match self.ty(ty) {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar,
            _ => Scalar::BOOL,
        }
    }

    pub fn components(&self, ty: Id) -> u32 {
        if let Type::Vector(_, size) = self.ty(ty) { size } else { 1 }
    }

    /// How many parts a composite has. A runtime-sized array has none.
    pub fn part_count(&self, ty: Id) -> u32 {
        match self.ty(ty) {
            Type::Vector(_, count) | Type::Matrix(_, count) => count,
            Type::Array(_, Some(length)) => self.bits(length).unwrap_or(0) as u32,
            Type::Struct(members) => members.len() as u32,
            _ => 0,
        }
    }

    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        match self.ty(ty) {
            Type::Vector(scalar, _) => self.numeric(scalar, 1),
            Type::Matrix(part, _) | Type::Array(part, _) => part,
            Type::Struct(members) => members.get(index as usize).map_or(0, |member| member.ty),
            _ => 0,
        }
    }

    pub fn pointee(&self, ty: Id) -> Option<Id> {
        if let Type::Pointer(_, pointee) = self.ty(ty) { Some(pointee) } else { None }
    }

    /// Whether `ty` is a texture or a sampler, an array of them, or a pointer to one of those.
    pub fn holds_handle(&self, ty: Id) -> bool {
        match self.ty(ty) {
            Type::Image(_) | Type::Sampler | Type::SampledImage(_) => true,
            Type::Pointer(_, inner) | Type::Array(inner, _) => self.holds_handle(inner),
            _ => false,
        }
    }

    pub fn type_of(&self, value: Id) -> Id {
        self.tables.borrow().value_types.get(&value).copied().unwrap_or(0)
    }

    pub fn set_type_of(&self, value: Id, ty: Id) {
        self.tables.borrow_mut().value_types.insert(value, ty);
    }

    pub fn constant(&self, id: Id) -> Option<Instruction> {
        self.tables.borrow().constants.get(&id).cloned()
    }

    pub fn constants(&self) -> Vec<Instruction> {
        self.tables.borrow().constants.values().cloned().collect()
    }

    pub fn set_constant(&self, constant: Instruction) {
        self.set_type_of(constant.id, constant.ty);
        self.tables.borrow_mut().constants.insert(constant.id, constant);
    }

    pub fn intern_constant(&self, op: Op, ty: Id, args: Vec<u32>) -> Id {
        let key = (op, ty, args);
        let known = self.tables.borrow().constant_ids.get(&key).copied();
        known.unwrap_or_else(|| {
            let id = self.new_id();
            self.set_constant(Instruction::new(op, ty, id, &key.2));
            self.tables.borrow_mut().constant_ids.insert(key, id);
            id
        })
    }

    /// A scalar constant's bits, extended with zeros.
    pub fn bits(&self, id: Id) -> Option<u64> {
        let constant = self.constant(id)?;
        let Type::Scalar(scalar) = self.ty(constant.ty) else { return None };
        let bits = match (constant.op, constant.args.as_slice()) {
            (Op::ConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::ConstantNull, _) => 0,
            (Op::Constant, &[low]) => low.into(),
            (Op::Constant, &[low, high]) => u64::from(high) << 32 | u64::from(low),
            _ => return None,
        };
        Some(truncate(bits, scalar))
    }

    /// The bits of each component of a constant scalar or vector.
    pub fn component_bits(&self, id: Id) -> Option<Vec<u64>> {
        match self.parts_of_constant(id) {
            Some(parts) => parts.into_iter().map(|part| self.bits(part)).collect(),
            None => Some(vec![self.bits(id)?]),
        }
    }

    pub fn parts_of_constant(&self, id: Id) -> Option<Vec<Id>> {
        let Instruction { op, ty, args, .. } = self.constant(id)?;
        let count = self.part_count(ty);
        match op {
            Op::ConstantComposite => Some(args),
            Op::ConstantNull if (1..=u32::from(u16::MAX)).contains(&count) => {
                Some((0..count).map(|index| self.zero(self.part_type(ty, index))).collect())
            }
            _ => None,
        }
    }

    /// A constant scalar, or a vector with `bits` in every component.
    pub fn literal(&self, ty: Id, bits: u64) -> Id {
        let scalar = self.scalar(ty);
        let bits = truncate(bits, scalar);
        let (op, args) = match (self.components(ty), scalar) {
            (size @ 2.., _) => {
                let component = self.literal(self.numeric(scalar, 1), bits);
                (Op::ConstantComposite, vec![component; size as usize])
            }
            (_, Scalar::BOOL) if bits == 0 => (Op::ConstantFalse, Vec::new()),
            (_, Scalar::BOOL) => (Op::ConstantTrue, Vec::new()),
            (_, Scalar { width: 8, .. }) => (Op::Constant, vec![bits as u32, (bits >> 32) as u32]),
            _ => (Op::Constant, vec![bits as u32]),
        };
        self.intern_constant(op, ty, args)
    }

    pub fn zero(&self, ty: Id) -> Id {
        match self.ty(ty) {
            Type::Scalar(_) => self.literal(ty, 0),
            _ => self.intern_constant(Op::ConstantNull, ty, Vec::new()),
        }
    }

    pub fn uint(&self, value: u32) -> Id {
        self.literal(self.numeric(Scalar::U32, 1), value.into())
    }

    pub fn int(&self, value: i32) -> Id {
        self.literal(self.numeric(Scalar::I32, 1), value as u64)
    }

    pub fn float(&self, value: f32) -> Id {
        self.literal(self.numeric(Scalar::F32, 1), value.to_bits().into())
    }
}

fn truncate(bits: u64, scalar: Scalar) -> u64 {
    bits & (u64::MAX >> (64 - 8 * u32::from(scalar.width)))
}
