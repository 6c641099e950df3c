//! The built-in functions that a constant expression may call. Those on bits are in [`bits`].
//!
//! Floats are worked out in 64 bits and rounded once, which is within every bound that WGSL sets.

use naga::{Scalar, ScalarKind};

use super::lanes::scale;
use super::{Lanes, Number, Value, bits, operators};
use crate::front::wgsl::restate::types::{self, Splitter, Type};

/// `None` if `name` is no such function, and `Some(None)` if the call is invalid.
pub fn call(name: &str, arguments: &[(&Type, &Value)]) -> Option<Option<(Type, Value)>> {
    let lanes = || arguments.iter().map(|(_, value)| value.lanes()).collect::<Option<Vec<_>>>();
    let result = match name {
        "transpose" | "determinant" => return Some(of_matrix(name, arguments)),
        "frexp" => return Some(lanes().and_then(|it| split(Splitter::Frexp, &it))),
        "modf" => return Some(lanes().and_then(|it| split(Splitter::Modf, &it))),
        "all" | "any" | "select" => lanes().and_then(|it| logical(name, &it)),
        "abs" | "sign" | "min" | "max" | "clamp" | "dot" => {
            lanes().and_then(|it| numeric(name, &it))
        }
        "length" | "distance" | "normalize" | "cross" | "reflect" | "refract" | "faceForward" => {
            lanes().and_then(|it| geometric(name, &it))
        }
        "atan2" | "pow" | "step" | "fma" | "mix" | "smoothstep" => {
            lanes().and_then(|it| of_several_floats(name, &it))
        }
        "ldexp" => lanes().and_then(|it| ldexp(&it)),
        _ => match of_one_float(name) {
            Some(function) => lanes().and_then(|it| {
                let [only] = as_floats(&it)?[..] else { return None };
                Lanes::of_floats(only.scalar, only.floats()?.into_iter().map(function))
            }),
            None => bits::call(name, &lanes().unwrap_or_default())?,
        },
    };
    Some(result.map(|lanes| (lanes.ty(), Value::Lanes(lanes))))
}

/// The type of a call whose arguments are known only at run time, where that can be told.
pub fn result_type(name: &str, arguments: &[&Type]) -> Option<Type> {
    let first = *arguments.first()?;
    // The arguments after these may have another type than the result.
    let alike = if name == "select" { 2 } else { arguments.len() };
    let scalars = arguments.iter().take(alike).map(|it| it.scalar());
    let shared = || scalars.clone().try_fold(first.scalar()?, |all, it| types::common(all, it?));
    Some(match (name, first) {
        ("all" | "any", _) => Type::BOOL,
        ("transpose", &Type::Matrix { columns, rows, scalar }) => {
            Type::Matrix { columns: rows, rows: columns, scalar }
        }
        ("frexp", &Type::Lanes(count, scalar)) => Type::Split(Splitter::Frexp, count, scalar),
        ("modf", &Type::Lanes(count, scalar)) => Type::Split(Splitter::Modf, count, scalar),
        ("dot" | "length" | "distance" | "determinant", _) => Type::Lanes(1, shared()?),
        ("ldexp", _) => first.with_scalar(types::common(first.scalar()?, Scalar::ABSTRACT_FLOAT)?),
        ("extractBits", _) => first.clone(),
        ("insertBits", _) => first.common(arguments.get(1)?)?,
        ("workgroupUniformLoad", Type::Pointer(_, held)) if held.has_name() => Type::clone(held),
        _ if call(name, &[]).is_none() => return None,
        _ => bits::packed_types(name)
            .map(|it| it.1)
            .or_else(|| Some(first.with_scalar(shared()?)))?,
    })
}

/// The arguments in the one type of number that all of them and `least` convert to.
fn unified(arguments: &[Lanes], least: Scalar) -> Option<Vec<Lanes>> {
    let scalar = arguments.iter().try_fold(least, |all, it| types::common(all, it.scalar))?;
    arguments.iter().map(|it| it.convert(scalar)).collect()
}

fn as_floats(arguments: &[Lanes]) -> Option<Vec<Lanes>> {
    unified(arguments, Scalar::ABSTRACT_FLOAT)
}

fn have_one_size(arguments: &[Lanes]) -> bool {
    arguments.iter().all(|it| it.count() == arguments[0].count())
}

