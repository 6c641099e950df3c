//! Expressions of any constructible type.

use super::floats::{Range, TAME, Value};
use super::literals::simplest;
use super::places::{Kind, Path};
use super::types::{Scalar, Type};
use super::{Generator, ZERO};
use crate::generate::draft::piece;

impl Generator<'_> {
    /// An expression of `ty` with up to `depth` levels of operations. Its floats may not be tame.
    pub fn value(&mut self, ty: &Type, depth: u32) -> Value {
        let special = match (self.random.u8(..16), ty) {
            _ if depth == 0 => None,
            (0, _) => self.call_for(ty, depth - 1),
            (1, _) => self.part_of_value(ty, depth - 1),
            (2, _) => Some(self.constructor(ty, depth - 1)),
            (3, &Type::Numbers(scalar, width @ 2..)) => {
                Some(self.swizzle(scalar, width, depth - 1))
            }
            (3, &Type::Numbers(scalar, 1)) => self.atomic_value(scalar, depth - 1),
            (4 | 5, &Type::Numbers(scalar, width)) if scalar.is_float() => {
                return self.inexact(scalar, width);
            }
            (6, _) => None,
            (_, &Type::Numbers(scalar, width)) => return self.operation(scalar, width, depth - 1),
            (..10, &Type::Matrix(scalar, columns, rows)) => {
                let other = self.stored(&Type::Matrix(scalar, rows, columns), depth - 1);
                Some(format!("transpose({other})"))
            }
            (10, &Type::Matrix(_, columns, rows)) => {
                let other = Type::Matrix(self.any_float(), columns, rows);
                Some(format!("{}({})", self.spell(ty), self.stored(&other, depth - 1)))
            }
            (12.., _) => Some(self.constructor(ty, depth - 1)),
            _ => None,
        };
        Value::tame(special.unwrap_or_else(|| self.leaf(ty, depth)))
    }

    /// As [`Self::value`], with its floats within `limit`.
    pub fn within(&mut self, ty: &Type, limit: Range, depth: u32) -> Value {
        let mut value = self.value(ty, depth);
        let mut kind = ty.to_string();
        if matches!(ty, Type::Numbers(scalar, _) if scalar.is_float()) {
            value = self.narrow(value, limit);
            kind += &format!(" {} {}", value.range.max, value.range.grain);
        }
        Value { text: piece(&kind, &simplest(ty), &value.text), ..value }
    }

    /// A tame expression.
    pub fn stored(&mut self, ty: &Type, depth: u32) -> String {
        self.within(ty, TAME, depth).text
    }

    /// A tame expression that may be abstract, for where the type is known.
    pub fn converted(&mut self, ty: &Type, depth: u32) -> String {
        match self.one_in(5).then(|| self.abstract_value(ty)).flatten() {
            Some(text) => piece("abstract", &simplest(ty), &text),
            None => self.stored(ty, depth),
        }
    }

    pub fn constant(&mut self, ty: &Type, depth: u32) -> String {
        self.as_constant(|it| it.converted(ty, depth))
    }

    pub fn as_constant<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_constant, true);
        let written = write(self);
        self.is_constant = outer;
        written
    }

    /// A tame scalar or vector of numbers that is not a constant expression.
    pub fn run_time(&mut self, ty: &Type, depth: u32) -> String {
        let place = self.place(&Kind::is_run_time, &|it| it == ty, Path::Any, depth);
        match place.filter(|_| self.random.bool()) {
            Some(place) => place.text,
            None => {
                let value = self.stored(ty, depth);
                self.hidden(&value, ty)
            }
        }
    }

    /// The same numbers, as a run-time value.
    pub fn hidden(&self, value: &str, ty: &Type) -> String {
        let Type::Numbers(scalar, _) = ty else { unreachable!() };
        format!("({value} + {scalar}({ZERO}))")
    }

    fn leaf(&mut self, ty: &Type, depth: u32) -> String {
        if !self.one_in(4)
            && let Some(place) = self.place(&|_| true, &|it| it == ty, Path::Any, depth)
        {
            return place.text;
        }
        match *ty {
            _ if self.one_in(8) => format!("{}()", self.spell(ty)),
            Type::Numbers(Scalar::U32, 1) if !self.is_constant && self.random.bool() => {
                format!("input.words[{}]", self.random.u8(..))
            }
            Type::Numbers(scalar, 1) => self.literal(scalar),
            _ => self.constructor(ty, 0),
        }
    }

    fn constructor(&mut self, ty: &Type, depth: u32) -> String {
        let arguments = match *ty {
            Type::Numbers(_, 1) => vec![ty.clone()],
            Type::Numbers(scalar, _) if self.one_in(4) => vec![Type::Numbers(scalar, 1)],
            Type::Numbers(scalar, mut left) => std::iter::from_fn(|| {
                let width = 1 + self.random.choice(0..left)?;
                left -= width;
                Some(Type::Numbers(scalar, width))
            })
            .collect(),
            Type::Matrix(scalar, columns, rows) if columns * rows <= 6 && self.one_in(3) => {
                vec![Type::Numbers(scalar, 1); (columns * rows) as usize]
            }
            _ => ty.components(),
        };
        // One argument goes deep, so that a large type does not make a large expression.
        let deep = self.random.usize(..arguments.len());
        let arguments = arguments.iter().enumerate().map(|(index, ty)| match index == deep {
            true => self.stored(ty, depth),
            false => self.converted(ty, 0),
        });
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        let name = match *ty {
            Type::Numbers(_, width @ 2..) if self.one_in(3) => format!("vec{width}"),
            Type::Matrix(_, columns, rows) if self.one_in(3) => format!("mat{columns}x{rows}"),
            Type::Array(..) if self.one_in(3) => "array".to_owned(),
            _ => self.spell(ty),
        };
        format!("{name}({arguments})")
    }

    /// An element, column, component or member of a value that is in no variable.
    fn part_of_value(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let mut wholes = self.structs.clone();
        wholes.retain(|it| it.parts().contains(ty));
        wholes.push(Type::Array(ty.clone().into(), self.random.u32(1..=3)));
        match *ty {
            Type::Numbers(scalar, 1) => {
                wholes.extend([2, 3, 4].map(|width| Type::Numbers(scalar, width)));
            }
            Type::Numbers(scalar, rows) if scalar.is_float() => {
                wholes.push(Type::Matrix(scalar, self.random.u32(2..=4), rows));
            }
            _ => {}
        }
        wholes.retain(super::declarations::is_small);
        let whole = self.random.choice(wholes)?;
        let member = whole.parts().iter().position(|it| it == ty)?;
        let value = self.stored(&whole, depth);
        Some(value + &self.accessor(&whole, member, Path::Any, depth))
    }

    fn swizzle(&mut self, scalar: Scalar, width: u32, depth: u32) -> String {
        let from = self.random.u32(2..=4);
        let letters = &self.pick(&[b"xyzw", b"rgba"])[..from as usize];
        let letters: String = (0..width).map(|_| char::from(self.pick(letters))).collect();
        format!("{}.{letters}", self.stored(&Type::Numbers(scalar, from), depth))
    }
}
