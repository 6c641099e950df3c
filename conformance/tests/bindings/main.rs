//! Generated bindings, with wgpu, Vulkan, rustc, clippy and rustfmt as their judges.

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}

mod plain {
    shader_runtime::include_shaders!();
}