fn of_one_float(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "acos" => f64::acos,
        "acosh" => f64::acosh,
        "asin" => f64::asin,
        "asinh" => f64::asinh,
        "atan" => f64::atan,
        "atanh" => f64::atanh,
        "ceil" => f64::ceil,
        "cos" => f64::cos,
        "cosh" => f64::cosh,
        "degrees" => f64::to_degrees,
        "exp" => f64::exp,
        "exp2" => f64::exp2,
        "floor" => f64::floor,
        "fract" => |x| x - x.floor(),
        "inverseSqrt" => |x| x.sqrt().recip(),
        "log" => f64::ln,
        "log2" => f64::log2,
        "radians" => f64::to_radians,
        "round" => f64::round_ties_even,
        "saturate" => |x| x.clamp(0.0, 1.0),
        "sin" => f64::sin,
        "sinh" => f64::sinh,
        "sqrt" => f64::sqrt,
        "tan" => f64::tan,
        "tanh" => f64::tanh,
        "trunc" => f64::trunc,
        _ => return None,
    })
}

fn of_several_floats(name: &str, arguments: &[Lanes]) -> Option<Lanes> {
    let arguments = as_floats(arguments)?;
    let alike = match &arguments[..] {
        [_, _, amount] if name == "mix" && amount.count() == 1 => &arguments[..2],
        all => all,
    };
    let first = alike.first().filter(|_| have_one_size(alike))?;
    let lane = |lane| {
        let floats = arguments.iter().map(|it| it.at(lane).float()).collect::<Option<Vec<_>>>()?;
        Some(Number::Float(match (name, &floats[..]) {
            ("atan2", &[y, x]) => y.atan2(x),
            ("pow", &[x, y]) if x > 0.0 || x == 0.0 && y > 0.0 => x.powf(y),
            ("step", &[edge, x]) => u8::from(edge <= x).into(),
            ("fma", &[a, b, c]) => a.mul_add(b, c),
            ("mix", &[a, b, amount]) => a * (1.0 - amount) + b * amount,
            ("smoothstep", &[low, high, x]) if low != high => {
                let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }
            _ => return None,
        }))
    };
    Lanes::new(first.scalar, (0..first.count()).map(lane))
}

/// The functions that take integers as well as floats.
fn numeric(name: &str, arguments: &[Lanes]) -> Option<Lanes> {
    let arguments = unified(arguments, Scalar::ABSTRACT_INT).filter(|it| have_one_size(it))?;
    let first = arguments.first()?;
    if let ("dot", [a, b]) = (name, &arguments[..]) {
        let products = operators::lanewise("*", a, b).filter(|it| it.count() > 1)?;
        let add = |sum, at| operators::lanewise("+", &sum, &products.pick(&[at])?);
        return (1..products.count()).try_fold(products.pick(&[0])?, add);
    }
    let least = |a, b| if b < a { b } else { a };
    let most = |a, b| if a < b { b } else { a };
    let lane = |lane| {
        use Number::{Float, Integer};
        Some(match (name, &arguments.iter().map(|it| it.at(lane)).collect::<Vec<_>>()[..]) {
            ("abs", &[Float(x)]) => Float(x.abs()),
            ("abs", &[Integer(x)]) => Integer(x.abs()),
            ("sign", &[Float(x)]) => Float(if x == 0.0 { 0.0 } else { x.signum() }),
            ("sign", &[Integer(x)]) if first.scalar.kind != ScalarKind::Uint => Integer(x.signum()),
            ("min", &[a, b]) => least(a, b),
            ("max", &[a, b]) => most(a, b),
            ("clamp", &[x, low, high]) if low <= high => least(most(x, low), high),
            _ => return None,
        })
    };
    Lanes::new(first.scalar, (0..first.count()).map(lane))
}

fn logical(name: &str, arguments: &[Lanes]) -> Option<Lanes> {
    let condition = arguments.last().filter(|it| it.scalar == Scalar::BOOL)?;
    let holds = |value| condition.numbers().contains(&Number::Bool(value));
    match (name, arguments) {
        ("all", [_]) => Lanes::single(Scalar::BOOL, Number::Bool(!holds(false))),
        ("any", [_]) => Lanes::single(Scalar::BOOL, Number::Bool(holds(true))),
        ("select", [first, _, _]) if [1, first.count()].contains(&condition.count()) => {
            let choices = unified(&arguments[..2], first.scalar).filter(|it| have_one_size(it))?;
            let lane = |at| Some(choices[usize::from(condition.at(at).boolean()?)].at(at));
            Lanes::new(choices[0].scalar, (0..first.count()).map(lane))
        }
        _ => None,
    }
}

