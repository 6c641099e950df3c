//! Transformations of naga's IR, of SPIR-V and of emitted text.

pub mod direct3d;
#[cfg(feature = "spirv-in")]
pub mod spirv_in;
