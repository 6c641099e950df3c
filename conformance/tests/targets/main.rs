//! Artifacts run on real drivers: SPIR-V and WGSL on Vulkan, and GLSL ES on Mesa.

mod conventions;
mod gl;
mod values;
mod vulkan;
