//! What the tests that need wgpu, Vulkan or rustc as their judge have in common.

pub mod gpu;
pub mod rustc;