fn geometric(name: &str, arguments: &[Lanes]) -> Option<Lanes> {
    let arguments = as_floats(arguments)?;
    let alike = if name == "refract" { arguments.get(..2)? } else { &arguments[..] };
    let first = alike.first().filter(|_| have_one_size(alike))?;
    let floats = arguments.iter().map(Lanes::floats).collect::<Option<Vec<_>>>()?;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let length = |a: &[f64]| if let [only] = a { only.abs() } else { dot(a, a).sqrt() };
    let sum = |s: f64, a: &[f64], t: f64, b: &[f64]| -> Vec<f64> {
        a.iter().zip(b).map(|(a, b)| s * a + t * b).collect()
    };
    let result = match (name, &floats[..]) {
        ("length", [a]) => vec![length(a)],
        ("distance", [a, b]) => vec![length(&sum(1.0, a, -1.0, b))],
        _ if first.count() == 1 => return None,
        ("normalize", [a]) if length(a).is_finite() => a.iter().map(|it| it / length(a)).collect(),
        ("cross", [a, b]) if a.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).to_vec()
        }
        ("reflect", [ray, normal]) => sum(1.0, ray, -2.0 * dot(normal, ray), normal),
        ("refract", [ray, normal, ratio]) if ratio.len() == 1 => {
            let (ratio, cosine) = (ratio[0], dot(normal, ray));
            match 1.0 - ratio * ratio * (1.0 - cosine * cosine) {
                ..0.0 => vec![0.0; ray.len()],
                k => sum(ratio, ray, -(ratio * cosine + k.sqrt()), normal),
            }
        }
        ("faceForward", [normal, ray, facing]) => {
            let sign = if dot(ray, facing) < 0.0 { 1.0 } else { -1.0 };
            normal.iter().map(|it| sign * it).collect()
        }
        _ => return None,
    };
    Lanes::of_floats(first.scalar, result)
}

fn ldexp(arguments: &[Lanes]) -> Option<Lanes> {
    let [value, exponent] = arguments else { return None };
    // The result is abstract only if both are.
    let is_abstract = exponent.scalar == Scalar::ABSTRACT_INT;
    let scalar = types::common(value.scalar, Scalar::ABSTRACT_FLOAT)?;
    let value = value.convert(if is_abstract { scalar } else { types::concrete(scalar) })?;
    (have_one_size(arguments) && (is_abstract || exponent.scalar == Scalar::I32)).then_some(())?;
    let lane = |at| Some(Number::Float(scale(value.at(at).float()?, exponent.at(at).integer()?)));
    Lanes::new(value.scalar, (0..value.count()).map(lane))
}

fn split(splitter: Splitter, arguments: &[Lanes]) -> Option<(Type, Value)> {
    let [whole] = as_floats(arguments)?[..] else { return None };
    let (floats, scalar) = (whole.floats()?.into_iter(), whole.scalar);
    let halves = match splitter {
        Splitter::Modf => [
            Lanes::of_floats(scalar, floats.clone().map(f64::fract)),
            Lanes::of_floats(scalar, floats.map(f64::trunc)),
        ],
        Splitter::Frexp => {
            let [_, (_, exponents)] = Type::halves(splitter, whole.count(), scalar);
            [
                Lanes::of_floats(scalar, floats.clone().map(|it| scale(it, -exponent(it)))),
                Lanes::of_integers(exponents.scalar()?, floats.map(exponent)),
            ]
        }
    };
    Some((Type::Split(splitter, whole.count(), scalar), Value::matrix(halves)?))
}

/// The argument for which `frexp` or `modf` gives `halves`.
pub fn unsplit(splitter: Splitter, halves: &Value) -> Option<Lanes> {
    let halves = halves.columns()?;
    match splitter {
        Splitter::Frexp => ldexp(&halves),
        Splitter::Modf => operators::lanewise("+", &halves[0], &halves[1]),
    }
}

/// The power of two that leaves a fraction from one half up to one.
fn exponent(value: f64) -> i128 {
    match i128::from(value.abs().to_bits() >> 52) {
        _ if value == 0.0 => 0,
        0 => exponent(scale(value, 64)) - 64,
        biased => biased - 1022,
    }
}

fn of_matrix(name: &str, arguments: &[(&Type, &Value)]) -> Option<(Type, Value)> {
    let &[(&Type::Matrix { columns, rows, scalar }, value)] = arguments else { return None };
    if name == "transpose" {
        let value = Value::matrix(operators::transpose(&value.columns()?)?.into_iter().map(Some))?;
        return Some((Type::Matrix { columns: rows, rows: columns, scalar }, value));
    }
    let floats = value.columns()?.iter().map(Lanes::floats).collect::<Option<Vec<_>>>()?;
    let result = Lanes::of_floats(scalar, (columns == rows).then(|| determinant(&floats)))?;
    Some((result.ty(), Value::Lanes(result)))
}

fn determinant(columns: &[Vec<f64>]) -> f64 {
    let Some((first, rest)) = columns.split_first() else { return 1.0 };
    let terms = first.iter().enumerate().map(|(row, entry)| {
        let minor: Vec<_> = rest.iter().map(|it| [&it[..row], &it[row + 1..]].concat()).collect();
        entry * determinant(&minor) * if row % 2 == 0 { 1.0 } else { -1.0 }
    });
    terms.fold(0.0, |sum, term| sum + term)
}
