//! The values of constant expressions.

use naga::{Expression, Handle, Literal, Module};

use crate::model::settings::Value;

/// The components of a scalar or a vector, if it does not wait for an override.
pub fn components(module: &Module, expression: Handle<Expression>) -> Option<Vec<Value>> {
    match module.global_expressions[expression] {
        Expression::Literal(literal) => Some(vec![value(literal)?]),
        Expression::Constant(constant) => components(module, module.constants[constant].init),
        Expression::ZeroValue(ty) => {
            let (size, scalar) = module.types[ty].inner.vector_size_and_scalar()?;
            Some(vec![value(Literal::zero(scalar)?)?; size.map_or(1, |size| size as usize)])
        }
        Expression::Splat { size, value } => {
            Some(vec![components(module, value)?.pop()?; size as usize])
        }
        Expression::Compose { components: ref parts, .. } => {
            let parts = parts.iter().map(|part| components(module, *part));
            parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat())
        }
        _ => None,
    }
}

fn value(literal: Literal) -> Option<Value> {
    Some(match literal {
        Literal::Bool(value) => Value::Bool(value),
        Literal::F16(value) => Value::Float(value.into()),
        // By way of its shortest digits, so that 0.1 stays 0.1.
        Literal::F32(value) => Value::Float(value.to_string().parse().ok()?),
        Literal::F64(value) | Literal::AbstractFloat(value) => Value::Float(value),
        Literal::U16(value) => Value::Integer(value.into()),
        Literal::I16(value) => Value::Integer(value.into()),
        Literal::U32(value) => Value::Integer(value.into()),
        Literal::I32(value) => Value::Integer(value.into()),
        Literal::U64(value) => Value::Integer(value.try_into().ok()?),
        Literal::I64(value) | Literal::AbstractInt(value) => Value::Integer(value),
    })
}

/// The value that a size has when no override is given one.
pub fn default_size(module: &Module, expression: Handle<Expression>) -> Option<u32> {
    use naga::BinaryOperator::{Add, Divide, Modulo, Multiply, ShiftLeft, ShiftRight, Subtract};
    // An override that is used twice doubles the walk, so only small expressions are followed.
    fn walk(module: &Module, expression: Handle<Expression>, steps: &mut u32) -> Option<u32> {
        *steps = steps.checked_sub(1)?;
        match module.global_expressions[expression] {
            Expression::Override(item) => walk(module, module.overrides[item].init?, steps),
            Expression::As { expr, .. } => walk(module, expr, steps),
            Expression::Binary { op, left, right } => {
                let (left, right) = (walk(module, left, steps)?, walk(module, right, steps)?);
                match op {
                    Add => left.checked_add(right),
                    Subtract => left.checked_sub(right),
                    Multiply => left.checked_mul(right),
                    Divide => left.checked_div(right),
                    Modulo => left.checked_rem(right),
                    ShiftLeft => left.checked_shl(right),
                    ShiftRight => left.checked_shr(right),
                    _ => None,
                }
            }
            _ => match components(module, expression)?.as_slice() {
                [Value::Integer(value)] => u32::try_from(*value).ok(),
                _ => None,
            },
        }
    }
    walk(module, expression, &mut 1024)
}

/// The length of an array, where it has one or an override gives it one by default.
pub fn length(module: &Module, size: naga::ArraySize) -> Option<u32> {
    match size {
        naga::ArraySize::Constant(length) => Some(length.get()),
        naga::ArraySize::Pending(item) => default_size(module, module.overrides[item].init?),
        naga::ArraySize::Dynamic => None,
    }
}
