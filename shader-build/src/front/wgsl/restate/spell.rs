//! Constants and types as source text, in the one form that naga always reads rightly: a vector is
//! a constructor with a number for each lane.

use naga::Scalar;

use super::constant::{Lanes, Number, Value};
use super::edits::{Hole, Snippet};
use super::symbols::Symbols;
use super::types::{SCALARS, Type};

/// The value as one operand.
pub fn operand(value: &Value, ty: &Type, symbols: &Symbols) -> Option<Snippet> {
    match value.lanes().filter(|lanes| lanes.count() == 1) {
        Some(only) => {
            let text = number(only.at(0), only.scalar);
            Some(Snippet::new(if text.starts_with('-') { format!("({text})") } else { text }))
        }
        None => append(Snippet::default(), value, ty, symbols),
    }
}

fn append(to: Snippet, value: &Value, ty: &Type, symbols: &Symbols) -> Option<Snippet> {
    let parts = match (value, ty) {
        (Value::Lanes(lanes), _) => return append_lanes(to, lanes),
        (Value::Parts(parts), _) => &parts[..],
        (Value::Zero, _) => &[],
    };
    let mut to = constructor(to, ty)?.text("(");
    for (index, part) in parts.iter().enumerate() {
        let ty = match ty {
            Type::Struct(id) => symbols.members(*id).get(index)?.clone(),
            _ => ty.element().0,
        };
        to = append(if index > 0 { to.text(",") } else { to }, part, &ty, symbols)?;
    }
    Some(to.text(")"))
}

fn append_lanes(to: Snippet, lanes: &Lanes) -> Option<Snippet> {
    let numbers: Vec<_> = lanes.numbers().iter().map(|it| number(*it, lanes.scalar)).collect();
    Some(match &numbers[..] {
        [only] => to.text(only),
        all => constructor(to, &lanes.ty())?.text(format!("({})", all.join(","))),
    })
}

/// An abstract type has no name, so its constructor infers it.
fn constructor(to: Snippet, ty: &Type) -> Option<Snippet> {
    match ty {
        Type::Array(..) if ty.is_abstract() => Some(to.text("array")),
        Type::Lanes(count, _) if ty.is_abstract() => Some(to.text(format!("vec{count}"))),
        Type::Matrix { columns, rows, .. } if ty.is_abstract() => {
            Some(to.text(format!("mat{columns}x{rows}")))
        }
        _ => Some(to.join(type_name(ty)?)),
    }
}

pub fn type_name(ty: &Type) -> Option<Snippet> {
    Some(match *ty {
        Type::Lanes(1, scalar) => Snippet::new(scalar_name(scalar)?),
        Type::Lanes(count, scalar) => Snippet::new(format!("vec{count}<{}>", scalar_name(scalar)?)),
        Type::Matrix { columns, rows, scalar } => {
            Snippet::new(format!("mat{columns}x{rows}<{}>", scalar_name(scalar)?))
        }
        Type::Array(ref element, Some(length)) => {
            Snippet::new("array<").join(type_name(element)?).text(format!(", {length}>"))
        }
        Type::Struct(id) => Snippet::default().hole(Hole::Name(id)),
        _ => return None,
    })
}

fn scalar_name(scalar: Scalar) -> Option<&'static str> {
    SCALARS.iter().find(|(_, known)| *known == scalar).map(|(name, _)| *name)
}

fn number(number: Number, scalar: Scalar) -> String {
    match (number, scalar) {
        (Number::Bool(value), _) => value.to_string(),
        // The shortest digits of the largest `f32` lie above it, which a browser refuses.
        (Number::Float(value), Scalar::F32) if value.abs() == f32::MAX.into() => {
            format!("{value:?}f")
        }
        (Number::Float(value), Scalar::F32) => format!("{:?}f", value as f32),
        (Number::Float(value), Scalar::F16) => format!("{value:?}h"),
        (Number::Float(value), Scalar::F64) => format!("{value:?}lf"),
        (Number::Float(value), _) => format!("{value:?}"),
        (Number::Integer(value), _) => {
            let suffix = match scalar {
                Scalar::I32 => "i",
                Scalar::U32 => "u",
                Scalar::I64 => "li",
                Scalar::U64 => "lu",
                Scalar::I16 => return format!("i16({value})"),
                Scalar::U16 => return format!("u16({value})"),
                _ => "",
            };
            // A literal has no sign, and the least number has no opposite.
            match value < 0 && value == *super::constant::lanes::range(scalar).start() {
                true => format!("-{}{suffix} - 1{suffix}", -(value + 1)),
                false => format!("{value}{suffix}"),
            }
        }
    }
}
