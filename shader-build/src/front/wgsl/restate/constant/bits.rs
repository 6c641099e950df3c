//! The built-in functions that look at the bits of a number.

use half::f16;
use naga::{Scalar, ScalarKind};

use super::lanes::range;
use super::{Lanes, Number};
use crate::front::wgsl::restate::types::{self, Type};

/// `None` if `name` is no such function, and `Some(None)` if the call is invalid.
pub fn call(name: &str, arguments: &[Lanes]) -> Option<Option<Lanes>> {
    Some(match name {
        "countLeadingZeros" | "countOneBits" | "countTrailingZeros" | "firstLeadingBit"
        | "firstTrailingBit" | "reverseBits" => search(name, arguments),
        "extractBits" | "insertBits" => field(name, arguments),
        "quantizeToF16" => match arguments {
            [only] => {
                only.convert(Scalar::F32).and_then(|it| it.cast(Scalar::F16)?.cast(Scalar::F32))
            }
            _ => None,
        },
        _ => {
            let (parameter, result) = packed_types(name)?;
            let arguments = arguments
                .iter()
                .map(|it| it.convert(parameter.scalar()?).filter(|it| it.ty() == parameter));
            arguments.collect::<Option<Vec<_>>>().and_then(|it| packing(name, &it, &result))
        }
    })
}

/// What a function on packed words takes, and what it gives.
pub fn packed_types(name: &str) -> Option<(Type, Type)> {
    let word = Type::Lanes(1, Scalar::U32);
    let unpacked = |format| match format {
        "4x8snorm" | "4x8unorm" => Some(Type::Lanes(4, Scalar::F32)),
        "2x16snorm" | "2x16unorm" | "2x16float" => Some(Type::Lanes(2, Scalar::F32)),
        "4xI8" => Some(Type::Lanes(4, Scalar::I32)),
        "4xU8" => Some(Type::Lanes(4, Scalar::U32)),
        _ => None,
    };
    match name {
        "dot4U8Packed" => Some((word.clone(), word)),
        "dot4I8Packed" => Some((word, Type::Lanes(1, Scalar::I32))),
        "pack4xI8Clamp" | "pack4xU8Clamp" => Some((unpacked(&name[4..8])?, word)),
        _ => match name.strip_prefix("unpack") {
            Some(format) => Some((word, unpacked(format)?)),
            None => Some((unpacked(name.strip_prefix("pack")?)?, word)),
        },
    }
}

/// The low `count` bits of `value`, as a number with or without a sign.
fn low_bits(value: i128, count: u32, is_signed: bool) -> i128 {
    match count {
        0 => 0,
        _ if is_signed => value << (128 - count) >> (128 - count),
        _ => value & ((1 << count) - 1),
    }
}

fn search(name: &str, arguments: &[Lanes]) -> Option<Lanes> {
    let [only] = arguments else { return None };
    let only = only.convert(types::concrete(only.scalar)).filter(|it| it.scalar.width == 4)?;
    only.map(only.scalar, |number| {
        let value = number.integer()?;
        let bits = value as u32;
        Some(Number::Integer(match name {
            "countLeadingZeros" => bits.leading_zeros().into(),
            "countOneBits" => bits.count_ones().into(),
            "countTrailingZeros" => bits.trailing_zeros().into(),
            "reverseBits" => bits.reverse_bits().into(),
            "firstTrailingBit" if bits == 0 => -1,
            "firstTrailingBit" => bits.trailing_zeros().into(),
            _ => value.max(!value).checked_ilog2().map_or(-1, i128::from),
        }))
    })
}

fn field(name: &str, arguments: &[Lanes]) -> Option<Lanes> {
    let (values, [offset, count]) = arguments.split_last_chunk()?;
    let [offset, count] = [offset, count].map(|it| it.convert(Scalar::U32)?.integer());
    let (offset, count) = (offset?, count?);
    let (base, new) = match (name, values) {
        ("extractBits", [base]) => (base, base),
        ("insertBits", [base, new]) if base.count() == new.count() => (base, new),
        _ => return None,
    };
    let scalar = types::concrete(types::common(base.scalar, new.scalar)?);
    let (base, new) = (base.convert(scalar)?, new.convert(scalar)?);
    (offset + count <= i128::from(scalar.width) * 8).then_some(())?;
    let lane = |at| {
        let (base, new) = (base.at(at).integer()?, new.at(at).integer()?);
        let mask = ((1 << count) - 1) << offset;
        Some(Number::Integer(match name {
            "extractBits" => {
                low_bits(base >> offset, count as u32, scalar.kind == ScalarKind::Sint)
            }
            _ => base & !mask | new << offset & mask,
        }))
    };
    Lanes::new(scalar, (0..base.count()).map(lane))
}

