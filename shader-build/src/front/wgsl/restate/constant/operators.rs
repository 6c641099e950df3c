//! Unary and binary operators.

use naga::{Scalar, ScalarKind};

use super::lanes::range;
use super::{Lanes, Number, Value};
use crate::front::wgsl::restate::types::{self, Type};

pub fn unary(operator: &str, operand: Lanes) -> Option<Lanes> {
    operand.map(operand.scalar, |number| match (operator, number) {
        ("!", Number::Bool(value)) => Some(Number::Bool(!value)),
        ("~", Number::Integer(value)) => Some(Number::Integer(!value)),
        ("-", Number::Float(value)) => Some(Number::Float(-value)),
        ("-", Number::Integer(value)) if operand.scalar.kind != ScalarKind::Uint => {
            Some(Number::Integer(-value))
        }
        _ => None,
    })
}

pub fn binary_type(operator: &str, left: &Type, right: &Type) -> Option<Type> {
    use Type::{Lanes, Matrix};
    if matches!(operator, "<<" | ">>") {
        let fits = matches!((left, right), (Lanes(a, _), Lanes(b, _)) if a == b);
        return (fits || *right == Type::Unknown).then(|| left.clone());
    }
    let scalar = types::common(left.scalar()?, right.scalar()?)?;
    let is_arithmetic = matches!(operator, "+" | "-" | "*" | "/" | "%");
    Some(match (operator, left, right) {
        ("==" | "!=" | "<" | ">" | "<=" | ">=", &Lanes(a, _), &Lanes(b, _)) if a == b => {
            Lanes(a, Scalar::BOOL)
        }
        (_, &Lanes(a, _), &Lanes(b, _)) if a == b || is_arithmetic && a.min(b) == 1 => {
            Lanes(a.max(b), scalar)
        }
        ("+" | "-", Matrix { .. }, Matrix { .. }) => left.common(right)?,
        ("*", matrix @ Matrix { .. }, Lanes(1, _)) | ("*", Lanes(1, _), matrix @ Matrix { .. })
            if types::is_float(scalar) =>
        {
            matrix.with_scalar(scalar)
        }
        ("*", &Matrix { columns, rows, .. }, &Lanes(count, _)) if count == columns => {
            Lanes(rows, scalar)
        }
        ("*", &Lanes(count, _), &Matrix { columns, rows, .. }) if count == rows => {
            Lanes(columns, scalar)
        }
        ("*", &Matrix { columns: inner, rows, .. }, &Matrix { columns, rows: other, .. })
            if inner == other =>
        {
            Matrix { columns, rows, scalar }
        }
        _ => return None,
    })
}

/// For operands that [`binary_type`] accepts. `&&` and `||` are the caller's.
pub fn binary(operator: &str, left: &Value, right: &Value) -> Option<Value> {
    let times = |columns: &[Lanes], vector: &Lanes| {
        let terms = columns.iter().enumerate();
        let mut terms = terms.map(|(at, column)| lanewise("*", column, &vector.pick(&[at])?));
        let first = terms.next()??;
        terms.try_fold(first, |sum, term| lanewise("+", &sum, &term?))
    };
    match (left.lanes(), right.lanes()) {
        (Some(left), Some(right)) => lanewise(operator, &left, &right).map(Value::Lanes),
        (Some(factor), None) if factor.count() == 1 => binary(operator, right, left),
        (None, Some(factor)) if factor.count() == 1 => {
            Value::matrix(left.columns()?.iter().map(|it| lanewise(operator, it, &factor)))
        }
        (None, Some(vector)) => times(&left.columns()?, &vector).map(Value::Lanes),
        (Some(vector), None) => times(&transpose(&right.columns()?)?, &vector).map(Value::Lanes),
        (None, None) if operator == "*" => {
            let left = left.columns()?;
            Value::matrix(right.columns()?.iter().map(|column| times(&left, column)))
        }
        (None, None) => {
            let pairs = left.columns()?.into_iter().zip(right.columns()?);
            Value::matrix(pairs.map(|(left, right)| lanewise(operator, &left, &right)))
        }
    }
}

pub fn transpose(columns: &[Lanes]) -> Option<Vec<Lanes>> {
    let first = columns.first()?;
    let row = |row| Lanes::new(first.scalar, columns.iter().map(|column| Some(column.at(row))));
    (0..first.count()).map(row).collect()
}

pub fn lanewise(operator: &str, left: &Lanes, right: &Lanes) -> Option<Lanes> {
    let lanes = 0..left.count().max(right.count());
    if matches!(operator, "<<" | ">>") {
        let right = right.convert(Scalar::U32)?;
        let shifted = lanes.map(|at| {
            shift(operator, left.scalar, left.at(at).integer()?, right.at(at).integer()?)
        });
        return Lanes::new(left.scalar, shifted.map(|it| it.map(Number::Integer)));
    }
    let scalar = types::common(left.scalar, right.scalar)?;
    let (left, right) = (left.convert(scalar)?, right.convert(scalar)?);
    let is_comparison = matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=");
    let numbers = lanes.map(|at| one_lane(operator, scalar, left.at(at), right.at(at)));
    Lanes::new(if is_comparison { Scalar::BOOL } else { scalar }, numbers)
}

fn one_lane(operator: &str, scalar: Scalar, left: Number, right: Number) -> Option<Number> {
    use Number::{Bool, Float, Integer};
    Some(match (operator, left, right) {
        ("==", ..) => Bool(left == right),
        ("!=", ..) => Bool(left != right),
        ("&", Bool(a), Bool(b)) => Bool(a & b),
        ("|", Bool(a), Bool(b)) => Bool(a | b),
        (_, Bool(_), _) => return None,
        ("<", ..) => Bool(left < right),
        (">", ..) => Bool(left > right),
        ("<=", ..) => Bool(left <= right),
        (">=", ..) => Bool(left >= right),
        ("+", Float(a), Float(b)) => Float(a + b),
        ("-", Float(a), Float(b)) => Float(a - b),
        ("*", Float(a), Float(b)) => Float(a * b),
        ("/", Float(a), Float(b)) => Float(a / b),
        ("%", Float(a), Float(b)) => Float(a % b),
        ("+", Integer(a), Integer(b)) => Integer(a + b),
        ("-", Integer(a), Integer(b)) => Integer(a - b),
        ("*", Integer(a), Integer(b)) => Integer(a.wrapping_mul(b)),
        ("/" | "%", Integer(a), Integer(b)) => {
            let quotient = a.checked_div(b).filter(|it| range(scalar).contains(it))?;
            Integer(if operator == "/" { quotient } else { a % b })
        }
        ("&", Integer(a), Integer(b)) => Integer(a & b),
        ("|", Integer(a), Integer(b)) => Integer(a | b),
        ("^", Integer(a), Integer(b)) => Integer(a ^ b),
        _ => return None,
    })
}

fn shift(operator: &str, scalar: Scalar, value: i128, amount: i128) -> Option<i128> {
    if amount >= i128::from(scalar.width) * 8 && scalar != Scalar::ABSTRACT_INT {
        return None;
    }
    let amount = amount.min(64);
    match operator {
        ">>" => Some(value >> amount),
        _ => Some(value << amount).filter(|it| range(scalar).contains(it)),
    }
}
