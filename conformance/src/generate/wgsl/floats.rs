//! Keeps every float exact, so that neither rounding nor the order of a sum can matter.
//!
//! Each float expression has a [`Range`]. One that has outgrown what its use allows is rounded and
//! wrapped back. Whatever is stored, passed or returned is *tame*: a multiple of a half, within 8.

use super::Generator;
use super::types::Scalar;

/// Every value is a multiple of `grain`, and no larger in magnitude than `max`.
#[derive(Clone, Copy)]
pub struct Range {
    pub max: f64,
    pub grain: f64,
}

pub const TAME: Range = Range { max: 8.0, grain: 0.5 };

/// An expression. Its range means nothing unless it holds floats.
pub struct Value {
    pub text: String,
    pub range: Range,
}

impl Range {
    /// The widest in which a sum of four products is still exact.
    pub fn of_operands(scalar: Scalar) -> Self {
        if scalar == Scalar::F16 { TAME } else { Self { max: 64.0, grain: 1.0 / 16.0 } }
    }

    pub fn join(self, other: Self) -> Self {
        Self { max: self.max.max(other.max), grain: self.grain.min(other.grain) }
    }

    pub fn sum(self) -> Self {
        Self { max: 2.0 * self.max, ..self }
    }

    /// Of a sum of up to four products.
    pub fn products(self) -> Self {
        Self { max: 4.0 * self.max * self.max, grain: self.grain * self.grain }
    }

    pub fn rounded(self) -> Self {
        Self::whole(self.max.ceil())
    }

    pub const fn whole(max: f64) -> Self {
        Self { max, grain: 1.0 }
    }
}

impl Value {
    pub fn tame(text: String) -> Self {
        Self { text, range: TAME }
    }
}

impl Generator<'_> {
    pub fn tame_number(&mut self) -> f32 {
        f32::from(self.random.i8(-16..=16)) / 2.0
    }

    /// Brings a scalar or vector of floats within `limit`.
    pub fn narrow(&mut self, Value { mut text, mut range }: Value, limit: Range) -> Value {
        if range.grain < limit.grain {
            text = format!("{}({text})", self.pick(&["floor", "ceil", "round", "trunc"]));
            range = range.rounded();
        }
        if range.max > limit.max {
            (text, range.max) = (format!("({text} % 8)"), 8.0);
        }
        Value { text, range }
    }
}
