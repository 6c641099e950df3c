//! wgpu buffers that know what they hold.
//!
//! Each is a [`BufferRange`] with a type. Whether it was made here or came in by `from_range`, the
//! range has the usage, alignment and size that its binding needs.

mod dynamic;
mod error;
mod range;
mod readback;
mod storage;
mod uniform;

pub use dynamic::{Dynamic, DynamicRange, Offset};
pub use error::BufferError;
pub(super) use range::resolve;
pub use range::{BufferOptions, BufferRange, TypedBuffer};
pub use readback::Readback;
pub use storage::Storage;
pub use uniform::Uniform;
