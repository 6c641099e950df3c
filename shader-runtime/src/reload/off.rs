//! What stands in for hot reload where it is off: nothing is embedded, and nothing ever changes.

use super::{Change, Status};
use crate::Target;

/// Where a shader came from, which only hot reload needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin;

#[doc(hidden)]
#[macro_export]
macro_rules! __origin {
    ($($ignored:tt)*) => {
        $crate::reload::Origin
    };
}

#[derive(Debug, Default)]
pub(crate) struct Follower {
    _private: (),
}

impl Follower {
    pub fn follow(&mut self, _: Origin, _: Target) {}

    pub fn changes(&mut self, _: &mut Status) -> Vec<Change> {
        Vec::new()
    }
}
