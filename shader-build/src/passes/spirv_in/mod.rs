//! From the SPIR-V of a reference compiler to naga's IR, with its meaning kept.

use crate::interface::Interface;
use crate::problem::Problem;
use crate::source::Place;
use crate::unit::Ir;

/// What a module was made from.
pub trait Origin {
    /// The user's text behind an `OpLine`: its file's `OpString`, and its line.
    fn line(&self, file: &str, line: u32) -> Option<Place>;
}

/// A module as naga's IR, with the way back to the user's text.
pub struct Lifted {
    pub ir: Ir,
}

impl Lifted {
    pub fn locate(&self, _span: naga::Span) -> Option<Place> {
        None
    }
}

/// `words` keep their names and `OpLine`s, and each specialization constant's default is its value.
pub fn lift(
    _words: &[u32],
    _interface: &Interface,
    _origin: &dyn Origin,
) -> Result<Lifted, Problem> {
    todo!()
}
