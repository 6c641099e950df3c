//! Generated bindings, with wgpu, Vulkan, rustc and clippy as their judges.

mod corpus;
mod engine;
mod libraries;
mod manual;
mod mistakes;
mod names;
mod pipelines;
mod requirements;
mod run_time;
mod sharing;
mod support;
mod variants;
mod vulkan;

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
