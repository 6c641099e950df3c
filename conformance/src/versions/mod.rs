//! Each version of wgpu that has bindings, under the same names.
//!
//! A test file that takes `wgpu`, `typed` and `Gpu` from its parent can be compiled once for each,
//! by [`also_on_older_wgpu!`](crate::also_on_older_wgpu). A snippet is run on each by
//! [`Rustc::run_on_each_wgpu`](crate::rustc::Rustc::run_on_each_wgpu).

#![allow(clippy::duplicate_mod, reason = "one source serves each version of wgpu")]

use test_kit::{ArtifactFile, Target};

pub const VERSIONS: [u32; 3] = [29, 30, 31];

#[path = "."]
pub mod wgpu_29 {
    pub mod gpu;
    pub mod judge;
    pub(crate) mod worker;

    pub use gpu::Gpu;
    pub use shader_runtime::wgpu_29::{self as typed, wgpu};

    pub const VERSION: u32 = 29;

    macro_rules! texture_descriptor {
        ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* } };
    }
    use texture_descriptor;

    fn mapped(buffer: &wgpu::Buffer) -> wgpu::BufferView {
        buffer.get_mapped_range(..)
    }
}

#[path = "."]
pub mod wgpu_30 {
    pub mod gpu;
    pub mod judge;
    pub(crate) mod worker;

    pub use gpu::Gpu;
    pub use shader_runtime::wgpu_30::{self as typed, wgpu};

    pub const VERSION: u32 = 30;

    macro_rules! texture_descriptor {
        ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* } };
    }
    use texture_descriptor;

    fn mapped(buffer: &wgpu::Buffer) -> wgpu::BufferView {
        buffer.get_mapped_range(..).expect("the buffer is mapped")
    }
}

#[path = "."]
pub mod wgpu_31 {
    pub mod gpu;
    pub mod judge;
    pub(crate) mod worker;

    pub use gpu::Gpu;
    pub use shader_runtime::wgpu_31::{self as typed, wgpu};

    pub const VERSION: u32 = 31;

    macro_rules! texture_descriptor {
        ($($fields:tt)*) => { wgpu::TextureDescriptor { texture_binding_view_dimension: None, $($fields)* } };
    }
    use texture_descriptor;

    fn mapped(buffer: &wgpu::Buffer) -> wgpu::BufferView {
        buffer.get_mapped_range(..).expect("the buffer is mapped")
    }
}

/// Words of the reasons for which an older wgpu may take a shader, and then compute it wrongly.
const MISREAD: [&str; 2] = ["`bitcast`", "a struct within a struct"];

/// Where what the build says of an older wgpu is not what that wgpu says, a line for each.
pub fn disagreements(artifacts: &[ArtifactFile]) -> Vec<String> {
    let mut faults = Vec::new();
    for artifact in artifacts.iter().filter(|it| it.target == Target::Wgsl) {
        let bytes = artifact.bytes();
        let verdicts = [(29, wgpu_29::judge::takes(&bytes)), (30, wgpu_30::judge::takes(&bytes))];
        for (version, verdict) in verdicts {
            let later = artifact.usage.later_wgpu.as_ref().filter(|it| it.version > version);
            let fault = match (later, verdict) {
                (None, Err(said)) => format!("refuses it: {said}"),
                (Some(later), Ok(())) if !MISREAD.iter().any(|it| later.reason.contains(it)) => {
                    format!("takes it, though it has {}", later.reason)
                }
                _ => continue,
            };
            faults.push(format!("{}: wgpu {version} {fault}", artifact.path.display()));
        }
    }
    faults
}

/// Compiles these modules of a test again for wgpu 29 and 30. Those that use this package's own
/// bindings end the list with `; with shaders`.
#[macro_export]
macro_rules! also_on_older_wgpu {
    (@on $version:ident $($module:ident),* $(; with $shaders:ident)?) => {
        #[path = "."]
        #[allow(clippy::duplicate_mod, reason = "one source serves each version of wgpu")]
        mod $version {
            use $crate::versions::$version::{Gpu, typed, wgpu};
            $(mod $module;)*
            $(mod $shaders { shader_runtime::include_shaders!($version); })?
        }
    };
    ($($list:tt)*) => {
        $crate::also_on_older_wgpu!(@on wgpu_29 $($list)*);
        $crate::also_on_older_wgpu!(@on wgpu_30 $($list)*);
    };
}
