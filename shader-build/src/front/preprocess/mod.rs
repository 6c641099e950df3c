//! A GLSL or HLSL file and all that it includes, as one text.
//!
//! The compiler is given that text and no `#include`, so it reads exactly the bytes that were
//! hashed. The text has no comments or blank lines, so an edit to those leaves it as it was.
//!
//! Macros and conditions stay in it, and the compiler has the last word on them. They are followed
//! here only to learn which files are included and what is declared. An `#include` that is taken
//! for dead becomes an `#error`, so a wrong guess cannot pass in silence. The one exception is in
//! `prune`, which decides the conditions that leave no room for a guess.

mod clean;
mod conditions;
mod defines;
mod expression;
mod files;
mod flat;
mod flatten;
mod lints;
mod macros;
mod map;
mod prune;
mod resemblance;
mod token;
mod tree;

pub use conditions::Predefined;
pub use expression::{OPERATORS, evaluate};
pub use files::{Files, Header, search_order};
pub use flat::Flat;
pub use flatten::flatten;
pub use lints::warnings;
pub use map::{Edit, Snapshot};
pub use resemblance::sign_of_a_shader;
pub use token::{Token, spell, tokens};
pub use tree::Tree;
