//! A GLSL or HLSL file and all that it includes, as one text.
//!
//! The compiler is given that text and no `#include`, so it reads exactly the bytes that were
//! hashed. The text has no comments or blank lines, so an edit to those leaves it as it was.
//!
//! Macros and conditions stay in it, and the compiler has the last word on them. They are followed
//! here only to learn which files are included and what is declared. An `#include` that is taken
//! for dead becomes an `#error`, so a wrong guess cannot pass in silence.

mod clean;
mod conditions;
mod defines;
mod expression;
mod files;
mod flatten;
mod lints;
mod macros;
mod map;
mod resemblance;
mod token;

use std::sync::Arc;

pub use expression::evaluate;
pub use flatten::flatten;
pub use lints::warnings;
pub use map::{Edit, Snapshot, SourceMap};
pub use resemblance::sign_of_a_shader;
pub use token::{Token, spell, tokens};

/// The macros that a compiler defines by itself.
pub struct Dialect {
    pub predefined: &'static [(&'static str, &'static str)],
    /// How the names start whose values only the compiler knows.
    pub builtins: &'static [&'static str],
}

pub struct Flat {
    pub text: String,
    pub map: Arc<SourceMap>,
    /// Those of each branch that may be taken, with macros expanded.
    pub tokens: Vec<Token>,
    /// The offsets of the directives around branches that only the compiler can decide.
    pub open_conditions: Vec<usize>,
    /// Write in the defines of the settings, and line numbers.
    edits: Vec<Edit>,
}

impl Flat {
    pub fn snapshot(&self, edits: Vec<Edit>) -> Snapshot {
        Snapshot::new(&self.text, self.map.clone(), [self.edits.clone(), edits].concat())
    }

    pub fn has_token(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.tokens.iter().any(|token| is_wanted(&token.text))
    }
}
