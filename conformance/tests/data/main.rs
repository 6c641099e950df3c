//! Structs and buffers, judged by rustc, by wgpu's validation and by running shaders.

mod buffers;
mod layouts;
mod math;
mod mistakes;
mod random_structs;

use conformance::versions::wgpu_31::{Gpu, typed, wgpu};

conformance::also_on_older_wgpu!(buffers);
