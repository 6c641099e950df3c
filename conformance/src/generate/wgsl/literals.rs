//! Literals, and abstract expressions, which take their type from where they stand.

use super::Generator;
use super::types::{Scalar, Type};
use crate::generate::{awkward_bits, fill_holes};

/// With operands from 1 to 4, each gives a tame number that is not negative.
const ABSTRACT_OPERATIONS: &[&str] = &[
    "({} + {})",
    "({} * 2)",
    "(8 - {})",
    "(7 % {})",
    "({} / 1)",
    "abs(-{})",
    "max({}, {})",
    "clamp({}, 2, 3)",
    "sign({})",
    "select({}, {}, {} < {})",
    "vec3({}, {}, {}).y",
    "array({}, {})[1]",
    "dot(vec2(1, 1), vec2({}, {}))",
];
const ABSTRACT_INTEGER_OPERATIONS: &[&str] =
    &["({} << 1)", "(({} << 40) >> 39)", "({} & {})", "({} ^ {})", "(8 / {})", "(~{} + 9)"];
const ABSTRACT_FLOAT_OPERATIONS: &[&str] =
    &["({} / 2.0)", "floor({} * 0.75)", "({} - 0x1.8p1)", "({} * 1e30 * 1e30 * 0 + 5e-1)"];

impl Generator<'_> {
    pub fn literal(&mut self, scalar: Scalar) -> String {
        match scalar {
            Scalar::Bool => self.random.bool().to_string(),
            Scalar::U32 => format!("{}u", awkward_bits(self.random)),
            Scalar::I32 => match awkward_bits(self.random).cast_signed() {
                i32::MIN => format!("i32({})", i32::MIN),
                value @ ..0 => format!("({value}i)"),
                value => format!("{value}i"),
            },
            _ => match self.tame_number() {
                value @ ..0.0 => format!("({value}{})", scalar.suffix()),
                value => format!("{value}{}", scalar.suffix()),
            },
        }
    }

    /// A scalar or vector of literals from 1 to 9: safe as a divisor, or as a count of bits.
    pub fn small_literal(&mut self, scalar: Scalar, width: u32) -> String {
        let numbers = (0..width).map(|_| format!("{}{}", self.random.u8(1..=9), scalar.suffix()));
        let numbers = numbers.collect::<Vec<_>>().join(", ");
        if width == 1 { numbers } else { format!("vec{width}({numbers})") }
    }

    /// A scalar or vector of positive `f32` literals, of any size and with every bit in use.
    pub fn wide_literal(&mut self, width: u32) -> String {
        let numbers = (0..width).map(|_| {
            let near_integers = self.random.u32(120..162);
            let exponent = self.pick(&[1, 253, near_integers, near_integers, near_integers]);
            format!("{:e}f", f32::from_bits(exponent << 23 | awkward_bits(self.random) & 0x7f_ffff))
        });
        let numbers = numbers.collect::<Vec<_>>().join(", ");
        if width == 1 { numbers } else { format!("vec{width}({numbers})") }
    }

    /// A tame expression that converts to `ty` by itself, if that type has any.
    pub fn abstract_value(&mut self, ty: &Type) -> Option<String> {
        let constructor = match *ty {
            Type::Numbers(Scalar::Bool, _) | Type::Struct(_) => return None,
            Type::Numbers(scalar, 1) => return Some(self.abstract_number(scalar)),
            Type::Numbers(scalar, width) if self.one_in(3) => {
                return Some(format!("vec{width}({})", self.abstract_number(scalar)));
            }
            Type::Numbers(_, width) => format!("vec{width}"),
            Type::Matrix(_, columns, rows) => format!("mat{columns}x{rows}"),
            _ => "array".to_owned(),
        };
        let components = ty.components();
        let components = components.iter().map(|it| self.abstract_value(it));
        let text = format!("{constructor}({})", components.collect::<Option<Vec<_>>>()?.join(", "));
        if self.one_in(4) {
            let name = self.name("ABSTRACT");
            self.declare(&format!("const {name} = {text};"));
            return Some(name);
        }
        Some(text)
    }

    fn abstract_number(&mut self, scalar: Scalar) -> String {
        let is_float = scalar.is_float() && self.random.bool();
        let template = match self.random.u8(..8) {
            0 | 1 => self.pick(ABSTRACT_OPERATIONS),
            2 if is_float => self.pick(ABSTRACT_FLOAT_OPERATIONS),
            2 => self.pick(ABSTRACT_INTEGER_OPERATIONS),
            3 if scalar != Scalar::U32 => "(-{})",
            _ => "{}",
        };
        let fractions: &[&str] = if is_float { &[".0", ".5", "."] } else { &[""] };
        fill_holes(template, |_| {
            let whole = self.random.u8(1..=if is_float { 3 } else { 4 });
            format!("{whole}{}", self.pick(fractions))
        })
    }
}

/// The plainest value of a constructible type.
pub fn simplest(ty: &Type) -> String {
    match ty {
        Type::Numbers(Scalar::Bool, 1) => "true".to_owned(),
        Type::Numbers(scalar, 1) => format!("1{}", scalar.suffix()),
        Type::Numbers(scalar, width) => {
            format!("vec{width}({})", simplest(&Type::Numbers(*scalar, 1)))
        }
        _ => format!("{ty}()"),
    }
}
