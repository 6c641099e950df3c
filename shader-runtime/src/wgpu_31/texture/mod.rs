//! Typed textures and samplers for wgpu.
