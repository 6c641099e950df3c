//! Typed textures and samplers: rustc refuses what does not fit, and wgpu accepts the rest.

mod conversions;
mod creation;
mod handles;
mod manual;
mod mistakes;
mod other_engines;
mod texels;

use conformance::versions::wgpu_31::{Gpu, typed, wgpu};

conformance::also_on_older_wgpu!(conversions, texels);
