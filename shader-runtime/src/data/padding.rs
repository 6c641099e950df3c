//! The bytes between a struct's fields.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};

/// `N` bytes that no shader reads. Any two are equal, so they never affect a comparison or a hash.
#[derive(Clone, Copy, Eq)]
#[repr(transparent)]
pub struct Padding<const N: usize>([u8; N]);

// SAFETY: it is transparent over bytes.
unsafe impl<const N: usize> Zeroable for Padding<N> {}
// SAFETY: it is transparent over bytes.
unsafe impl<const N: usize> Pod for Padding<N> {}

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<const N: usize> fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> PartialOrd for Padding<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Ord for Padding<N> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<const N: usize> Hash for Padding<N> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
