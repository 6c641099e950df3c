//! What a game links: typed handles, shader interfaces as constant data, and hot reload.

pub mod buffer;
pub mod data;
pub mod reload;
mod slot;
pub mod texture;
mod vocabulary;
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;

pub use slot::{SlotClass, SlotRole};
pub use vocabulary::{
    Access, Count, Dimension, ResourceKind, SampleKind, SamplerKind, Scalar, Stage, Stages,
    StorageFormat, StorageTextureType, Target, TextureType,
};
