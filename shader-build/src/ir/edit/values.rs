//! What a pass sees of a function's values when it decides on a change.
//!
//! It decides twice: in a search, to learn whether the module must be copied at all, and again in
//! the rewrite. Both show it the same view, so it states its condition once.

use std::ops::RangeInclusive;

use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{Arena, Expression, Handle, Literal, Module, Scalar, TypeInner, VectorSize};

pub type Value = Handle<Expression>;

#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub module: &'a Module,
    pub arena: &'a Arena<Expression>,
    pub(super) info: &'a FunctionInfo,
    /// During a rewrite: the old expression that each new one stands for.
    pub(super) origins: Option<&'a [Option<Value>]>,
}

impl<'a> Values<'a> {
    /// What a pass itself has just added has none.
    pub fn resolution(self, value: Value) -> &'a TypeResolution {
        let origin = self.origins.map_or(Some(value), |origins| origins[value.index()]);
        &self.info[origin.expect("an operand stands for an expression")].ty
    }

    pub fn ty(self, value: Value) -> &'a TypeInner {
        self.resolution(value).inner_with(&self.module.types)
    }

    /// Of a scalar, which has no size, or of a vector.
    pub fn shape(self, value: Value) -> Option<(Option<VectorSize>, Scalar)> {
        self.ty(value).vector_size_and_scalar()
    }

    /// From the least to the greatest component of `value`, if it is a constant.
    pub fn range(self, value: Value) -> Option<RangeInclusive<f64>> {
        let number = match self.arena[value] {
            Expression::Literal(literal) => number(literal)?,
            Expression::ZeroValue(_) => 0.0,
            Expression::Splat { value, .. } => return self.range(value),
            Expression::Constant(constant) => {
                let globals = Self { arena: &self.module.global_expressions, ..self };
                return globals.range(self.module.constants[constant].init);
            }
            Expression::Compose { ref components, .. } => {
                let ranges = components.iter().map(|&it| self.range(it));
                let ranges = ranges.collect::<Option<Vec<_>>>()?.into_iter();
                return ranges.reduce(|a, b| a.start().min(*b.start())..=a.end().max(*b.end()));
            }
            _ => return None,
        };
        Some(number..=number)
    }
}

/// Those that an `f64` holds exactly.
fn number(literal: Literal) -> Option<f64> {
    match literal {
        Literal::F32(it) => Some(it.into()),
        Literal::F16(it) => Some(it.into()),
        Literal::U16(it) => Some(it.into()),
        Literal::I16(it) => Some(it.into()),
        Literal::U32(it) => Some(it.into()),
        Literal::I32(it) => Some(it.into()),
        Literal::U64(it) => u32::try_from(it).ok().map(f64::from),
        Literal::I64(it) => i32::try_from(it).ok().map(f64::from),
        _ => None,
    }
}
