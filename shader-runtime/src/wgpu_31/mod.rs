//! Everything that names wgpu 31.

mod buffer;
mod texture;

pub use buffer::*;
pub use texture::*;
