//! Why a checked conversion failed.

use core::fmt;

/// A texture or sampler is not what its new type would say. It displays as one plain sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureError(String);

impl fmt::Display for TextureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for TextureError {}

pub(super) fn ensure(holds: bool, why_not: impl FnOnce() -> String) -> Result<(), TextureError> {
    if holds { Ok(()) } else { Err(TextureError(why_not())) }
}
