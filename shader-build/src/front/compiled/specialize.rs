//! A define that has the name or the id of a specialization constant gives it its value.

use rspirv::spirv::{Decoration, Op};
use shader_runtime::Scalar;

use crate::model::problem::Problem;
use crate::model::settings::{Defines, Value};
use crate::spirv::module::{Edits, Module};
use crate::spirv::reflect::scalar;

/// Changes only defaults, so a pipeline can still give other values.
pub fn specialize(module: &Module, edits: &mut Edits, defines: &Defines) -> Result<(), Problem> {
    let constants = || {
        let all = module.declarations().iter();
        all.filter_map(|it| Some((it, module.decoration(it.whole(), Decoration::SpecId)?)))
    };
    // Constants that share an id are one, and only one of them may have the name.
    let mut values = std::collections::HashMap::new();
    for (constant, id) in constants() {
        let by_name = module.name(constant.whole()).and_then(|name| defines.get_key_value(name));
        values.extend(by_name.or(defines.get_key_value(&id.to_string())).map(|it| (id, it)));
    }
    for (constant, id) in constants() {
        let Some((name, value)) = values.get(&id) else { continue };
        let Ok(scalar) = module.get(constant.ty).and_then(scalar) else { continue };
        let bits = bits(value, scalar).ok_or_else(|| {
            Problem::new(format!("the specialization constant `{name}` is of type {scalar}, which cannot hold {value}"))
        })?;
        let (op, words) = (constant.op, [bits as u32, (bits >> 32) as u32]);
        match op {
            Op::SpecConstantTrue if bits == 0 => edits.change(constant).op = Op::SpecConstantFalse,
            Op::SpecConstantFalse if bits != 0 => edits.change(constant).op = Op::SpecConstantTrue,
            Op::SpecConstant => edits.replace(constant, op, &words[..constant.args.len()]),
            _ => {}
        }
    }
    Ok(())
}

fn bits(value: &Value, scalar: Scalar) -> Option<u64> {
    let (integer, float) = match value {
        Value::Bool(value) => (Some(i64::from(*value)), f64::from(*value)),
        Value::Integer(value) => (Some(*value), *value as f64),
        Value::Float(value) => ((value.fract() == 0.0).then_some(*value as i64), *value),
        Value::Text(text) => {
            let number = text.trim_end_matches(['u', 'U', 'f', 'F']);
            let integer = number.parse().ok().map(Value::Integer);
            let value = integer.or(number.parse().ok().map(Value::Float));
            return bits(&value.or(text.parse().ok().map(Value::Bool))?, scalar);
        }
    };
    let within = |range: std::ops::RangeInclusive<i64>| {
        integer.filter(|it| range.contains(it)).map(|it| it as u64)
    };
    let unused_bits = 64 - 8 * scalar.size();
    match scalar {
        Scalar::Bool => within(0..=1),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => {
            within(i64::MIN >> unused_bits..=i64::MAX >> unused_bits)
        }
        Scalar::F16 => {
            // Finite halves are in order, so the nearest is one of two neighbours.
            let half_to_f64 = |bits| half::f16::from_bits(bits).to_f64();
            let halves: Vec<u16> = (0..0x7c00).collect();
            let above = halves.partition_point(|bits| half_to_f64(*bits) < float.abs());
            let distance = |bits: &u16| (half_to_f64(*bits) - float.abs()).abs();
            let nearest = halves
                .get(above.saturating_sub(1)..=above)?
                .iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            Some(u64::from(*nearest) | u64::from(float < 0.0) << 15)
        }
        Scalar::F32 => (float as f32).is_finite().then_some((float as f32).to_bits().into()),
        Scalar::F64 => float.is_finite().then_some(float.to_bits()),
        _ => within(0..=(u64::MAX >> unused_bits.max(1)) as i64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_must_fit_its_constant() {
        for (value, scalar, wanted) in [
            (Value::from(3.7), Scalar::U32, None),
            (Value::from(-1), Scalar::U32, None),
            (Value::from(-1), Scalar::I32, Some(u64::MAX)),
            (Value::from(128), Scalar::I8, None),
            (Value::from(2), Scalar::Bool, None),
            (Value::from("4u"), Scalar::U32, Some(4)),
            (Value::from(2), Scalar::F32, Some(0x4000_0000)),
            (Value::from(-2.0), Scalar::F16, Some(0xc000)),
            (Value::from(1e6), Scalar::F16, None),
        ] {
            assert_eq!(bits(&value, scalar), wanted, "{value} as {scalar}");
        }
    }
}
