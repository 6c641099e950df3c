//! Constant scalars and vectors.

use std::ops::RangeInclusive;

use half::f16;
use naga::{Scalar, ScalarKind};

use crate::front::wgsl::restate::types::{self, Type};

/// Wide enough for a number of any type, and for the exact result of one operation on integers.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Number {
    Bool(bool),
    Integer(i128),
    Float(f64),
}

impl Number {
    pub fn boolean(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    pub fn integer(self) -> Option<i128> {
        if let Self::Integer(value) = self { Some(value) } else { None }
    }

    pub fn float(self) -> Option<f64> {
        if let Self::Float(value) = self { Some(value) } else { None }
    }

    /// As `scalar` holds it: an integer wraps and a float is rounded. Nothing else may overflow.
    fn held_by(self, scalar: Scalar) -> Option<Self> {
        match (self, scalar.kind) {
            (Self::Bool(_), ScalarKind::Bool) => Some(self),
            (Self::Integer(value), ScalarKind::AbstractInt) => {
                range(scalar).contains(&value).then_some(self)
            }
            (Self::Integer(value), ScalarKind::Sint | ScalarKind::Uint) => {
                let least = *range(scalar).start();
                let mask = (1 << (scalar.width * 8)) - 1;
                Some(Self::Integer((value.wrapping_sub(least) & mask) + least))
            }
            (Self::Float(value), ScalarKind::Float | ScalarKind::AbstractFloat) => {
                let rounded = match scalar.width {
                    2 => f16::from_f64_const(value).to_f64_const(),
                    4 => f64::from(value as f32),
                    _ => value,
                };
                rounded.is_finite().then_some(Self::Float(rounded))
            }
            _ => None,
        }
    }
}

/// The values of an integer type.
pub fn range(scalar: Scalar) -> RangeInclusive<i128> {
    let count = 1i128 << (scalar.width * 8);
    if scalar.kind == ScalarKind::Uint { 0..=count - 1 } else { -count / 2..=count / 2 - 1 }
}

/// One to four numbers, each of which `scalar` can hold.
#[derive(Clone, Copy, Debug)]
pub struct Lanes {
    pub scalar: Scalar,
    count: u8,
    numbers: [Number; 4],
}

impl Lanes {
    pub fn new(scalar: Scalar, numbers: impl IntoIterator<Item = Option<Number>>) -> Option<Self> {
        let mut lanes = Self { scalar, count: 0, numbers: [Number::Bool(false); 4] };
        for number in numbers {
            lanes.push(number)?;
        }
        (lanes.count > 0).then_some(lanes)
    }

    fn push(&mut self, number: Option<Number>) -> Option<()> {
        *self.numbers.get_mut(usize::from(self.count))? = number?.held_by(self.scalar)?;
        self.count += 1;
        Some(())
    }

    pub fn single(scalar: Scalar, number: Number) -> Option<Self> {
        Self::new(scalar, [Some(number)])
    }

    pub fn of_floats(scalar: Scalar, floats: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::new(scalar, floats.into_iter().map(|it| Some(Number::Float(it))))
    }

    pub fn of_integers(scalar: Scalar, integers: impl IntoIterator<Item = i128>) -> Option<Self> {
        Self::new(scalar, integers.into_iter().map(|it| Some(Number::Integer(it))))
    }

