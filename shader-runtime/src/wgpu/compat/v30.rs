//! wgpu 30. See `v31` for what each item is.

mod before_31;
mod since_30;

pub use ::wgpu_30 as wgpu;
pub use before_31::*;
pub use since_30::*;

pub const VERSION: u32 = 30;

/// What this version has with no `enable`, and refuses in one.
pub const IMPLIED_EXTENSIONS: &[&str] = &["wgpu_f64"];

pub fn limit<'a>(limits: &'a mut wgpu::Limits, name: &str) -> Option<&'a mut u32> {
    limit_since_30(limits, name)
}
