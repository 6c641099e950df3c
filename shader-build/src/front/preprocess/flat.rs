//! The one text, and its tokens.

use std::sync::Arc;

use super::map::{Edit, Snapshot, SourceMap};
use super::token::Token;

pub struct Flat {
    pub text: String,
    pub map: Arc<SourceMap>,
    /// Those of each branch that may be taken, with macros expanded.
    pub tokens: Vec<Token>,
    /// The offsets of the directives around branches that only the compiler can decide.
    pub open_conditions: Vec<usize>,
    /// Write in the defines of the settings, and line numbers.
    pub(super) edits: Vec<Edit>,
}

impl Flat {
    pub fn snapshot(&self, edits: Vec<Edit>) -> Snapshot {
        Snapshot::new(&self.text, self.map.clone(), [self.edits.clone(), edits].concat())
    }

    pub fn has_token(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.tokens.iter().any(|token| is_wanted(&token.text))
    }
}
