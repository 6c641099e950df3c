//! What is known of an expression.

use super::constant::Value;
use super::types::{Space, Type};

/// When the value of an expression is settled.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Constant,
    Override,
    #[default]
    RunTime,
}

/// How far naga can be trusted with a constant, as the user wrote it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// naga holds a number for each lane, and can compute with it.
    #[default]
    Full,
    /// naga holds the right value, but as a zero value or as a vector made of vectors. It miscounts
    /// the lanes of those when it computes with them.
    ToHold,
    /// naga would refuse it or get it wrong.
    None,
}

/// What is known of an expression.
#[derive(Clone, Default)]
pub struct Operand {
    pub ty: Type,
    pub phase: Phase,
    /// At run time too, if it follows from constants by way of `let`.
    pub value: Option<Value>,
    pub trust: Trust,
    /// Where it lies, if it is a variable or a part of one.
    pub space: Option<Space>,
}

impl Operand {
    pub fn of_type(ty: Type) -> Self {
        Self { ty, ..Self::default() }
    }

    /// Its value, if that is a number of elements or of bytes.
    pub fn count(&self) -> Option<u32> {
        u32::try_from(self.value.as_ref()?.lanes()?.integer()?).ok()
    }

    pub fn converted(&self, to: &Type) -> Option<Value> {
        self.value.as_ref()?.convert(&self.ty, to)
    }
}
