//! Everything that names wgpu 31.

mod buffer;
mod reload;
mod texture;

pub use buffer::*;
pub use reload::reload;
pub use texture::*;
