//! The values of constants, with each specialization constant at its default.

use naga::FastHashMap;
use rspirv::spirv::Op;
use shader_runtime::Scalar;

use crate::model::settings::Value;
use crate::spirv::check::unwrapped;
use crate::spirv::evaluate::evaluate;
use crate::spirv::module::{Defect, Id, Instruction, Module, misplaced};

pub fn scalar(ty: &Instruction) -> Result<Scalar, Defect> {
    Ok(match (ty.op, &ty.args[..]) {
        (Op::TypeBool, []) => Scalar::Bool,
        (Op::TypeInt, [8, 1]) => Scalar::I8,
        (Op::TypeInt, [8, 0]) => Scalar::U8,
        (Op::TypeInt, [16, 1]) => Scalar::I16,
        (Op::TypeInt, [16, 0]) => Scalar::U16,
        (Op::TypeInt, [32, 1]) => Scalar::I32,
        (Op::TypeInt, [32, 0]) => Scalar::U32,
        (Op::TypeInt, [64, 1]) => Scalar::I64,
        (Op::TypeInt, [64, 0]) => Scalar::U64,
        (Op::TypeFloat, [16]) => Scalar::F16,
        (Op::TypeFloat, [32]) => Scalar::F32,
        (Op::TypeFloat, [64]) => Scalar::F64,
        _ => return Err(misplaced(ty)),
    })
}

pub struct Constants<'a> {
    module: &'a Module,
    /// The type of each scalar, and its bits extended with zeros.
    values: FastHashMap<Id, (Scalar, u64)>,
}

impl<'a> Constants<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut constants = Self { module, values: FastHashMap::default() };
        for it in module.declarations().iter().filter(|it| it.op.is_constant()) {
            constants.values.extend(constants.fold(&unwrapped(it)).map(|value| (it.id, value)));
        }
        constants
    }

    fn fold(&self, it: &Instruction) -> Option<(Scalar, u64)> {
        let scalar = self.module.get(it.ty).and_then(scalar).ok()?;
        let bits = match (it.op, &it.args[..]) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => 0,
            (Op::Constant | Op::SpecConstant, words) => {
                words.iter().rfold(0, |high, low| high << 32 | u64::from(*low))
            }
            (Op::CompositeExtract, &[vector, index]) => {
                let part = self.module.operand(self.module.get(vector).ok()?, index as usize);
                self.values.get(&part.ok()?.id)?.1
            }
            (op, operands) => {
                let from = self.values.get(operands.first()?)?.0;
                let operands = operands.iter().map(|id| Some(self.values.get(id)?.1));
                let operands = operands.collect::<Option<Vec<_>>>()?;
                evaluate(op, &operands, from.size() as u8, scalar.size() as u8)?
            }
        };
        Some((scalar, bits & u64::MAX >> (64 - 8 * scalar.size())))
    }

    pub fn value(&self, id: Id) -> Option<Value> {
        let (scalar, bits) = *self.values.get(&id)?;
        let float = |it: f64| it.is_finite().then_some(Value::Float(it));
        Some(Value::Integer(match scalar {
            Scalar::Bool => return Some(Value::Bool(bits != 0)),
            Scalar::F16 => return float(half::f16::from_bits(bits as u16).to_f64()),
            // By way of its shortest text, so that 0.1 stays 0.1.
            Scalar::F32 => return float(f32::from_bits(bits as u32).to_string().parse().ok()?),
            Scalar::F64 => return float(f64::from_bits(bits)),
            Scalar::I8 => (bits as i8).into(),
            Scalar::I16 => (bits as i16).into(),
            Scalar::I32 => (bits as i32).into(),
            _ => bits as i64,
        }))
    }

    pub fn is_zero(&self, id: Id) -> bool {
        matches!(self.value(id), Some(Value::Integer(0)))
    }

    /// The value of a constant that is a length or a size.
    pub fn count(&self, id: Id) -> Result<u32, Defect> {
        match self.value(id) {
            Some(Value::Integer(count @ 1..=0xffff_ffff)) => Ok(count as u32),
            _ => {
                let name = self.module.name((id, None)).map_or(format!("%{id}"), String::from);
                Err(format!("the length `{name}` is not a whole number above zero"))
            }
        }
    }
}
