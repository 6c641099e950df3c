//! What a constant operand holds, for the passes that leave a harmless one alone.

use std::ops::RangeInclusive;

use naga::{Arena, Expression, Handle, Literal, Module};

/// From the least to the greatest component of `value`, if it is a constant.
pub fn known_range(
    module: &Module,
    arena: &Arena<Expression>,
    value: Handle<Expression>,
) -> Option<RangeInclusive<f64>> {
    let number = match arena[value] {
        Expression::Literal(literal) => number(literal)?,
        Expression::ZeroValue(_) => 0.0,
        Expression::Splat { value, .. } => return known_range(module, arena, value),
        Expression::Constant(constant) => {
            return known_range(
                module,
                &module.global_expressions,
                module.constants[constant].init,
            );
        }
        Expression::Compose { ref components, .. } => {
            let ranges = components.iter().map(|&it| known_range(module, arena, it));
            let ranges = ranges.collect::<Option<Vec<_>>>()?.into_iter();
            return ranges.reduce(|a, b| a.start().min(*b.start())..=a.end().max(*b.end()));
        }
        _ => return None,
    };
    Some(number..=number)
}

/// Those that an `f64` holds exactly.
fn number(literal: Literal) -> Option<f64> {
    match literal {
        Literal::F32(it) => Some(it.into()),
        Literal::F16(it) => Some(it.into()),
        Literal::U16(it) => Some(it.into()),
        Literal::I16(it) => Some(it.into()),
        Literal::U32(it) => Some(it.into()),
        Literal::I32(it) => Some(it.into()),
        Literal::U64(it) => u32::try_from(it).ok().map(f64::from),
        Literal::I64(it) => i32::try_from(it).ok().map(f64::from),
        _ => None,
    }
}
