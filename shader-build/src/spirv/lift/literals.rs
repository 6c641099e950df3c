//! Computes the constants that naga has no literal for: infinities, NaNs and 16-bit integers.

use std::collections::BTreeSet;

use naga::{Scalar, ScalarKind};
use rspirv::spirv::{Op, StorageClass};

use super::draft::{Draft, Global, Id, Result};

pub fn compute_unwritable(module: &mut Draft) -> Result {
    let (mut moved, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for constant in module.constants() {
        mark(module, constant.id, &mut moved, &mut seen);
    }
    if moved.is_empty() {
        return Ok(());
    }
    // WGSL rejects a constant expression that is not finite, so a variable takes part in it.
    let (opaque_zero, zero) = (module.new_id(), module.uint(0));
    let global = Global::new(StorageClass::Private, module.type_of(zero));
    module.set_global(opaque_zero, Global { initializer: Some(zero), ..global });
    module.names.insert(opaque_zero, "opaque_zero".to_owned());

    run_initializers_at_entry(module, &moved);
    module.move_constants(
        |id| moved.contains(&id),
        |module, constant| {
            let (ty, bits) = (constant.ty, module.bits(constant.id).unwrap_or(0));
            let scalar = module.scalar(ty);
            let Some(single) = non_finite_as_single(scalar, bits) else {
                return match scalar.kind {
                    ScalarKind::Sint => {
                        module.op(Op::SConvert, ty, &[module.int((bits as i16).into())])
                    }
                    _ => module.op(Op::UConvert, ty, &[module.uint(bits as u32)]),
                };
            };
            let bits = module.with_literal(Op::BitwiseOr, module.load(opaque_zero), single.into());
            let single = module.as_kind(bits, ScalarKind::Float);
            if scalar.width == 4 { single } else { module.op(Op::FConvert, ty, &[single]) }
        },
    )
}

fn mark(module: &Draft, id: Id, moved: &mut BTreeSet<Id>, seen: &mut BTreeSet<Id>) {
    let Some(constant) = module.constant(id).filter(|_| seen.insert(id)) else { return };
    constant.ids().for_each(|part| mark(module, part, moved, seen));
    let scalar = module.scalar(constant.ty);
    let is_unwritable = |bits| {
        matches!(scalar, Scalar::I16 | Scalar::U16) || non_finite_as_single(scalar, bits).is_some()
    };
    if constant.op == Op::Constant && module.bits(id).is_some_and(is_unwritable)
        || constant.ids().any(|part| moved.contains(&part))
    {
        moved.insert(id);
    }
}

/// The bits of the `f32` that converts to this infinity or NaN.
fn non_finite_as_single(scalar: Scalar, bits: u64) -> Option<u32> {
    let (infinity, sign): (u64, u64) = match scalar {
        Scalar::F32 => return (!f32::from_bits(bits as u32).is_finite()).then_some(bits as u32),
        Scalar::F16 => (0x7c00, 1 << 15),
        Scalar::F64 => (f64::INFINITY.to_bits(), 1 << 63),
        _ => return None,
    };
    let magnitude = if bits & !sign == infinity { 0x7f80_0000 } else { 0x7fc0_0000 };
    (bits & infinity == infinity).then_some(magnitude | u32::from(bits & sign != 0) << 31)
}

fn run_initializers_at_entry(module: &mut Draft, moved: &BTreeSet<Id>) {
    let stores: Vec<(Id, Id)> = (module.globals.iter_mut())
        .filter_map(|(&id, global)| {
            Some((id, global.initializer.take_if(|id| moved.contains(id))?))
        })
        .collect();
    for index in 0..module.functions.len() {
        if module.entry_points.iter().any(|entry| entry.function == module.functions[index].id) {
            stores.iter().for_each(|&(global, value)| module.store(global, value));
            let stores = module.take_emitted();
            module.functions[index].blocks[0].instructions.splice(0..0, stores);
        }
    }
}

#[test]
#[ignore = "needs glslang"]
fn an_infinity_is_made_from_bits() {
    let source = "void main() { o.x = 1.0 / 0.0; }";
    super::testing::check(
        compute_unwritable as _,
        "frag",
        source,
        ["is infinite", "| 2139095040u"],
    );
}
