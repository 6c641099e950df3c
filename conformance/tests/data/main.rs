//! Structs and buffers, judged by rustc, by wgpu's validation and by running shaders.

mod buffers;
mod layouts;
mod mistakes;
mod random_structs;
