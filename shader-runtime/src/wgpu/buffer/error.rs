//! Why a range of a buffer cannot be bound.

use core::fmt;

use super::super::wgpu;

/// Why a range of the user's own buffer cannot be bound, or a buffer be read. Sizes and offsets are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferError {
    /// The buffer was not made for this kind of binding.
    #[non_exhaustive]
    MissingUsage {
        /// The usage that it lacks.
        usage: wgpu::BufferUsages,
    },
    /// The range is not inside the buffer.
    #[non_exhaustive]
    OutOfBounds {
        /// The range.
        range: core::ops::Range<u64>,
        /// The buffer's size.
        size: u64,
    },
    /// The device cannot start a binding there.
    #[non_exhaustive]
    Misaligned {
        /// The start of the range.
        offset: u64,
        /// What it must be a multiple of.
        alignment: u64,
    },
    /// The contents do not fit.
    #[non_exhaustive]
    TooSmall {
        /// The range's size.
        size: u64,
        /// What the contents take.
        needed: u64,
    },
    /// The device cannot bind so much at once.
    #[non_exhaustive]
    TooLarge {
        /// What the binding would cover.
        size: u64,
        /// The device's limit.
        limit: u64,
    },
    /// The contents did not come back: the device is lost, or a browser was asked to block.
    NotRead,
}

impl fmt::Display for BufferError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingUsage { usage } => write!(f, "the buffer was made without {usage:?}"),
            Self::OutOfBounds { range, size } => {
                write!(f, "the range {range:?} is not inside the buffer's {size} bytes")
            }
            Self::Misaligned { offset, alignment } => write!(
                f,
                "the range starts at byte {offset}, and this device needs a multiple of {alignment}"
            ),
            Self::TooSmall { size, needed } => {
                write!(f, "the range has {size} bytes, and the shader reads {needed}")
            }
            Self::NotRead => write!(f, "the buffer's contents did not come back from the GPU"),
            Self::TooLarge { size, limit } => {
                write!(f, "the binding would have {size} bytes, and this device allows {limit}")
            }
        }
    }
}

impl core::error::Error for BufferError {}