fn packing(name: &str, arguments: &[Lanes], result: &Type) -> Option<Lanes> {
    let is_signed = name.contains("snorm") || name.contains("I8");
    let width = if name.contains("2x16") { 16 } else { 8 };
    let most: i128 = (1 << (width - u32::from(is_signed))) - 1;
    let fields = |word: i128| {
        (0..32 / width).map(move |at| low_bits(word >> (at * width), width, is_signed))
    };
    let scalar = result.scalar()?;
    match (&name[..3], arguments) {
        ("dot", [a, b]) => {
            let products = fields(a.integer()?).zip(fields(b.integer()?)).map(|(a, b)| a * b);
            Lanes::of_integers(scalar, [products.sum()])
        }
        ("unp", [word]) if name.ends_with("float") => {
            bitcast(word, &Type::Lanes(2, Scalar::F16))?.cast(Scalar::F32)
        }
        ("unp", [word]) if name.ends_with("norm") => {
            let fields = fields(word.integer()?);
            Lanes::of_floats(scalar, fields.map(|it| (it as f64 / most as f64).max(-1.0)))
        }
        ("unp", [word]) => Lanes::of_integers(scalar, fields(word.integer()?)),
        ("pac", [vector]) if name.ends_with("float") => bitcast(&vector.cast(Scalar::F16)?, result),
        ("pac", [vector]) => {
            let fields = vector.numbers().iter().map(|number| match *number {
                Number::Float(value) => {
                    let value = value.clamp(-f64::from(u8::from(is_signed)), 1.0);
                    (0.5 + most as f64 * value).floor() as i128
                }
                Number::Integer(value) if name.ends_with("Clamp") => value.clamp(-most - 1, most),
                _ => number.integer().unwrap_or_default(),
            });
            let word = fields.rfold(0, |word, field| word << width | low_bits(field, width, false));
            Lanes::of_integers(scalar, [word])
        }
        _ => None,
    }
}

pub fn bitcast(value: &Lanes, to: &Type) -> Option<Lanes> {
    let &Type::Lanes(count, scalar) = to else { return None };
    let fits = |scalar| {
        value.numbers().iter().all(|it| it.integer().is_some_and(|it| range(scalar).contains(&it)))
    };
    let value = value.convert(match value.scalar.kind {
        ScalarKind::AbstractInt if scalar == Scalar::U32 && fits(scalar) => scalar,
        // What wgpu's wider and narrower types make of an abstract number is naga's to say.
        _ if value.ty().is_abstract() && value.count() == count && scalar.width != 4 => {
            return None;
        }
        _ => types::concrete(value.scalar),
    })?;
    let mut bytes = Vec::<u8>::new();
    for number in value.numbers() {
        let bits: u64 = match (*number, value.scalar.width) {
            (Number::Bool(_), _) => return None,
            (Number::Integer(value), _) => value as u64,
            (Number::Float(value), 2) => f16::from_f64_const(value).to_bits().into(),
            (Number::Float(value), 4) => (value as f32).to_bits().into(),
            (Number::Float(value), _) => value.to_bits(),
        };
        bytes.extend(&bits.to_le_bytes()[..value.scalar.width.into()]);
    }
    let width = usize::from(scalar.width);
    (bytes.len() == count * width).then_some(())?;
    let numbers = bytes.chunks(width).map(|bytes| {
        let bits = bytes.iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte));
        Some(match (types::is_float(scalar), width) {
            (false, _) => Number::Integer(bits.into()),
            (true, 2) => Number::Float(f16::from_bits(bits as u16).to_f64_const()),
            (true, 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (true, _) => Number::Float(f64::from_bits(bits)),
        })
    });
    Lanes::new(scalar, numbers)
}
