//! Building and editing naga's IR, and the passes that several targets share.
//!
//! Every language that is translated meets the others here, as an [`Ir`]: a module that naga has
//! validated. In naga's IR a function has an arena of expressions, in which each follows its
//! operands, and a tree of statements, whose `Emit`s say where each expression is evaluated.
//!
//! A target changes that module until naga's writer gives a right shader for it. It does so on a
//! [`Program`], which borrows the module and copies it on the first change, so that all targets
//! share one parse and a shader that needs no change pays for none. A change is a [`Pass`]. It
//! either leaves a module that has been validated again, or gives a [`Refusal`], which names the
//! construct that the target cannot hold. [`edit`] has what passes are written with, and [`passes`]
//! has those that more than one target lists.
//!
//! GLSL and HLSL can say a few things that the IR cannot, such as `precise`. Those travel beside
//! the module, in a table of [`marks`]. [`features`] reads from a module what it needs of the
//! hardware. Nothing in this folder knows the text of any target.

#[cfg(feature = "translation")]
pub mod block_layout;
mod discards;
pub mod edit;
pub mod features;
pub mod marks;
pub mod naga_words;
#[cfg(feature = "translation")]
pub mod passes;
mod refusal;
mod valid;

pub use discards::derives_after_discard;
pub use edit::{Pass, Program};
pub use refusal::Refusal;
pub use valid::Ir;
