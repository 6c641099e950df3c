//! What a game can show about hot reload.

use std::sync::Arc;

/// How hot reload stands. Its texts are also printed to standard error, or a page's console, once each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub(crate) swapped: usize,
    pub(crate) error: Option<Arc<str>>,
    pub(crate) warning: Option<Arc<str>>,
}

impl Status {
    /// Why the game is not running its shaders as they are saved, for as long as that is so.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// What has changed in a shader that was taken, but not in the game's Rust: a constant, say.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// How many pipelines this frame's call replaced or, from a `Watcher`, how many changes it gave.
    pub fn swapped(&self) -> usize {
        self.swapped
    }
}
