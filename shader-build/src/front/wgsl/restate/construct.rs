//! Value constructors, such as `vec3(1, 2, 3)`, `f32(n)` or `Light()`.

use naga::Scalar;

use super::constant::{Lanes, Value};
use super::symbols::Symbols;
use super::types::{self, Shape, Type};

/// What `vec3(…)`, `mat2x2(…)` or `array(…)` makes of arguments of these types.
pub fn inferred_type<'a>(
    name: &str,
    mut arguments: impl ExactSizeIterator<Item = &'a Type>,
) -> Option<Type> {
    if name == "array" {
        let length = u32::try_from(arguments.len()).ok();
        let first = arguments.next()?.clone();
        let element = arguments.try_fold(first, |all, next| all.common(next))?;
        return Some(Type::Array(element.into(), length));
    }
    let shape = Shape::named(name)?;
    let least = if shape.columns.is_some() { Scalar::ABSTRACT_FLOAT } else { Scalar::ABSTRACT_INT };
    let mut scalars = arguments.map(Type::scalar);
    let first = scalars.next().unwrap_or(Some(least))?;
    let scalar = scalars.try_fold(first, |all, next| types::common(all, next?))?;
    Some(shape.of(types::common(scalar, least).unwrap_or(scalar)))
}

pub fn construct(ty: &Type, arguments: &[(&Type, &Value)], symbols: &Symbols) -> Option<Value> {
    let numbers = |scalar| {
        let parts = arguments.iter().map(|(_, value)| value.lanes()?.convert(scalar));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        Some(
            parts
                .iter()
                .flat_map(|part| part.numbers().iter().copied().map(Some))
                .collect::<Vec<_>>(),
        )
    };
    let parts = |types: &mut dyn ExactSizeIterator<Item = &Type>| {
        (types.len() == arguments.len()).then_some(())?;
        let parts = types.zip(arguments).map(|(to, (from, value))| value.convert(from, to));
        parts.collect::<Option<_>>().map(Value::Parts)
    };
    match (ty, arguments) {
        (Type::Matrix { .. }, []) if ty.is_abstract() => None,
        (_, []) => Value::zero(ty),
        (&Type::Lanes(count, scalar), [(_, Value::Lanes(only))]) => match only.count() {
            own if own == count => only.cast(scalar).map(Value::Lanes),
            1 => Some(Value::Lanes(only.convert(scalar)?.spread(count))),
            _ => None,
        },
        (&Type::Lanes(count, scalar), _) => {
            Lanes::new(scalar, numbers(scalar)?).filter(|it| it.count() == count).map(Value::Lanes)
        }
        (&Type::Matrix { scalar, .. }, [(from, only)]) if from.with_scalar(scalar) == *ty => {
            Value::matrix(only.columns()?.iter().map(|column| column.cast(scalar)))
        }
        (&Type::Matrix { columns, rows, scalar }, _) if arguments.len() == columns * rows => {
            let numbers = numbers(scalar).filter(|it| it.len() == arguments.len())?;
            Value::matrix(numbers.chunks(rows).map(|column| Lanes::new(scalar, column.to_vec())))
        }
        (Type::Matrix { .. } | Type::Array(..), _) => {
            let (element, length) = ty.element();
            parts(&mut std::iter::repeat_n(&element, length? as usize))
        }
        (Type::Struct(id), _) => parts(&mut symbols.members(*id).iter()),
        _ => None,
    }
}
