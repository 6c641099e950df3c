//! Settles specialization constants.
//!
//! One that only feeds a function's arithmetic stays open, as an override, and what is derived
//! from it is computed in the function. One that something constant depends on (an array's length,
//! the workgroup size, an offset in texels) is fixed at its value.

use std::collections::{BTreeMap, BTreeSet};

use naga::Scalar;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use super::draft::{Draft, Id, Instruction, Result, Type};
use super::folding::fold;

pub fn resolve(module: &mut Draft) -> Result {
    let fixed = fixed_constants(module);
    let (mut open, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for constant in module.constants() {
        settle(module, constant.id, &fixed, &mut open, &mut seen)?;
    }
    for (id, decorations) in &mut module.decorations {
        decorations.0.retain(|&(kind, _)| kind != Decoration::SpecId || open.contains(id));
    }
    open.retain(|&id| module.decoration(id, Decoration::SpecId).is_none());
    set_workgroup_sizes(module)?;
    if open.is_empty() {
        return Ok(());
    }
    module.move_constants(
        |id| open.contains(&id),
        |m, derived| m.op(derived.op, derived.ty, &derived.args),
    )
}

/// Adds `id` to `open` if a pipeline can change it, and otherwise makes it a plain constant.
fn settle(
    module: &Draft,
    id: Id,
    fixed: &BTreeSet<Id>,
    open: &mut BTreeSet<Id>,
    seen: &mut BTreeSet<Id>,
) -> Result {
    let Some(constant) = module.constant(id).filter(|_| seen.insert(id)) else { return Ok(()) };
    constant.ids().try_for_each(|operand| settle(module, operand, fixed, open, seen))?;
    let is_override = module.decoration(id, Decoration::SpecId).is_some() && !fixed.contains(&id);
    if is_override || constant.ids().any(|operand| open.contains(&operand)) {
        open.insert(id);
        return Ok(());
    }
    let op = match constant.op {
        Op::SpecConstant => Op::Constant,
        Op::SpecConstantTrue => Op::ConstantTrue,
        Op::SpecConstantFalse => Op::ConstantFalse,
        Op::SpecConstantComposite => Op::ConstantComposite,
        op if op.is_constant() => return Ok(()),
        op => {
            module.line.set(constant.line);
            let Some(value) = fold(module, &constant).and_then(|value| module.constant(value))
            else {
                return module
                    .refuse(format!("a specialization constant's `Op{op:?}` has no value"));
            };
            module.set_constant(Instruction { id, ..value });
            return Ok(());
        }
    };
    module.set_constant(Instruction { op, ..constant });
    Ok(())
}

fn fixed_constants(module: &Draft) -> BTreeSet<Id> {
    let mut pending: Vec<Id> = workgroup_size_constant(module).into_iter().collect();
    pending.extend(module.globals.values().filter_map(|global| global.initializer));
    for id in module.type_ids() {
        if let Type::Array(_, length) = module.ty(id) {
            pending.extend(length);
        }
    }
    for (mode, operands) in module.entry_points.iter().flat_map(|entry| &entry.modes) {
        pending.extend(operands.iter().filter(|_| *mode == ExecutionMode::LocalSizeId));
    }
    for instruction in module.instructions() {
        let is_integer =
            |&id: &Id| module.scalar(module.type_of(id)).kind != naga::ScalarKind::Float;
        match instruction.op {
            Op::ImageFetch | Op::ImageRead | Op::ImageWrite => {}
            _ if instruction.image_mask_position().is_some() => {
                pending.extend(instruction.ids().filter(is_integer));
            }
            Op::ControlBarrier | Op::MemoryBarrier => pending.extend(instruction.ids()),
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast => {
                pending.push(instruction.args[2]);
            }
            _ => {}
        }
    }
    // An override is 32 bits or a boolean, and has a 16-bit id of its own.
    let mut by_number = BTreeMap::<u32, Vec<Id>>::new();
    for (&id, decorations) in &module.decorations {
        if let Some(number) = decorations.get(Decoration::SpecId) {
            by_number.entry(number).or_default().push(id);
        }
    }
    for (number, ids) in by_number {
        let scalar = module.scalar(module.type_of(ids[0]));
        if number > u16::MAX.into()
            || ids.len() > 1
            || (scalar.width != 4 && scalar != Scalar::BOOL)
        {
            pending.extend(ids);
        }
    }
    let mut fixed = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if let Some(constant) = module.constant(id).filter(|_| fixed.insert(id)) {
            pending.extend(constant.ids());
        }
    }
    fixed
}

fn workgroup_size_constant(module: &Draft) -> Option<Id> {
    let built_in = Some(BuiltIn::WorkgroupSize as u32);
    let mut all = module.decorations.iter();
    all.find(|(_, decorations)| decorations.get(Decoration::BuiltIn) == built_in).map(|(&id, _)| id)
}

fn set_workgroup_sizes(module: &mut Draft) -> Result {
    // The built-in constant beats every execution mode.
    let built_in = workgroup_size_constant(module).and_then(|id| module.component_bits(id));
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        if entry.model != ExecutionModel::GLCompute {
            continue;
        }
        let declared = entry.modes.iter().find_map(|(mode, operands)| match mode {
            ExecutionMode::LocalSize => Some(operands.iter().map(|&size| size.into()).collect()),
            ExecutionMode::LocalSizeId => operands.iter().map(|&id| module.bits(id)).collect(),
            _ => None,
        });
        let Some(&[x, y, z]) = built_in.clone().or(declared).as_deref() else {
            return module.refuse("a compute shader has no workgroup size");
        };
        module.entry_points[index].workgroup_size = [x, y, z].map(|size| size as u32);
    }
    Ok(())
}

#[test]
#[ignore = "needs glslang"]
fn a_derived_constant_is_computed_from_the_override() {
    let source = "layout(constant_id = 3) const int R = 4; void main() { o.x = R * 2 + 1; }";
    super::testing::check(resolve as _, "frag", source, ["malformed", "* 2i) + 1i"]);
}
