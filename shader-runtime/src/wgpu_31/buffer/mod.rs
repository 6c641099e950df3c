//! Typed buffers for wgpu.
