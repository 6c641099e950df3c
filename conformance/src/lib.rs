//! What the tests that need wgpu, Vulkan or rustc as their judge have in common.

pub mod generate;
pub mod gl;
pub mod run;
pub mod rustc;
pub mod versions;

pub use versions::wgpu_31::gpu;