    /// A number as the source writes it.
    pub fn literal(text: &str) -> Option<Self> {
        let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
        // In `0x1f` the `f` is a digit.
        let may_be_float = !is_hexadecimal || text.contains(['p', 'P']);
        let suffixes = [
            ("li", Scalar::I64),
            ("lu", Scalar::U64),
            ("lf", Scalar::F64),
            ("i", Scalar::I32),
            ("u", Scalar::U32),
            ("f", Scalar::F32),
            ("h", Scalar::F16),
        ];
        let suffixed = suffixes.into_iter().find_map(|(suffix, scalar)| {
            let digits = text.strip_suffix(suffix)?;
            (may_be_float || !types::is_float(scalar)).then_some((digits, scalar))
        });
        let (digits, scalar) = suffixed.unwrap_or_else(|| {
            let marks = if is_hexadecimal { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] };
            (text, if text.contains(marks) { Scalar::ABSTRACT_FLOAT } else { Scalar::ABSTRACT_INT })
        });
        let has_needless_zero = digits.len() > 1
            && digits.starts_with('0')
            && digits.bytes().all(|it| it.is_ascii_digit());
        match (types::is_float(scalar), is_hexadecimal) {
            _ if has_needless_zero => None,
            (true, true) => Self::of_floats(scalar, [hexadecimal_float(&digits[2..])?]),
            (true, false) if scalar == Scalar::F32 => {
                Self::of_floats(scalar, [digits.parse::<f32>().ok()?.into()])
            }
            (true, false) => Self::of_floats(scalar, [digits.parse().ok()?]),
            (false, _) => {
                let (digits, radix) =
                    if is_hexadecimal { (&digits[2..], 16) } else { (digits, 10) };
                let value = i128::from_str_radix(digits, radix).ok();
                Self::of_integers(scalar, [value.filter(|it| range(scalar).contains(it))?])
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count.into()
    }

    pub fn ty(&self) -> Type {
        Type::Lanes(self.count(), self.scalar)
    }

    pub fn numbers(&self) -> &[Number] {
        &self.numbers[..self.count()]
    }

    /// The number in a lane. A scalar has its one number in all.
    pub fn at(&self, lane: usize) -> Number {
        self.numbers[lane.min(self.count() - 1)]
    }

    pub fn floats(&self) -> Option<Vec<f64>> {
        self.numbers().iter().map(|it| it.float()).collect()
    }

    /// Its value, if it is one integer.
    pub fn integer(&self) -> Option<i128> {
        self.numbers[0].integer().filter(|_| self.count == 1)
    }

    pub fn spread(self, count: usize) -> Self {
        Self { count: count as u8, numbers: [self.numbers[0]; 4], ..self }
    }

    pub fn pick(&self, lanes: &[usize]) -> Option<Self> {
        Self::new(self.scalar, lanes.iter().map(|lane| self.numbers().get(*lane).copied()))
    }

    pub fn map(&self, scalar: Scalar, each: impl Fn(Number) -> Option<Number>) -> Option<Self> {
        Self::new(scalar, self.numbers().iter().map(|it| each(*it)))
    }

    /// The conversion that WGSL makes without being asked.
    pub fn convert(&self, to: Scalar) -> Option<Self> {
        types::common(self.scalar, to).filter(|common| *common == to).and_then(|_| self.cast(to))
    }

    /// The conversion that `i32(…)` and its like ask for.
    pub fn cast(&self, to: Scalar) -> Option<Self> {
        if to == self.scalar {
            return Some(*self);
        }
        self.map(to, |number| match number {
            Number::Bool(value) if types::is_float(to) => {
                Some(Number::Float(u8::from(value).into()))
            }
            Number::Bool(value) => Some(Number::Integer(value.into())),
            Number::Integer(value) if to == Scalar::BOOL => Some(Number::Bool(value != 0)),
            Number::Integer(value) if to == Scalar::F32 => {
                Some(Number::Float((value as f32).into()))
            }
            Number::Integer(value) if types::is_float(to) => Some(Number::Float(value as f64)),
            Number::Integer(value) => (self.scalar != Scalar::ABSTRACT_INT
                || range(to).contains(&value))
            .then_some(number),
            Number::Float(value) if to == Scalar::BOOL => Some(Number::Bool(value != 0.0)),
            Number::Float(_) if types::is_float(to) => Some(number),
            Number::Float(value) => Some(Number::Integer(saturate(value, self.scalar, to))),
        })
    }
}

/// A float past an integer type's range becomes the last number that both types hold.
fn saturate(value: f64, from: Scalar, to: Scalar) -> i128 {
    let (least, most) = range(to).into_inner();
    let precision = match from.width {
        2 => f16::MANTISSA_DIGITS,
        4 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let lost = (most.ilog2() + 1).saturating_sub(precision);
    (value as i128).clamp(least, most >> lost << lost)
}

/// `value` times two to the power of `exponent`, where that power alone could overflow.
pub fn scale(value: f64, exponent: i128) -> f64 {
    let exponent = exponent.clamp(-3000, 3000) as i32;
    let third = exponent / 3;
    value * 2f64.powi(third) * 2f64.powi(third) * 2f64.powi(exponent - 2 * third)
}

/// `1.8p3`, as it follows `0x`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i128::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i128;
    Some(scale(mantissa as f64, exponent))
}
