//! Light from a sun, a sky and a glowing ball, for any shader to import.

/// The types and constants of this crate's shaders.
pub mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
