//! Transformations of naga's IR, of SPIR-V and of emitted text.
//!
//! A file holds one transformation and its tests. A pass looks before it edits, so a shader that
//! does not need it pays for no copy and no second validation. It never asks which target it
//! serves: each target lists the passes that it needs.

pub mod direct3d;
pub mod edit;
#[cfg(feature = "spirv-in")]
pub mod spirv_in;

mod bake_overrides;
mod polyfill_inverse;

pub use bake_overrides::bake_overrides;
pub use edit::{Program, Refusal};
pub use polyfill_inverse::polyfill_inverse;

/// A transformation of naga's IR, or a check that only refuses.
pub type Pass = fn(&mut Program) -> Result<(), Refusal>;
