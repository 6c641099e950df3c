//! Generated bindings, with wgpu, Vulkan, rustc and clippy as their judges.

mod corpus;
mod engine;
mod layouts;
mod libraries;
mod manual;
mod meshes;
mod mistakes;
mod names;
mod pipelines;
mod requirements;
mod run_time;
mod sharing;
mod support;
mod variants;
mod versions;
mod vulkan;

use conformance::versions::wgpu_31::{Gpu, typed, wgpu};

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}

conformance::also_on_older_wgpu!(manual, pipelines; with shaders);
