//! Artifacts draw on real drivers: SPIR-V and WGSL on Vulkan, and GLSL ES on Mesa.

mod conventions;
mod discards;
mod draws;
mod vulkan;
