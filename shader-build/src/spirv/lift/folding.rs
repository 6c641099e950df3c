//! Evaluates the operations that a specialization constant can be made with.

use rspirv::spirv::Op;

use super::draft::{Draft, Id, Instruction};
use crate::spirv::evaluate::evaluate;

/// The constant that `operation` gives, whose operands are constants.
pub fn fold(module: &Draft, operation: &Instruction) -> Option<Id> {
    let Instruction { op, ty, ref args, .. } = *operation;
    let composite = |parts| module.intern_constant(Op::ConstantComposite, ty, parts);
    let part = |id, &index: &u32| module.parts_of_constant(id)?.get(index as usize).copied();
    match (op, args.as_slice()) {
        (Op::CompositeExtract, [whole, indices @ ..]) => indices.iter().try_fold(*whole, part),
        (Op::CompositeInsert, [value, whole, indices @ ..]) => {
            insert(module, *whole, indices, *value)
        }
        (Op::VectorShuffle, [first, second, indices @ ..]) => {
            let all =
                [module.parts_of_constant(*first)?, module.parts_of_constant(*second)?].concat();
            Some(composite(
                indices.iter().map(|&at| *all.get(at as usize).unwrap_or(&all[0])).collect(),
            ))
        }
        (Op::Select, &[condition, accept, reject]) if module.bits(condition).is_some() => {
            Some(if module.bits(condition)? != 0 { accept } else { reject })
        }
        _ => {
            let operands: Vec<_> =
                args.iter().map(|&id| module.component_bits(id)).collect::<Option<_>>()?;
            let (from, to) = (module.scalar(module.type_of(*args.first()?)), module.scalar(ty));
            let component = |at: u32| {
                let bits = operands.iter().map(|operand| operand.get(at as usize).copied());
                let bits = evaluate(op, &bits.collect::<Option<Vec<_>>>()?, from.width, to.width)?;
                Some(module.literal(module.numeric(to, 1), bits))
            };
            match module.components(ty) {
                1 => component(0),
                count => Some(composite((0..count).map(component).collect::<Option<_>>()?)),
            }
        }
    }
}

fn insert(module: &Draft, whole: Id, indices: &[u32], value: Id) -> Option<Id> {
    let Some((&index, rest)) = indices.split_first() else { return Some(value) };
    let mut parts = module.parts_of_constant(whole)?;
    let part = parts.get_mut(index as usize)?;
    *part = insert(module, *part, rest, value)?;
    Some(module.intern_constant(Op::ConstantComposite, module.type_of(whole), parts))
}
