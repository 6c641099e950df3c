//! What the walk knows of types and constants, shown to a check while it has them at hand.

use super::operand::Operand;
use super::symbols::Symbols;
use super::types::Type;
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::syntax::tree::{Attribute, Expression};

pub type Check = fn(&Symbols, Event) -> Option<Flaw>;

pub const NO_CHECK: Check = |_, _| None;

pub enum Event<'a> {
    /// An operator, an access, or a call of a constructor or a built-in function.
    Operation { whole: &'a Expression<'a>, operands: &'a [Operand], ty: &'a Type, has_value: bool },
    /// A constant that is no part of a larger one, and the type that it becomes.
    Constant(&'a Expression<'a>, &'a Operand, &'a Type),
    /// What is assigned to, and its type.
    Assignment(&'a Expression<'a>, &'a Type),
    /// With the types of its arguments.
    Attribute(&'a Attribute<'a>, &'a [Type]),
}
