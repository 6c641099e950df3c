//! Typed textures and samplers: rustc refuses what does not fit, and wgpu accepts the rest.

mod conversions;
mod creation;
mod handles;
mod manual;
mod mistakes;
mod other_engines;
mod texels;
